// A real fault shows for most ordinary values, however hard its formula is for Z3. So this tries values, and
// keeps each change that leaves the formula no further from holding.
#include "analysis/kernel/solver/climb.h"

#include <stdlib.h>

enum {
    RESTARTS = 3,
    STEPS_PER_UNKNOWN = 120,
    SETBACK_ODDS = 32,
    LARGEST_VALUE = 1 << 20,
    FAR = 1 << 20,
    WORD_BITS = 64
};

typedef struct ClimbNode {
    const Term *term;
    struct ClimbNode **operands;
    struct ClimbNode *namesake; // the previous use of the same unknown function
    struct ClimbNode *next_namesake;
    VECTOR(size_t) users; // their positions
    size_t position;
    bool is_unsound;
    int64_t chosen; // for an unknown
    int64_t value;
    int64_t distances[2]; // of a condition, from failing and from holding
} ClimbNode;

typedef VECTOR(ClimbNode *) ClimbNodes;

typedef struct {
    Arena *arena;
    Map by_term, by_symbol;
    ClimbNodes nodes, unknowns; // each after its operands
    uint64_t *stale;            // a bit for each node, since one step changes few of them
    int64_t unsound_count;
    unsigned short seed[3];
} Climb;

static ClimbNode *node_of(Climb *climb, const Term *term)
{
    ClimbNode *node = map_get_pair(&climb->by_term, term, NULL);
    if (node)
        return node;
    node = *map_pair_slot(climb->arena, &climb->by_term, term, NULL) = ARENA_NEW(climb->arena, ClimbNode);
    node->term = term;
    node->operands = ARENA_ARRAY(climb->arena, ClimbNode *, (size_t)term->count + 1);
    for (int i = 0; i < term->count; i++)
        node->operands[i] = node_of(climb, term->operands[i]);
    node->position = climb->nodes.count;
    for (int i = 0; i < term->count; i++)
        VECTOR_PUSH(climb->arena, node->operands[i]->users, node->position);
    VECTOR_PUSH(climb->arena, climb->nodes, node);
    if (term->kind == TERM_UNKNOWN) {
        int symbol[] = {(int)term->symbol.role, term->symbol.number, term->count};
        void **last = map_slot(climb->arena, &climb->by_symbol, symbol, sizeof symbol);
        node->namesake = *last;
        if (node->namesake)
            node->namesake->next_namesake = node;
        *last = node;
        VECTOR_PUSH(climb->arena, climb->unknowns, node);
    }
    return node;
}

static int64_t value_of_unknown(const ClimbNode *node)
{
    for (const ClimbNode *other = node->namesake; other; other = other->namesake) {
        int same = 0;
        while (same < node->term->count && node->operands[same]->value == other->operands[same]->value)
            same++;
        if (same == node->term->count)
            return other->value;
    }
    return node->chosen;
}

// Returns false on an overflow, or for a divisor that the encoding does not provide for.
static bool compute_integer(ClimbNode *node)
{
    const Term *term = node->term;
    ClimbNode *const *operands = node->operands;
    bool overflows = false;
    if (term->kind == TERM_UNKNOWN) {
        node->value = value_of_unknown(node);
    } else if (term->kind == TERM_CHOICE) {
        node->value = operands[operands[0]->value ? 1 : 2]->value;
    } else if (term->kind == TERM_DIVIDE || term->kind == TERM_MODULO) {
        if (operands[1]->value <= 0)
            return false;
        node->value = floor_divide(operands[0]->value, operands[1]->value);
        if (term->kind == TERM_MODULO)
            node->value = operands[0]->value - node->value * operands[1]->value;
    } else {
        node->value = term->kind == TERM_PRODUCT ? 1 : term->number;
        for (int i = 0; i < term->count; i++) {
            int64_t scaled = 0;
            overflows |= term->kind == TERM_PRODUCT
                             ? __builtin_mul_overflow(node->value, operands[i]->value, &node->value)
                             : __builtin_mul_overflow(operands[i]->value, term->coefficients[i], &scaled) ||
                                   __builtin_add_overflow(node->value, scaled, &node->value);
        }
    }
    return !overflows && node->value > INT64_MIN / 2 && node->value < INT64_MAX / 2;
}

// Each comparison that fails counts for more than how far it is off.
static int64_t distance_over(int64_t gap)
{
    enum { PER_COMPARISON = 64 };
    return gap <= 0 ? 0 : PER_COMPARISON + 63 - __builtin_clzll((uint64_t)gap);
}

static void compute_condition(ClimbNode *node)
{
    TermKind kind = node->term->kind;
    const ClimbNode *first = node->operands[0];
    int64_t *distances = node->distances;
    if (kind == TERM_BOOLEAN) {
        distances[!node->term->number] = FAR;
    } else if (kind == TERM_AT_MOST_ZERO) {
        distances[false] = distance_over(1 - first->value);
        distances[true] = distance_over(first->value);
    } else if (kind == TERM_IS_ZERO) {
        distances[false] = distance_over(!first->value);
        distances[true] = distance_over(llabs(first->value));
    } else if (kind == TERM_NOT) {
        distances[false] = first->distances[true];
        distances[true] = first->distances[false];
    } else {
        bool needs_both = kind == TERM_AND; // to hold; an OR needs both to fail
        const int64_t *left = first->distances, *right = node->operands[1]->distances;
        int64_t both = left[needs_both] + right[needs_both];
        distances[needs_both] = both < FAR ? both : FAR;
        distances[!needs_both] =
            left[!needs_both] < right[!needs_both] ? left[!needs_both] : right[!needs_both];
    }
    node->value = !distances[true];
}

static void mark_stale(Climb *climb, size_t position)
{
    climb->stale[position / WORD_BITS] |= UINT64_C(1) << position % WORD_BITS;
}

static void refresh(Climb *climb, ClimbNode *node)
{
    int64_t value = node->value, distances[] = {node->distances[0], node->distances[1]};
    climb->unsound_count -= node->is_unsound;
    if (node->term->kind >= TERM_BOOLEAN)
        compute_condition(node);
    else
        node->is_unsound = !compute_integer(node);
    node->value = node->is_unsound ? 0 : node->value;
    climb->unsound_count += node->is_unsound;
    if (node->next_namesake)
        mark_stale(climb, node->next_namesake->position);
    if (value != node->value || distances[0] != node->distances[0] || distances[1] != node->distances[1])
        FOR_EACH (user, node->users)
            mark_stale(climb, *user);
}

static int64_t distance_of_formula(Climb *climb)
{
    for (size_t word = 0; word * WORD_BITS < climb->nodes.count; word++)
        while (climb->stale[word]) {
            size_t position = word * WORD_BITS + (size_t)__builtin_ctzll(climb->stale[word]);
            climb->stale[word] &= climb->stale[word] - 1;
            refresh(climb, climb->nodes.items[position]);
        }
    return VECTOR_LAST(climb->nodes)->distances[true] + climb->unsound_count * distance_over(1);
}

static size_t draw(Climb *climb, size_t count)
{
    return (size_t)nrand48(climb->seed) % count;
}

static void choose(Climb *climb, ClimbNode *unknown, int64_t value)
{
    mark_stale(climb, unknown->position);
    const Term *term = unknown->term;
    value = value > LARGEST_VALUE ? LARGEST_VALUE : value < -LARGEST_VALUE ? -LARGEST_VALUE : value;
    unknown->chosen = value < term->low ? term->low : value > term->high ? term->high : value;
}

static int64_t next_value(Climb *climb, int64_t value)
{
    static const int64_t usual[] = {0, 0, 1, 1, 2, 3, 4, 8, 16, 31, 32, 64, 128, 256, 1000, 4096};
    const int64_t moves[] = {value + 1,
                             value - 1,
                             value * 2,
                             value / 2,
                             climb->unknowns.items[draw(climb, climb->unknowns.count)]->value,
                             climb->nodes.items[draw(climb, climb->nodes.count)]->value};
    return draw(climb, 2) ? usual[draw(climb, COUNT_OF(usual))] : moves[draw(climb, COUNT_OF(moves))];
}

static bool climb_from(Climb *climb, int64_t size, uint64_t *effort)
{
    FOR_EACH (unknown, climb->unknowns) {
        SymbolKind role = (*unknown)->term->symbol.role;
        choose(climb, *unknown,
               role == SYMBOL_SIZE        ? size
               : role == SYMBOL_GRID_SIZE ? 2
                                          : role < SYMBOL_BLOCK);
    }
    int64_t best = distance_of_formula(climb);
    for (size_t step = 0;
         best && step<STEPS_PER_UNKNOWN * climb->unknowns.count && * effort> climb->nodes.count; step++) {
        ClimbNode *unknown = climb->unknowns.items[draw(climb, climb->unknowns.count)];
        int64_t before = unknown->chosen;
        choose(climb, unknown, next_value(climb, before));
        if (unknown->chosen == before)
            continue;
        *effort -= climb->nodes.count;
        int64_t distance = distance_of_formula(climb);
        // Two values may have to change together, so now and then it steps back.
        if (distance > best + (draw(climb, SETBACK_ODDS) ? 0 : 2 * distance_over(1)))
            choose(climb, unknown, before);
        else
            best = distance;
    }
    return !best;
}

const Model *climb_to_model(Arena *arena, const Term *formula, uint64_t *effort)
{
    static const int64_t sizes[RESTARTS] = {64, 1000, 2};
    Climb climb = {.arena = arena_create(), .seed = {1, 2, 3}};
    node_of(&climb, formula);
    climb.stale = ARENA_ARRAY(climb.arena, uint64_t, climb.nodes.count / WORD_BITS + 1);
    for (size_t i = 0; i < climb.nodes.count; i++)
        mark_stale(&climb, i);
    bool holds = false;
    for (int i = 0; i < RESTARTS && !holds; i++)
        holds = climb_from(&climb, sizes[i], effort);
    Model *model = holds ? ARENA_NEW(arena, Model) : NULL;
    Evaluation evaluation = {.arena = climb.arena, .model = model};
    for (size_t i = 0; holds && i < climb.unknowns.count; i++)
        model_define(arena, model, &evaluation, climb.unknowns.items[i]->term,
                     climb.unknowns.items[i]->value);
    arena_destroy(climb.arena);
    return model;
}
