// Bounds a kernel's addresses with the launch's shape and arguments. Indices are taken to grow with their
// operands, so an expression is least where they all are, and a test such as `i < n` narrows what it names.
#include "analysis/host/footprints.h"

#include "analysis/kernel/accesses.h"

enum {
    MOST_FOOTPRINTS = 8,
    MOST_ACCESSES = 64,
    MOST_TESTS = 16,
    MOST_VALUES = 256,
    DEEPEST_TEST = 4,
    EFFORT_PER_ACCESS = 100
};

typedef struct {
    const Value *condition;
    bool holds;
} KernelTest;

typedef struct {
    Walk *walk;
    const Path *path;
    const Effect *launch;
    const Function *kernel;
    KernelTest tests[MOST_TESTS];
    bool is_used[MOST_TESTS];
    int test_count, values_left;
    bool is_scattered;
    Operator probed;   // the index along x whose least value is taken to be 1
    bool spans_blocks; // the blocks along x continue where the one before them ends
} IndexBounds;

static Forms *forms_of(const IndexBounds *bounds)
{
    return &bounds->walk->evaluator.host->forms;
}

static const LinearForm *launch_form(const IndexBounds *bounds, const Value *operand)
{
    return operand ? path_form(bounds->walk, bounds->path, operand) : NULL;
}

static const LinearForm *combine(Forms *forms, Operator operation, const LinearForm *left,
                                 const LinearForm *right)
{
    if (!left || !right)
        return NULL;
    if (operation == OP_ADD || operation == OP_SUBTRACT)
        return form_add(forms, left, operation == OP_ADD ? 1 : -1, right);
    return form_operation(forms, (Atom){.operation = operation, .operands = {left, right}});
}

static const LinearForm *bound_of(IndexBounds *bounds, const Value *value, bool is_upper);

static const LinearForm *computed_bound(IndexBounds *bounds, const Value *value, bool is_upper)
{
    Forms *forms = forms_of(bounds);
    Value *const *operands = value->operands;
    const LinearForm *zero = form_constant(forms, 0), *one = form_constant(forms, 1);
    bool is_grid = value->operation == OP_BLOCK_INDEX || value->operation == OP_GRID_SIZE;
    switch (value->operation) {
    case OP_CONSTANT:
        return form_constant(forms, value->number);
    case OP_PARAMETER:
        return launch_form(bounds, argument_for(bounds->launch, bounds->kernel, value));
    case OP_THREAD_INDEX:
    case OP_BLOCK_INDEX:
    case OP_BLOCK_SIZE:
    case OP_GRID_SIZE: {
        const LinearForm *size = launch_form(
            bounds, bounds->launch->operands[(is_grid ? LAUNCH_GRID : LAUNCH_BLOCK) + value->number]);
        bool is_index = value->operation == OP_THREAD_INDEX || value->operation == OP_BLOCK_INDEX;
        if (!is_index)
            return size;
        // Only a run without gaps is certain to overlap what its bounds do, so the first row stands for the
        // rest.
        if (value->number > 0 || (is_upper && is_grid && !bounds->spans_blocks))
            return zero;
        return is_upper ? form_plus(forms, size, -1) : bounds->probed == value->operation ? one : zero;
    }
    case OP_ADD:
    case OP_MULTIPLY:
    case OP_SHIFT_LEFT:
    case OP_MINIMUM:
    case OP_MAXIMUM:
        return combine(forms, value->operation, bound_of(bounds, operands[0], is_upper),
                       bound_of(bounds, operands[1], is_upper));
    case OP_SUBTRACT:
    case OP_DIVIDE:
    case OP_SHIFT_RIGHT:
        return combine(forms, value->operation, bound_of(bounds, operands[0], is_upper),
                       bound_of(bounds, operands[1], !is_upper));
    case OP_REMAINDER:
    case OP_AND: {
        // Only an index that starts at zero is known to come round to it.
        const LinearForm *least = bound_of(bounds, operands[0], false);
        if (least != zero)
            return bounds->probed && least == one ? one : NULL;
        const LinearForm *limit = bound_of(bounds, operands[1], true);
        return !is_upper
                   ? zero
                   : combine(forms, OP_MINIMUM, bound_of(bounds, operands[0], true),
                             value->operation == OP_AND ? limit : combine(forms, OP_SUBTRACT, limit, one));
    }
    case OP_CONVERT:
        return operands[0]->type.kind == SCALAR_FLOAT ? NULL : bound_of(bounds, operands[0], is_upper);
    case OP_PHI:
        return !is_upper && value->block->loop && value->block->loop->header == value->block
                   ? bound_of(bounds, operands[0], false)
                   : NULL;
    case OP_LOAD:
    case OP_RESULT:
        bounds->is_scattered = true;
        return is_upper ? NULL : zero;
    default:
        return NULL;
    }
}

// NULL if there is no telling.
static const LinearForm *bound_of(IndexBounds *bounds, const Value *value, bool is_upper)
{
    if (bounds->values_left-- <= 0)
        return NULL;
    Forms *forms = forms_of(bounds);
    const LinearForm *bound = computed_bound(bounds, value, is_upper);
    for (int i = 0; i < bounds->test_count && value->operation > OP_FUNCTION; i++) {
        KernelTest test = bounds->tests[i];
        int side = test.condition->operand_count == 2 && test.condition->operands[1] == value;
        bool is_equal = test.condition->operation == OP_EQUAL && test.holds;
        if ((!is_equal && test.condition->operation != OP_LESS) || test.condition->operands[side] != value)
            continue;
        bounds->is_used[i] = true;
        if (!is_equal && (test.holds == (side == 0)) != is_upper)
            continue;
        // A test is no help in bounding its own other side.
        bounds->tests[i].condition = &(Value){.operation = OP_UNDEFINED};
        const LinearForm *limit = bound_of(bounds, test.condition->operands[!side], is_upper);
        bounds->tests[i] = test;
        if (limit && test.holds && !is_equal)
            limit = form_plus(forms, limit, is_upper ? -1 : 1);
        if (is_upper)
            bound = bound && limit ? combine(forms, OP_MINIMUM, bound, limit) : limit;
        else
            bound = combine(forms, OP_MAXIMUM, bound, limit);
    }
    return bound;
}

static void collect_tests(IndexBounds *bounds, const Block *block)
{
    for (; block->dominator && bounds->test_count < MOST_TESTS; block = block->dominator) {
        const Block *branch = block->dominator;
        if (block->predecessors.count != 1 || branch->ending != END_BRANCH)
            continue;
        KernelTest test = {branch->condition, branch->successors[0] == block};
        for (; test.condition->operation == OP_NOT; test.holds = !test.holds)
            test.condition = test.condition->operands[0];
        bounds->tests[bounds->test_count++] = test;
    }
}

static bool names_parameter(const Value *value, int depth)
{
    for (int i = 0;
         depth > 0 && value->operation != OP_LOAD && value->operation != OP_PHI && i < value->operand_count;
         i++)
        if (names_parameter(value->operands[i], depth - 1))
            return true;
    return value->operation == OP_PARAMETER;
}

// Whether a test holds where every index is least.
static Truth holds_at_start(IndexBounds *bounds, KernelTest test)
{
    const Value *condition = test.condition;
    bool is_comparison = condition->operation == OP_LESS || condition->operation == OP_EQUAL;
    bounds->values_left = MOST_VALUES;
    bounds->is_scattered = false;
    const LinearForm *number = is_comparison ? combine(forms_of(bounds), OP_SUBTRACT,
                                                       bound_of(bounds, condition->operands[0], false),
                                                       bound_of(bounds, condition->operands[1], false))
                                             : bound_of(bounds, condition, false);
    if (!number || number->count > 0 || bounds->is_scattered)
        return TRUTH_MAYBE;
    bool is_true =
        condition->operation == OP_LESS ? number->constant < 0 : (number->constant == 0) == is_comparison;
    return is_true == test.holds ? TRUTH_YES : TRUTH_NO;
}

// A test that bounded nothing may still share the work out between launches, by an argument. `i < n` does
// not, and one that names no argument lets some thread through.
static Truth passes_other_tests(IndexBounds *bounds, bool *has_gaps)
{
    Truth truth = TRUTH_YES;
    int count = bounds->test_count;
    bounds->test_count = 0;
    for (int i = 0; i < count; i++) {
        KernelTest test = bounds->tests[i];
        if (bounds->is_used[i])
            continue;
        Truth at_start = holds_at_start(bounds, test);
        const Value *left = test.condition->operand_count > 0 ? test.condition->operands[0] : test.condition;
        bool is_limit = test.condition->operation == OP_LESS && test.holds && left->operation != OP_PARAMETER;
        bool is_flag =
            left->operation == OP_PARAMETER &&
            (test.condition->operand_count < 2 || value_is_constant(test.condition->operands[1], NULL));
        bool chooses = names_parameter(test.condition, DEEPEST_TEST) && !is_limit;
        if (chooses &&
            (at_start == TRUTH_NO || (at_start == TRUTH_MAYBE && !is_flag && !bounds->is_scattered)))
            return TRUTH_NO;
        *has_gaps |= chooses && !is_flag;
        truth = at_start == TRUTH_YES ? truth : TRUTH_MAYBE;
    }
    return truth;
}

static const LinearForm *base_form(Walk *walk, const Path *path, const DeviceAccess *access)
{
    if (access->range.address)
        return path_form(walk, path, access->range.address);
    return form_of_atom(&walk->evaluator.host->forms,
                        (Atom){.operation = OP_UNDEFINED,
                               .traits = TRAIT_POINTER,
                               .identity = value_variable(access->object->base)});
}

// The offset of an address from its base, bounded. A pointer that a loop moves starts where it entered.
static const LinearForm *offset_bound(IndexBounds *bounds, const Value *address, const Value *base,
                                      bool is_upper)
{
    if (address == base)
        return form_constant(forms_of(bounds), 0);
    if (address->operation == OP_PHI && !is_upper && address->block->loop &&
        address->block->loop->header == address->block)
        return offset_bound(bounds, address->operands[0], base, false);
    if (address->operation != OP_ADD)
        return NULL;
    int side = address->operands[1]->type.kind == SCALAR_POINTER;
    return combine(forms_of(bounds), OP_ADD, offset_bound(bounds, address->operands[side], base, is_upper),
                   bound_of(bounds, address->operands[!side], is_upper));
}

// How far the address moves from one thread, or block, to the next; or NULL.
static const LinearForm *step_of(IndexBounds bounds, Operator index, const Value *address, const Value *base)
{
    const LinearForm *first = offset_bound(&bounds, address, base, false);
    bounds.probed = index;
    bounds.values_left = MOST_VALUES;
    return combine(forms_of(&bounds), OP_SUBTRACT, offset_bound(&bounds, address, base, false), first);
}

static bool find_footprint(IndexBounds *bounds, const Access *access, const Value *base, Footprint *footprint)
{
    Forms *forms = forms_of(bounds);
    int64_t size = access->size > 0 ? access->size : 1;
    const LinearForm *thread_step = step_of(*bounds, OP_THREAD_INDEX, access->address, base);
    const LinearForm *block_size = launch_form(bounds, bounds->launch->operands[LAUNCH_BLOCK]);
    bool is_run =
        thread_step && thread_step->count == 0 && thread_step->constant >= 0 && thread_step->constant <= size;
    bounds->spans_blocks = is_run && step_of(*bounds, OP_BLOCK_INDEX, access->address, base) ==
                                         form_multiply(forms, thread_step, block_size);
    collect_tests(bounds, access->effect->block);
    const LinearForm *low = offset_bound(bounds, access->address, base, false);
    footprint->is_scattered = bounds->is_scattered;
    bounds->values_left = MOST_VALUES;
    const LinearForm *high = low && is_run ? offset_bound(bounds, access->address, base, true) : NULL;
    bool has_gaps = false;
    Truth runs = passes_other_tests(bounds, &has_gaps);
    if (!low || runs == TRUTH_NO)
        return false;
    footprint->span.start = form_add(forms, footprint->span.start, 1, low);
    footprint->span.size = high && !has_gaps ? form_plus(forms, form_subtract(forms, high, low), size)
                                             : form_constant(forms, size);
    footprint->writes = access->writes;
    footprint->is_atomic = access->kind == ACCESS_ATOMIC || access->effect->instruction->is_volatile;
    footprint->is_certain = runs == TRUTH_YES && !footprint->is_scattered;
    return true;
}

static void add_footprint(Arena *arena, FootprintList *list, Footprint added)
{
    FOR_EACH (footprint, *list)
        if (footprint->span.start == added.span.start && footprint->span.size == added.span.size &&
            footprint->is_atomic == added.is_atomic && footprint->is_scattered == added.is_scattered) {
            footprint->writes |= added.writes;
            footprint->is_certain &= added.is_certain;
            return;
        }
    if (list->count < MOST_FOOTPRINTS)
        VECTOR_PUSH(arena, *list, added);
    else if (added.writes)
        VECTOR_LAST(*list) = added;
}

FootprintList footprints_of(Walk *walk, const Path *path, const Step *step, const DeviceAccess *access)
{
    FootprintList list = {0};
    Forms *forms = &walk->evaluator.host->forms;
    Footprint whole = {{base_form(walk, path, access), form_constant(forms, 1)},
                       access->range.kind != USE_READ,
                       .is_whole = access->is_whole,
                       .is_certain = true};
    if (!access->object) {
        whole.span.size = form_simplify(forms, path->known,
                                        evaluate_span(&walk->evaluator, path->history, &access->range).size);
        if (access->offset)
            whole.span.start = form_add(forms, whole.span.start, 1, path_form(walk, path, access->offset));
        VECTOR_PUSH(walk->evaluator.arena, list, whole);
        return list;
    }
    const AccessList *accesses = &access->object->accesses;
    size_t stride = accesses->count / MOST_ACCESSES + 1;
    for (size_t i = 0; i < accesses->count; i += stride) {
        IndexBounds bounds = {walk, path, step->effect, access->kernel->function, .values_left = MOST_VALUES};
        Footprint footprint = whole;
        if (find_footprint(&bounds, accesses->items[i], access->object->base, &footprint))
            add_footprint(walk->evaluator.arena, &list, footprint);
    }
    walk->effort -= (int64_t)(accesses->count / stride);
    walk->evaluator.host->effort_left -= EFFORT_PER_ACCESS * (int64_t)(accesses->count / stride);
    return list;
}
