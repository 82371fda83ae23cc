// What the host analysis knows of memory beyond the flattener's forwarding: which loads give the same value
// each time, what an array of pointers or handles holds, and which pointers can share an object.
#include <string.h>

#include "analysis/host/evaluate.h"

typedef struct {
    int store_count;
    bool is_loaded;
    bool is_replaced; // stored to twice, after a load, or on each trip of a loop
} Cell;

typedef struct {
    HostGraph *host;
    Map cells;          // by address
    Map stored_roots;   // by root and kind of value
    Map indexed_stores; // by root and kind of value, and for pointers by outermost loop
} Stores;

int created_argument(const HostGraph *host, const Effect *effect)
{
    const HostCall *call = host->calls[effect->id];
    int argument = call ? host_call_argument(call, ROLE_CREATED) : -1;
    if (call && call->action == ACTION_ALLOCATE && effect->result &&
        effect->result->type.kind == SCALAR_POINTER)
        return -1;
    return argument < effect->operand_count ? argument : -1;
}

const Value *created_value(HostGraph *host, const Effect *effect)
{
    if (created_argument(host, effect) < 0)
        return effect->result;
    if (!host->outputs) {
        host->outputs = ARENA_ARRAY(host->arena, const Value *, (size_t)host->graph->effect_count);
        FOR_EACH (value, host->graph->values)
            if ((*value)->operation == OP_OUTPUT &&
                (*value)->number == created_argument(host, (*value)->effect))
                host->outputs[(*value)->effect->id] = *value;
    }
    return host->outputs[effect->id];
}

static Cell *cell_at(Stores *stores, const LinearForm *address)
{
    void **slot = map_pair_slot(stores->host->arena, &stores->cells, address, NULL);
    if (!*slot)
        *slot = ARENA_NEW(stores->host->arena, Cell);
    return *slot;
}

static bool is_indexed(HostGraph *host, const LinearForm *address)
{
    return form_offset(&host->forms, address)->count > 0;
}

static const void *outermost(const Loop *loop)
{
    while (loop && loop->parent)
        loop = loop->parent;
    return loop;
}

static bool stores_pointer(const Effect *store)
{
    return store->operands[1]->type.kind == SCALAR_POINTER;
}

static void note_store(Stores *stores, const Effect *store)
{
    HostGraph *host = stores->host;
    const LinearForm *address = static_form(host, store->operands[0]);
    bool is_pointer = stores_pointer(store);
    if (is_pointer && store->operands[1]->operation == OP_CONSTANT)
        return;
    Cell *cell = cell_at(stores, address);
    cell->is_replaced |= ++cell->store_count > 1 || cell->is_loaded || store->block->loop || !is_pointer;
    if (!is_pointer)
        *map_pair_slot(host->arena, &stores->stored_roots, form_root(address), NULL) = cell;
    if (is_indexed(host, address))
        *map_pair_slot(host->arena, &stores->indexed_stores, form_root(address),
                       is_pointer ? outermost(store->block->loop) : stores) = cell;
}

static bool is_mutable_load(Stores *stores, const Value *load)
{
    HostGraph *host = stores->host;
    const LinearForm *address = static_form(host, load->operands[0]);
    const Atom *root = form_root(address);
    if (load->type.kind != SCALAR_POINTER)
        return cell_at(stores, address)->is_replaced ||
               (is_indexed(host, address) && map_get_pair(&stores->stored_roots, root, NULL)) ||
               map_get_pair(&stores->indexed_stores, root, stores);
    if (!is_indexed(host, address))
        return cell_at(stores, address)->is_replaced;
    const Loop *loop = load->operands[1]->loop;
    return loop && map_get_pair(&stores->indexed_stores, root, outermost(loop));
}

// Addresses are first compared as if nothing ever changed; the forms from that round are then forgotten.
void find_mutable_loads(HostGraph *host)
{
    size_t count = host->graph->values.count;
    host->static_forms = ARENA_ARRAY(host->arena, const LinearForm *, count);
    host->depends_on_path = ARENA_ARRAY(host->arena, bool, count);
    host->is_mutable = ARENA_ARRAY(host->arena, bool, count);
    Stores stores = {.host = host};
    FOR_EACH (block, host->graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if ((*effect)->kind == EFFECT_STORE)
                note_store(&stores, *effect);
            else if ((*effect)->kind == EFFECT_LOAD)
                cell_at(&stores, static_form(host, (*effect)->operands[0]))->is_loaded = true;
    bool *is_mutable = ARENA_ARRAY(host->arena, bool, count);
    FOR_EACH (value, host->graph->values)
        is_mutable[(*value)->id] = (*value)->operation == OP_LOAD && is_mutable_load(&stores, *value);
    host->is_mutable = is_mutable;
    memset(host->static_forms, 0, sizeof(const LinearForm *) * count);
}

// A cell that gets a second pointer is forgotten: from then on it holds "whatever is there".
static void note_cell(HostGraph *host, const Effect *effect, const LinearForm *address,
                      const LinearForm *content)
{
    if (is_indexed(host, address) || content->count == 0)
        return;
    void **slot = map_pair_slot(host->arena, &host->forms.cells, address, NULL);
    *slot = effect->block->loop || (*slot && *slot != content) ? NULL : (void *)content;
}

void note_cells(HostGraph *host, const Block *block)
{
    FOR_EACH (each, block->effects) {
        const Effect *effect = *each;
        int created = created_argument(host, effect);
        // Fixes the form of a load while the cells are as they were at that point.
        if (effect->kind == EFFECT_LOAD && effect->result && effect->result->type.kind == SCALAR_POINTER)
            static_form(host, effect->result);
        else if (effect->kind == EFFECT_STORE && stores_pointer(effect))
            note_cell(host, effect, static_form(host, effect->operands[0]),
                      static_form(host, effect->operands[1]));
        else if (created >= 0)
            note_cell(host, effect, static_form(host, effect->operands[created]),
                      created_form(host, effect, created));
    }
}

static Family *representative(Family *family)
{
    while (family && family->parent) {
        if (family->parent->parent)
            family->parent = family->parent->parent;
        family = family->parent;
    }
    return family;
}

Family *family_of(const HostGraph *host, const Value *value)
{
    return value ? representative(host->families[value->base->id]) : NULL;
}

Family *family_pointee(const Family *family)
{
    return family ? representative(family->pointee) : NULL;
}

static void unite(Family *left, Family *right)
{
    while (left && right && (left = representative(left)) != (right = representative(right))) {
        Family *left_pointee = left->pointee, *right_pointee = right->pointee;
        left->parent = right;
        right->pointee = right_pointee ? right_pointee : left_pointee;
        left = left_pointee;
        right = right_pointee;
    }
}

static void unite_content(HostGraph *host, const Value *address, const Value *content)
{
    Family *holder = family_of(host, address);
    if (!holder || content->type.kind != SCALAR_POINTER)
        return;
    if (holder->pointee)
        unite(holder->pointee, family_of(host, content));
    else
        holder->pointee = family_of(host, content);
}

static void unite_sources(HostGraph *host, const Value *value, Map *by_root)
{
    if (value->operation == OP_LOAD)
        unite_content(host, value->operands[0], value);
    else if (value->operation == OP_OUTPUT)
        unite_content(host, value->effect->operands[value->number], value);
    else if (value->operation == OP_PHI || value->operation == OP_SELECT || value->operation == OP_LOOP_EXIT)
        for (int i = value->operation == OP_SELECT; i < value->operand_count; i++)
            unite(family_of(host, value), family_of(host, value->operands[i]));
    const Atom *root = form_root(static_form(host, value));
    if (!root)
        return;
    void **slot = map_pair_slot(host->arena, by_root, root, NULL);
    unite(*slot, family_of(host, value));
    *slot = family_of(host, value);
}

// Unification, with no regard for fields: a family only narrows down the steps that a copy has to look at.
void find_families(HostGraph *host)
{
    host->families = ARENA_ARRAY(host->arena, Family *, host->graph->values.count);
    FOR_EACH (value, host->graph->values) {
        const Value *base = (*value)->base;
        if ((*value)->type.kind == SCALAR_POINTER && !host->families[base->id] &&
            base->operation != OP_CONSTANT && base->operation != OP_UNDEFINED)
            host->families[base->id] = ARENA_NEW(host->arena, Family);
    }
    Map by_root = {0};
    FOR_EACH (value, host->graph->values)
        if ((*value)->type.kind == SCALAR_POINTER && family_of(host, *value))
            unite_sources(host, *value, &by_root);
    FOR_EACH (block, host->graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if ((*effect)->kind == EFFECT_STORE)
                unite_content(host, (*effect)->operands[0], (*effect)->operands[1]);
}
