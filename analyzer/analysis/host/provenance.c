// A clue about a pointer is filed under the name of the place that holds it: a variable or a class, and a
// chain of offsets. Clues that disagree make the place unknown.
#include "analysis/host/provenance.h"

#include <string.h>

#include "analysis/host/evaluate.h"
#include "support/text.h"

enum { DEEPEST_PLACE = 6, NON_BLOCKING_FLAG = 1 };

// A stronger kind of clue overrides a weaker one.
typedef enum { STRENGTH_NONE, STRENGTH_USE, STRENGTH_CREATION, STRENGTH_REGISTRATION } Strength;

typedef struct {
    Strength strength;
    Provenance origin;
} Clue;

typedef struct {
    int64_t offset, stride;
    Clue clue;
} Element;

// The pointer itself, and the pointers stored in what it points to.
typedef struct {
    Clue self;
    Map fields; // Clue by offset
    VECTOR(Element *) elements;
} Place;

// Methods share `this`, and functions share a structure that they are given.
static const char *parameter_name(Arena *arena, const HostGraph *host, const Value *value)
{
    const Function *function = host->graph->function;
    const char *type = (size_t)value->number < function->parameters.count
                           ? function->parameters.items[value->number].type
                           : NULL;
    if (type && text_starts_with(type, "const "))
        type += strlen("const ");
    int length = type ? (int)strcspn(type, "*&") : 0;
    if (length == 0 || text_starts_with(type, "std::") || text_starts_with(type, "thrust::") ||
        text_starts_with(type, "void") || (type[length] && strpbrk(type + length + 1, "*&")))
        return NULL;
    while (type[length - 1] == ' ' && length > 1)
        length--;
    return text_format(arena, "%.*s@%lld", length, type, (long long)value->offset);
}

// `is_held` asks for the name under which the pointers behind this one are filed.
static const char *place_name(ProvenanceTable *provenances, HostGraph *host, const Atom *root, bool is_held,
                              int depth)
{
    Arena *arena = provenances->arena;
    if (!root || depth == 0)
        return NULL;
    const char *name = NULL;
    if (root->operation == OP_ADDRESS && root->value->object->variable->storage != STORAGE_LOCAL)
        name = text_format(arena, "%p", (const void *)root->value->object->variable);
    else if (root->operation == OP_PARAMETER && is_held)
        name = parameter_name(arena, host, root->value);
    else if (root->operation == OP_LOAD) {
        const LinearForm *address = root->operands[0];
        const char *holder = place_name(provenances, host, form_root(address), true, depth - 1);
        int64_t stride = form_stride(form_offset(&host->forms, address));
        int64_t offset = stride ? address->constant % stride : address->constant;
        name = holder ? text_format(arena, "%s+%lld", holder, (long long)offset) : NULL;
    }
    return name ? name : text_format(arena, "%p", (const void *)root);
}

static Place *place_of(ProvenanceTable *provenances, HostGraph *host, const Atom *root, bool is_held)
{
    const char *name = place_name(provenances, host, root, is_held, DEEPEST_PLACE);
    if (!name)
        return NULL;
    void **slot = map_slot(provenances->arena, &provenances->places, name, strlen(name));
    if (!*slot)
        *slot = ARENA_NEW(provenances->arena, Place);
    return *slot;
}

static Provenance merge(Provenance left, Provenance right)
{
    return left.memory == right.memory && left.stream == right.stream ? left : (Provenance){0};
}

static void weigh(Clue *known, Clue clue)
{
    if (clue.strength > known->strength)
        *known = clue;
    else if (clue.strength == known->strength)
        known->origin = merge(known->origin, clue.origin);
}

static void file_at(ProvenanceTable *provenances, HostGraph *host, const LinearForm *address, Clue clue)
{
    Place *place = place_of(provenances, host, form_root(address), true);
    if (!place)
        return;
    int64_t stride = form_stride(form_offset(&host->forms, address));
    if (stride == 0) {
        void **slot = map_slot(provenances->arena, &place->fields, &address->constant, sizeof(int64_t));
        if (!*slot)
            *slot = ARENA_NEW(provenances->arena, Clue);
        weigh(*slot, clue);
        return;
    }
    FOR_EACH (element, place->elements)
        if ((*element)->offset == address->constant && (*element)->stride == stride) {
            weigh(&(*element)->clue, clue);
            return;
        }
    Element element = {address->constant, stride, clue};
    VECTOR_PUSH(provenances->arena, place->elements,
                arena_copy(provenances->arena, &element, sizeof element));
}

static void file_about(ProvenanceTable *provenances, HostGraph *host, const Value *pointer, Clue clue)
{
    const Atom *root = pointer ? form_root(static_form(host, pointer)) : NULL;
    if (root && root->operation == OP_LOAD)
        file_at(provenances, host, root->operands[0], clue);
    else if (root)
        weigh(&place_of(provenances, host, root, false)->self, clue);
}

// An element of an array is judged by the array's first element, or by the nearest array that a loop filled.
static Clue clue_at(ProvenanceTable *provenances, HostGraph *host, const LinearForm *address)
{
    const Place *place = place_of(provenances, host, form_root(address), true);
    if (!place)
        return (Clue){0};
    const Clue *field = map_get(&place->fields, &address->constant, sizeof(int64_t));
    Clue clue = field ? *field : (Clue){0};
    const Element *nearest = NULL;
    FOR_EACH (each, place->elements) {
        const Element *element = *each;
        if (element->offset <= address->constant &&
            (address->constant - element->offset) % element->stride == 0 &&
            (!nearest || element->offset > nearest->offset))
            nearest = element;
    }
    if (nearest && (!field || nearest->offset == address->constant))
        weigh(&clue, nearest->clue);
    return clue;
}

static Provenance variable_origin(const Variable *variable)
{
    MemoryKind memory = variable->storage == STORAGE_MANAGED  ? MEMORY_MANAGED
                        : variable->storage == STORAGE_DEVICE ? MEMORY_DEVICE
                                                              : MEMORY_PAGEABLE;
    return (Provenance){.memory = memory, .variable = variable};
}

static Clue clue_for(ProvenanceTable *provenances, HostGraph *host, const LinearForm *pointer, int depth);

static Clue clue_for_choice(ProvenanceTable *provenances, HostGraph *host, const Atom *root, int depth)
{
    Clue clue = {0};
    bool is_select = root->operation == OP_SELECT;
    for (int i = is_select; i < (is_select ? ATOM_OPERANDS : root->value->operand_count); i++) {
        const LinearForm *choice =
            is_select ? root->operands[i] : static_form(host, root->value->operands[i]);
        const Atom *source = form_root(choice);
        if (!source || source == root || source->operation == OP_UNDEFINED ||
            (source->operation == OP_PHI && depth < 3))
            continue;
        Clue other = clue_for(provenances, host, choice, depth - 1);
        if (source->operation == OP_PHI && !other.strength)
            continue;
        other.strength = STRENGTH_CREATION;
        weigh(&clue, other);
    }
    return clue;
}

static Clue clue_for(ProvenanceTable *provenances, HostGraph *host, const LinearForm *pointer, int depth)
{
    const Atom *root = form_root(pointer);
    if (!root || depth == 0)
        return (Clue){0};
    if (root->operation == OP_LOAD)
        return clue_at(provenances, host, root->operands[0]);
    Clue clue = place_of(provenances, host, root, false)->self;
    const void *effect = root->operation == OP_RESULT ? root->value->effect : root->identity;
    const Provenance *created = map_get_pair(&provenances->created, effect, NULL);
    if (root->operation == OP_ADDRESS)
        weigh(&clue, (Clue){STRENGTH_CREATION, variable_origin(root->value->object->variable)});
    else if (created)
        weigh(&clue, (Clue){STRENGTH_CREATION, *created});
    else if (root->operation == OP_SELECT || root->operation == OP_PHI)
        weigh(&clue, clue_for_choice(provenances, host, root, depth));
    return clue;
}

Provenance provenance_of(ProvenanceTable *provenances, HostGraph *host, const LinearForm *pointer)
{
    return clue_for(provenances, host, pointer, 4).origin;
}

static const Atom *object_holding(const LinearForm *stream)
{
    const Atom *atom = form_atom(stream);
    return atom && atom->operation == OP_LOAD ? form_root(atom->operands[0]) : NULL;
}

// What a stream of unknown origin is kept with, or NULL. The globals count as one object. A local object's
// streams would have been created in sight, so each of its fields stands alone, unless it is an array.
static const void *unexplained_holder(ProvenanceTable *provenances, HostGraph *host, const LinearForm *stream)
{
    const Atom *atom = form_atom(stream), *root = object_holding(stream);
    if (!atom || atom->operation != OP_LOAD ||
        provenance_of(provenances, host, stream).stream != STREAM_UNKNOWN)
        return NULL;
    const Variable *variable = root && root->operation == OP_ADDRESS ? root->value->object->variable : NULL;
    if (variable && variable->storage == STORAGE_STATIC)
        return host;
    return root && (!variable || variable->arrays.count > 0) ? root : atom;
}

bool are_distinct_streams(ProvenanceTable *provenances, HostGraph *host, const LinearForm *left,
                          const LinearForm *right)
{
    const void *holders[] = {unexplained_holder(provenances, host, left),
                             unexplained_holder(provenances, host, right)};
    bool is_beside_a_new_one =
        (!holders[0] || !holders[1]) && object_holding(left) && object_holding(left) == object_holding(right);
    return holders[0] == holders[1] || is_beside_a_new_one || is_default_stream(left) ||
           is_default_stream(right);
}

static void collect_creation(ProvenanceTable *provenances, HostGraph *host, const Step *step)
{
    Provenance origin = {.memory = step->memory, .step = step};
    if (step->action == ACTION_CREATE_STREAM) {
        const Value *flags = step_argument(step, ROLE_FLAGS);
        int64_t number = 0;
        if (!flags || value_is_constant(flags, &number))
            origin.stream = (number & NON_BLOCKING_FLAG) || step->call->is_non_blocking ? STREAM_NON_BLOCKING
                                                                                        : STREAM_BLOCKING;
    }
    *map_pair_slot(provenances->arena, &provenances->created, step->effect, NULL) =
        arena_copy(provenances->arena, &origin, sizeof origin);
    int argument = created_argument(host, step->effect);
    if (argument >= 0)
        file_at(provenances, host, static_form(host, step->effect->operands[argument]),
                (Clue){STRENGTH_CREATION, origin});
}

static void collect_store(ProvenanceTable *provenances, HostGraph *host, const Effect *store)
{
    const LinearForm *content = static_form(host, store->operands[1]);
    const Atom *root = form_root(content);
    if (!root)
        return;
    Clue clue = clue_for(provenances, host, content, 4);
    // Moving a pointer from one field to another, as a swap does, says nothing until its source is known.
    if (root->operation == OP_LOAD && !clue.strength)
        return;
    clue.strength = clue.strength == STRENGTH_REGISTRATION ? clue.strength : STRENGTH_CREATION;
    file_at(provenances, host, static_form(host, store->operands[0]), clue);
}

const char *library_of(Arena *arena, const Step *step)
{
    return text_copy_bytes(arena, step->name, strspn(step->name, "abcdefghijklmnopqrstuvwxyz"));
}

static void note_binding(ProvenanceTable *provenances, const Step *step)
{
    const char *library = library_of(provenances->arena, step);
    if (!string_list_contains(&provenances->bound_libraries, library))
        VECTOR_PUSH(provenances->arena, provenances->bound_libraries, library);
}

// A plan is a number, so it has no root of its own.
const Step *handle_creation(ProvenanceTable *provenances, HostGraph *host, const Value *handle)
{
    // One that is made on first use.
    for (int i = 0; handle->operation == OP_PHI && i < handle->operand_count; i++)
        if (handle->operands[i]->operation == OP_OUTPUT)
            handle = handle->operands[i];
    const Atom *atom = form_atom(static_form(host, handle));
    const Provenance *created =
        handle->operation == OP_OUTPUT ? map_get_pair(&provenances->created, handle->effect, NULL) : NULL;
    const Step *step = created ? created->step
                       : atom && atom->operation == OP_LOAD
                           ? clue_at(provenances, host, atom->operands[0]).origin.step
                           : provenance_of(provenances, host, static_form(host, handle)).step;
    return step && step->action == ACTION_CREATE_HANDLE ? step : NULL;
}

void collect_provenance(ProvenanceTable *provenances, HostGraph *host)
{
    FOR_EACH (each, host->steps) {
        const Step *step = *each;
        Provenance origin = {.memory = step->memory, .step = step};
        const Value *mode = step_argument(step, ROLE_FLAGS);
        int64_t number = 0;
        if (step->action == ACTION_ALLOCATE || step->action == ACTION_CREATE_STREAM ||
            step->action == ACTION_CREATE_HANDLE || makes_tensor(step))
            collect_creation(provenances, host, step);
        else if (step->action == ACTION_BIND_STREAM)
            note_binding(provenances, step);
        else if (step->action == ACTION_REGISTER || step->action == ACTION_UNREGISTER)
            file_about(provenances, host, step_argument(step, ROLE_BUFFER),
                       (Clue){STRENGTH_REGISTRATION, origin});
        else if ((step->action == ACTION_FREE && step->memory != MEMORY_DEVICE) ||
                 step->action == ACTION_REVEAL)
            file_about(provenances, host, step_argument(step, ROLE_BUFFER), (Clue){STRENGTH_USE, origin});
        else if (step->action == ACTION_POINTER_MODE)
            provenances->has_device_pointer_mode |= !mode || !value_is_constant(mode, &number) || number != 0;
    }
    FOR_EACH (step, host->steps)
        if ((*step)->effect->kind == EFFECT_STORE &&
            (*step)->effect->operands[1]->type.kind == SCALAR_POINTER)
            collect_store(provenances, host, (*step)->effect);
}
