// Reading a witness off a model.
#include "analysis/kernel/witness.h"

#include <ctype.h>
#include <stdlib.h>

#include "support/text.h"

enum { MOST_EXACT_TRIPS = 16, MOST_RAGGED_SIZES = 3 };

int64_t witness_thread_count(const Witness *witness)
{
    return witness->block[0] * witness->block[1] * witness->block[2];
}

int64_t witness_rank(const Witness *witness, ThreadName thread)
{
    const int64_t *index = witness->thread_index[thread];
    return (index[2] * witness->block[1] + index[1]) * witness->block[0] + index[0];
}

static Evaluation evaluation_of(const Encoder *encoder, const Found *found)
{
    return (Evaluation){.arena = encoder->arena, .model = found->model};
}

static bool is_integer_parameter(const Value *value)
{
    return value->operation == OP_PARAMETER &&
           (value->type.kind == SCALAR_INTEGER || value->type.kind == SCALAR_BOOL);
}

// A template parameter, or a constant from a missing header.
static bool is_named_constant(const Value *value)
{
    bool is_integer = value->type.kind == SCALAR_INTEGER || value->type.kind == SCALAR_BOOL;
    return value->operation == OP_SYMBOL && is_integer &&
           (isalpha((unsigned char)*value->name) || *value->name == '_' || *value->name == '?');
}

static bool shares_unknown(Arena *arena, const Term *term, const Map *used)
{
    TermList unknowns = {0};
    term_list_unknowns(arena, term, &(Map){0}, &unknowns);
    FOR_EACH (unknown, unknowns)
        if (map_get_pair(used, *unknown, NULL))
            return true;
    return false;
}

static void read_arguments(Arena *arena, Encoder *encoder, const Found *found, const Map *used,
                           Witness *witness)
{
    FOR_EACH (each, encoder->launch->graph->values) {
        const Value *value = *each;
        if (!is_integer_parameter(value) && !is_named_constant(value))
            continue;
        Evaluation evaluation = evaluation_of(encoder, found);
        const Term *term = encode_integer(encoder, encoder->roots[THREAD_FIRST], value);
        int64_t number = model_evaluate(&evaluation, term);
        if (!evaluation.is_guessing && is_named_constant(value))
            VECTOR_PUSH(arena, witness->constants, (ArgumentValue){.name = value->name, .value = number});
        else if (!evaluation.is_guessing)
            VECTOR_PUSH(arena, witness->arguments,
                        (ArgumentValue){value->variable, value->number, value->offset, number,
                                        shares_unknown(encoder->arena, term, used),
                                        value->type.kind == SCALAR_BOOL});
    }
}

static void read_memory(Arena *arena, Encoder *encoder, const Found *found, const Map *used, Witness *witness)
{
    Map is_listed = {0};
    FOR_EACH (load, encoder->loads) {
        const Value *base = load->load->operands[0]->base;
        if (base->operation != OP_PARAMETER || load->load->type.kind > SCALAR_INTEGER ||
            !map_get_pair(used, load->content, NULL))
            continue;
        Evaluation evaluation = evaluation_of(encoder, found);
        MemoryValue memory = {base->number, base->offset, model_evaluate(&evaluation, load->address),
                              load->load->type.size, model_evaluate(&evaluation, load->content)};
        void **mark = map_slot(encoder->arena, &is_listed, &memory, sizeof memory);
        if (!*mark && !evaluation.is_guessing && memory.byte >= 0)
            VECTOR_PUSH(arena, witness->memory, memory);
        *mark = witness;
    }
}

// The encoding only asks that a thread went round on the first trip and the last; this asks for those
// between.
static void demand_earlier_trips(Encoder *encoder, const Search *search, Found *found, const Moment *moment)
{
    Terms *terms = encoder->terms;
    for (; moment && moment->loop && moment->trip; moment = moment->outer) {
        Evaluation evaluation = evaluation_of(encoder, found);
        int64_t trips = model_evaluate(&evaluation, moment->trip);
        const Term *lasts = term_boolean(terms, true);
        for (int64_t trip = 1; trip < trips - 1 && trip < MOST_EXACT_TRIPS; trip++) {
            const Moment *earlier =
                moment_on_trip(encoder, moment->outer, moment->loop, term_constant(terms, trip));
            lasts = term_and(terms, lasts,
                             term_or(terms, term_at_most(terms, moment->trip, earlier->trip),
                                     encode_continues(encoder, earlier)));
        }
        search_narrow(search, found, lasts);
    }
}

// The lowest-numbered threads make the witness independent of the solver's whims.
static void prefer_first_threads(const Encoder *encoder, const Search *search, Found *found)
{
    for (int thread = 0; thread < 2; thread++)
        for (int axis = 2; axis >= 0; axis--) {
            const Term *index = encoder->thread_index[thread][axis];
            int64_t low = 0;
            for (int64_t high;
                 low < (high = model_evaluate(&(Evaluation){.arena = encoder->arena, .model = found->model},
                                              index));) {
                int64_t middle = low < 2 ? low : (low + high) / 2;
                if (!search_narrow(search, found, term_between(search->terms, index, 0, middle)))
                    low = middle + 1;
            }
            search_narrow(search, found, term_equals(search->terms, index, low));
        }
}

// Sizes such as 1000 make the picture clearer than the 2 that a solver is content with.
static void prefer_round_sizes(const Search *search, Found *found, TermList unknowns)
{
    static const int64_t sizes[] = {1000, 100, 10};
    int count = 0;
    FOR_EACH (unknown, unknowns) {
        if ((*unknown)->symbol.role != SYMBOL_SIZE || (*unknown)->high <= 1 || count++ >= MOST_RAGGED_SIZES)
            continue;
        for (size_t i = 0; i < COUNT_OF(sizes) &&
                           !search_narrow(search, found, term_equals(search->terms, *unknown, sizes[i]));
             i++)
            continue;
    }
}

static bool is_result_of_call(const Graph *graph, const Value *value)
{
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if ((*effect)->kind == EFFECT_CALL && (*effect)->result == value)
                return true;
    return false;
}

// Floats, and what a collective or an atomic gives each thread, are as free as the data that they come from.
static WitnessGuess guess_about(const Encoder *encoder, const Value *value, const Witness *witness)
{
    const char *name = value->name;
    if (value->operation == OP_SYMBOL)
        return (WitnessGuess){is_named_constant(value) ? GUESS_CONSTANT : GUESS_NONE, name};
    if (value->operation == OP_OPAQUE && value->operand_count == 1 &&
        value->operands[0]->operation == OP_OPAQUE && *name == '<')
        return guess_about(encoder, value->operands[0], witness);
    if (value->operation == OP_OPAQUE && *name != '<' &&
        (value->type.kind != SCALAR_FLOAT || is_result_of_call(encoder->launch->graph, value)))
        return (WitnessGuess){*name == '.' ? GUESS_OPEN_METHOD : GUESS_CALL, name};
    bool is_bitwise = value->operation >= OP_REMAINDER && value->operation <= OP_XOR;
    bool is_late = value->operation == OP_PHI && witness->trip > 2;
    bool is_blend = value->operation == OP_OPAQUE && text_equal(name, LOCAL_BLEND);
    bool is_guess = value->type.kind != SCALAR_FLOAT && (is_bitwise || is_late || is_blend) &&
                    !encoder->launch->uniformity->is_reduced[value->id];
    return (WitnessGuess){is_guess ? GUESS_VALUE : GUESS_NONE, value->variable};
}

// A size that the host picks among a few, or keeps within a block's limit, is no guess.
static bool is_shape_guessed(Encoder *encoder)
{
    const Launch *launch = encoder->launch;
    for (int axis = 0; axis < 3; axis++)
        if (!launch->block[axis] &&
            (!launch->effect ||
             encode_host_value(encoder, launch->effect->operands[LAUNCH_BLOCK + axis])->high > LARGEST_BLOCK))
            return true;
    return false;
}

static WitnessGuess find_guess(Encoder *encoder, const Search *search, const Term *goal, TermList unknowns,
                               const Witness *witness)
{
    WitnessGuess worst = {0};
    FOR_EACH (unknown, unknowns) {
        const int *number = &(*unknown)->symbol.number;
        const Value *value = map_get(&encoder->stand_ins, number, sizeof *number);
        WitnessGuess guess = value ? guess_about(encoder, value, witness) : worst;
        worst = guess.kind > worst.kind ? guess : worst;
    }
    if (!worst.kind && is_shape_guessed(encoder) && !search_holds_for_any_shape(search, goal))
        worst = (WitnessGuess){GUESS_BLOCK_SHAPE, NULL};
    return worst;
}

Witness witness_read(Arena *arena, Encoder *encoder, const Term *goal, Found *found, const Moment *moment)
{
    const Launch *launch = encoder->launch;
    Search search = encoder_search(encoder, goal);
    Map used = {0};
    TermList unknowns = {0};
    term_list_unknowns(encoder->arena, goal, &used, &unknowns);
    prefer_round_sizes(&search, found, unknowns);
    search_simplify(&search, found);
    demand_earlier_trips(encoder, &search, found, moment);
    prefer_first_threads(encoder, &search, found);

    Witness witness = {.launch = launch, .shared_bytes = -1};
    Evaluation evaluation = evaluation_of(encoder, found);
    for (int axis = 0; axis < 3; axis++) {
        witness.block[axis] = model_evaluate(&evaluation, encoder->block_size[axis]);
        witness.grid[axis] = model_evaluate(&evaluation, encoder->grid_size[axis]);
        for (int thread = 0; thread < 2; thread++) {
            witness.thread_index[thread][axis] =
                model_evaluate(&evaluation, encoder->thread_index[thread][axis]);
            witness.block_index[thread][axis] =
                model_evaluate(&evaluation, encoder->block_index[thread][axis]);
        }
    }
    if (moment && moment->trip)
        witness.trip = model_evaluate(&evaluation, moment->trip) + 1;
    if (launch->effect) {
        evaluation = evaluation_of(encoder, found);
        int64_t bytes = model_evaluate(
            &evaluation, encode_host_value(encoder, launch->effect->operands[LAUNCH_SHARED_BYTES]));
        witness.shared_bytes = evaluation.is_guessing ? -1 : bytes;
    }
    witness.guess = find_guess(encoder, &search, goal, unknowns, &witness);
    witness.needs_data = term_needs_data(goal);
    read_arguments(arena, encoder, found, &used, &witness);
    read_memory(arena, encoder, found, &used, &witness);
    return witness;
}

void witness_add_arrivals(Arena *arena, Encoder *encoder, const Found *found, const Term *arrives,
                          Witness *witness)
{
    int64_t count = witness_thread_count(witness);
    bool *picture = ARENA_ARRAY(arena, bool, (size_t)count), is_known = true;
    for (int64_t rank = 0; rank < count && is_known; rank++) {
        Evaluation evaluation = {.arena = arena_create(), .model = found->model};
        for (int64_t axis = 0, rest = rank; axis < 3; rest /= witness->block[axis++])
            if (!term_is_constant(encoder->thread_index[THREAD_FIRST][axis], NULL))
                evaluation_assign(&evaluation, encoder->thread_index[THREAD_FIRST][axis],
                                  rest % witness->block[axis]);
        picture[rank] = model_evaluate(&evaluation, arrives);
        is_known = !evaluation.is_guessing;
        arena_destroy(evaluation.arena);
    }
    bool agrees =
        picture[witness_rank(witness, THREAD_FIRST)] && !picture[witness_rank(witness, THREAD_SECOND)];
    witness->arrives = is_known && agrees ? picture : NULL;
}

static const Term *is_multiple(Encoder *encoder, const ArgumentValue *argument, int64_t multiple)
{
    const Value *value = NULL;
    FOR_EACH (each, encoder->launch->graph->values)
        if ((*each)->operation == OP_PARAMETER && (*each)->number == argument->parameter &&
            (*each)->offset == argument->offset)
            value = *each;
    const Term *size = encode_integer(encoder, encoder->roots[THREAD_FIRST], value);
    return term_equals(encoder->terms,
                       term_modulo(encoder->terms, size, term_constant(encoder->terms, multiple)), 0);
}

static int compare_numbers(const void *left, const void *right)
{
    return (int)(*(const int64_t *)left - *(const int64_t *)right);
}

// Tries each size alone, then all of them together.
void witness_add_ragged_sizes(Arena *arena, Encoder *encoder, const Term *goal, Witness *witness)
{
    Terms *terms = encoder->terms;
    int64_t threads = witness_thread_count(witness);
    int64_t multiples[] = {threads / WARP_SIZE, WARP_SIZE, witness->block[1], witness->block[0], threads};
    qsort(multiples, COUNT_OF(multiples), sizeof *multiples, compare_numbers);
    VECTOR(ArgumentValue) sizes = {0};
    FOR_EACH (argument, witness->arguments)
        if (argument->matters && !argument->is_flag && sizes.count < MOST_RAGGED_SIZES)
            VECTOR_PUSH(encoder->arena, sizes, *argument);
    for (int axis = 0; axis < 3; axis++)
        goal = term_and(terms, goal, term_equals(terms, encoder->block_size[axis], witness->block[axis]));
    for (size_t chosen = 0; !witness->needs_data && chosen < sizes.count + (sizes.count > 1); chosen++)
        for (size_t i = 0; i < COUNT_OF(multiples); i++) {
            const Term *excluded = term_boolean(terms, true);
            StringList names = {0};
            FOR_EACH (size, sizes)
                if (multiples[i] > 1 && (chosen == sizes.count || size == &sizes.items[chosen])) {
                    excluded = term_and(terms, excluded, is_multiple(encoder, size, multiples[i]));
                    VECTOR_PUSH(arena, names, size->name);
                }
            if (names.count && encoder_solve(encoder, term_and(terms, goal, excluded)).answer == ANSWER_NO &&
                encoder_solve(encoder, excluded).answer == ANSWER_YES) {
                witness->ragged_sizes = names;
                witness->multiple = multiples[i];
                return;
            }
        }
}
