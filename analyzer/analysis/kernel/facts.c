// Running the kernel analyses over each launch of each kernel.
#include "analysis/kernel/inquiry.h"
#include "support/text.h"

Encoder *inquiry_encoder(Inquiry *inquiry, bool spans_blocks)
{
    if (!inquiry->encoders[spans_blocks])
        inquiry->encoders[spans_blocks] =
            encoder_create(inquiry->scratch, inquiry->terms, inquiry->solver, inquiry->launch, spans_blocks);
    return inquiry->encoders[spans_blocks];
}

// A launch in sight says more than none, so the two are settled apart.
int *inquiry_mark(Inquiry *inquiry, const char *kind, Location place)
{
    const Function *function = inquiry->launch->graph->function;
    const char *key = text_format(inquiry->scratch, "%s %d%d%d %u:%u %s", kind,
                                  inquiry->launch->effect != NULL, function->is_kernel, function->is_pattern,
                                  place.line, place.column, place.path ? place.path : "");
    int *mark = map_get_text(&inquiry->settled, key);
    if (!mark)
        map_put_text(inquiry->arena, &inquiry->settled, key, mark = ARENA_NEW(inquiry->arena, int));
    return mark;
}

// Any values under which the launch happens, with every argument given one.
static void describe_launch(Inquiry *inquiry)
{
    Encoder *encoder = inquiry_encoder(inquiry, false);
    const Term *goal = term_boolean(inquiry->terms, true);
    FOR_EACH (value, inquiry->launch->graph->values)
        if ((*value)->operation == OP_PARAMETER && (*value)->type.kind == SCALAR_INTEGER) {
            const Term *argument = encode_integer(encoder, encoder->roots[THREAD_FIRST], *value);
            if (!term_is_constant(argument, NULL))
                goal = term_and(inquiry->terms, goal,
                                term_not(inquiry->terms, term_equals(inquiry->terms, argument, 0)));
        }
    Found found = encoder_solve(encoder, goal);
    if (found.answer == ANSWER_YES)
        VECTOR_PUSH(inquiry->arena, inquiry->facts->launches,
                    witness_read(inquiry->arena, encoder, goal, &found, NULL));
}

static void inquire(Inquiry *inquiry)
{
    KernelQuestions questions = inquiry->questions;
    if (questions.divergences)
        find_divergences(inquiry);
    if (!inquiry->launch->graph->function->is_kernel)
        return;
    if (questions.masks)
        find_callers_outside_mask(inquiry);
    if (questions.conflicts)
        find_conflicts(inquiry);
    if (questions.grid_barriers)
        find_grid_barrier_problems(inquiry);
    if (questions.launches && inquiry->launch->effect)
        describe_launch(inquiry);
}

KernelFacts *kernel_facts_find(Arena *arena, Program *program, KernelQuestions questions)
{
    KernelFacts *facts = ARENA_NEW(arena, KernelFacts);
    facts->kernels = find_kernels(arena, program);
    Terms terms = {.arena = arena_create()};
    Inquiry inquiry = {
        .arena = arena, .program = program, .questions = questions, .facts = facts, .terms = &terms};
    inquiry.solver = solver_create(terms.arena);
    FOR_EACH (kernel, facts->kernels)
        FOR_EACH (launch, kernel->launches) {
            inquiry.scratch = arena_create();
            inquiry.kernel = kernel;
            inquiry.launch = launch;
            inquiry.encoders[0] = inquiry.encoders[1] = NULL;
            inquire(&inquiry);
            arena_destroy(inquiry.scratch);
        }
    solver_destroy(inquiry.solver);
    arena_destroy(terms.arena);
    return facts;
}
