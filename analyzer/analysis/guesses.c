// Finding the parts of a graph whose control rests on a guess about code that tpcheck could not see.
#include "analysis/guesses.h"

#include "support/map.h"
#include "support/text.h"

// The names of the user's own functions that are called, but whose bodies are out of sight.
static Map unseen_functions(Arena *arena, const Graph *graph)
{
    Map names = {0};
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects) {
            const Callee *callee = (*effect)->kind == EFFECT_CALL ? (*effect)->instruction->callee : NULL;
            if (callee && !callee->is_library && *callee->name)
                map_put_text(arena, &names, callee->name, *effect);
        }
    return names;
}

// The front end puts a question mark before the name of what it guessed.
static const char *guess_in(Arena *arena, const Map *unseen, const Value *value)
{
    const char *name = value->operation == OP_SYMBOL || value->operation == OP_OPAQUE ? value->name : NULL;
    if (value->operation == OP_RESULT && value->effect->kind == EFFECT_CALL)
        name = value->effect->instruction->callee->name;
    if (name && name[0] == '?')
        return text_format(arena, "its condition rests on a guess about %s; try -I or -D",
                           name[1] ? text_format(arena, "'%s'", name + 1) : "code that did not parse");
    if (name && value->operation != OP_SYMBOL && map_get_text(unseen, name))
        return text_format(arena, "its condition rests on a call of '%s' that could not be followed", name);
    return NULL;
}

// By Value.id. Only a loop's phi comes before an operand, so few rounds are needed.
static const char **guesses_about_values(Arena *arena, const Graph *graph)
{
    const char **guesses = ARENA_ARRAY(arena, const char *, graph->values.count);
    Map unseen = unseen_functions(arena, graph);
    bool has_grown = false;
    FOR_EACH (value, graph->values)
        has_grown |= (guesses[(*value)->id] = guess_in(arena, &unseen, *value)) != NULL;
    while (has_grown) {
        has_grown = false;
        FOR_EACH (value, graph->values) {
            const char **guess = &guesses[(*value)->id];
            for (int i = 0; !*guess && i < (*value)->operand_count; i++)
                has_grown |= (*value)->operands[i] && (*guess = guesses[(*value)->operands[i]->id]);
        }
    }
    return guesses;
}

static void mark_arms(Arena *arena, const Block *branch, const char *guess, const char **guesses)
{
    VECTOR(const Block *) work = {0};
    VECTOR_PUSH(arena, work, branch);
    while (work.count) {
        const Block *block = work.items[--work.count];
        for (int i = 0; i < block->successor_count; i++) {
            const Block *next = block->successors[i];
            if (next != branch->post_dominator && !guesses[next->id]) {
                guesses[next->id] = guess;
                VECTOR_PUSH(arena, work, next);
            }
        }
    }
}

const char **guesses_about_blocks(Arena *arena, const Graph *graph)
{
    const char **values = guesses_about_values(arena, graph);
    const char **blocks = ARENA_ARRAY(arena, const char *, graph->blocks.count);
    FOR_EACH (block, graph->blocks)
        if ((*block)->ending == END_BRANCH && values[(*block)->condition->id] && !blocks[(*block)->id])
            mark_arms(arena, *block, values[(*block)->condition->id], blocks);
    return blocks;
}
