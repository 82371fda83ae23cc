// Guesses the next barrier by walking the branches: loops repeat, and other branches fall through.
#include "runtime-verify/ptx/predict.h"

struct Predictor {
    Arena *arena;
    const PtxFunction *function;
    Map labels;
    int *barriers;     // each statement's site
    unsigned *visited; // by the walk of this number
    unsigned walk;
    int *replaced; // for each site
    VECTOR(size_t) untried;
};

// The likelier successor goes last, so that it is tried first.
static void push_successors(Predictor *predictor, size_t index)
{
    const PtxInstruction *statements = predictor->function->statements.items, *statement = &statements[index];
    const PtxInstruction *target = ptx_opcode_is(statement->opcode, "bra")
                                       ? map_get_text(&predictor->labels, statement->operands)
                                       : NULL;
    bool leaves =
        target || ptx_opcode_is(statement->opcode, "ret") || ptx_opcode_is(statement->opcode, "exit");
    if (target && target > statement)
        VECTOR_PUSH(predictor->arena, predictor->untried, (size_t)(target - statements));
    if (!leaves || statement->guard)
        VECTOR_PUSH(predictor->arena, predictor->untried, index + 1);
    if (target && target < statement)
        VECTOR_PUSH(predictor->arena, predictor->untried, (size_t)(target - statements));
}

typedef struct {
    int first, second;
} Guesses;

static Guesses walk_from(Predictor *predictor, size_t statement)
{
    Guesses guesses = {NO_SITE, NO_SITE};
    predictor->walk++;
    predictor->untried.count = 0;
    VECTOR_PUSH(predictor->arena, predictor->untried, statement);
    while (predictor->untried.count && guesses.second == NO_SITE) {
        size_t index = predictor->untried.items[--predictor->untried.count];
        if (index >= predictor->function->statements.count || predictor->visited[index] == predictor->walk)
            continue;
        predictor->visited[index] = predictor->walk;
        if (predictor->barriers[index] == NO_SITE)
            push_successors(predictor, index);
        else
            *(guesses.first == NO_SITE ? &guesses.first : &guesses.second) = predictor->barriers[index];
    }
    return guesses;
}

int predict_barrier(Predictor *predictor, size_t statement)
{
    return walk_from(predictor, statement).first;
}

// Where barriers share a first guess the last one's second guess stands, since that is where a loop ends.
static void pair_guesses(Predictor *predictor, size_t site_count)
{
    predictor->replaced = ARENA_ARRAY(predictor->arena, int, site_count);
    bool *has_second = ARENA_ARRAY(predictor->arena, bool, site_count);
    for (size_t site = 0; site < site_count; site++)
        predictor->replaced[site] = NO_SITE;
    for (size_t index = predictor->function->statements.count; index-- > 0;) {
        if (predictor->barriers[index] == NO_SITE)
            continue;
        Guesses guesses = walk_from(predictor, index + 1);
        if (guesses.second != NO_SITE && !has_second[guesses.first] &&
            predictor->replaced[guesses.second] == NO_SITE) {
            has_second[guesses.first] = true;
            predictor->replaced[guesses.second] = guesses.first;
        }
    }
}

int predict_replaced(const Predictor *predictor, size_t site)
{
    return predictor->replaced[site];
}

Predictor *predictor_create(Arena *arena, const PtxFunction *function, const ProbeSiteList *sites)
{
    size_t count = function->statements.count;
    Predictor *predictor = ARENA_NEW(arena, Predictor);
    *predictor = (Predictor){.arena = arena,
                             .function = function,
                             .barriers = ARENA_ARRAY(arena, int, count),
                             .visited = ARENA_ARRAY(arena, unsigned, count)};
    FOR_EACH (statement, function->statements) {
        predictor->barriers[statement - function->statements.items] = NO_SITE;
        if (statement->label)
            map_put_text(arena, &predictor->labels, statement->label, statement);
    }
    FOR_EACH (site, *sites)
        if (site->function == function && site->kind == SITE_BARRIER)
            predictor->barriers[site->statement - function->statements.items] = (int)(site - sites->items);
    pair_guesses(predictor, sites->count);
    return predictor;
}
