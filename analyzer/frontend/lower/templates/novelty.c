// Choosing among the instantiations of a kernel. Nested dispatch macros make hundreds, which only combine the
// same few arguments in other ways.
#include "frontend/lower/templates/templates.h"

enum { ALWAYS_LOWERED = 16, LOWERED_FOR_ANY_PAIR = 48 };

typedef struct {
    const Function *pattern;
    size_t positions[2];
    TemplateArgument arguments[2];
} Combination;

static bool is_flag(TemplateArgument argument)
{
    int64_t number = 0;
    return argument.value && value_is_constant(argument.value, &number) && (number == 0 || number == 1);
}

static bool is_new(Lowering *lowering, Combination combination)
{
    void **seen =
        map_slot(lowering->arena, &lowering->templates->combinations, &combination, sizeof combination);
    bool was_seen = *seen;
    *seen = lowering;
    return !was_seen;
}

bool instantiation_is_novel(Lowering *lowering, const Function *pattern, CXCursor definition)
{
    int count = lowering->pending.items[pattern->index].kernel_count;
    bool is_novel = count < ALWAYS_LOWERED;
    TemplateArguments arguments = instantiation_arguments(lowering, definition);
    for (size_t i = 0; i < arguments.count; i++) {
        TemplateArgument one = arguments.items[i];
        is_novel |= !one.type && !one.value; // a pack or a function, which cannot be compared
        for (size_t j = i; j < arguments.count; j++)
            if (j == i || count < LOWERED_FOR_ANY_PAIR || (is_flag(one) && is_flag(arguments.items[j])))
                is_novel |= is_new(lowering, (Combination){pattern, {i, j}, {one, arguments.items[j]}});
    }
    lowering->pending.items[pattern->index].kernel_count += is_novel;
    return is_novel;
}
