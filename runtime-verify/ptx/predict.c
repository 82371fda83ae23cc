// Guesses the next barrier by walking the branches: loops repeat, and other branches fall through.
#include "runtime-verify/ptx/predict.h"

struct Predictor {
    Arena *arena;
    const PtxFunction *function;
    Map labels;
    int *barriers;     // each statement's site
    unsigned *visited; // by the walk of this number
    unsigned walk;
    VECTOR(size_t) untried;
};

Predictor *predictor_create(Arena *arena, const PtxFunction *function, const SiteList *sites)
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
    return predictor;
}

// The likelier successor goes last, so that it is tried first.
static void push_successors(Predictor *predictor, size_t index)
{
    const PtxStatement *statements = predictor->function->statements.items, *statement = &statements[index];
    const PtxStatement *target = ptx_opcode_is(statement->opcode, "bra")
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

int predict_barrier(Predictor *predictor, size_t statement)
{
    predictor->walk++;
    predictor->untried.count = 0;
    VECTOR_PUSH(predictor->arena, predictor->untried, statement);
    while (predictor->untried.count) {
        size_t index = predictor->untried.items[--predictor->untried.count];
        if (index >= predictor->function->statements.count || predictor->visited[index] == predictor->walk)
            continue;
        if (predictor->barriers[index] != NO_SITE)
            return predictor->barriers[index];
        predictor->visited[index] = predictor->walk;
        push_successors(predictor, index);
    }
    return NO_SITE;
}
