// Flattening control flow: running blocks in order, joining edges, and entering calls.
#include "ir/flattener.h"
#include "support/text.h"

Block *start_block(Flattener *flattener)
{
    Block *block = flattener->spare_block ? flattener->spare_block : ARENA_NEW(flattener->arena, Block);
    flattener->spare_block = NULL;
    block->predecessors.count = 0;
    *block = (Block){.id = (int)flattener->graph->blocks.count,
                     .predecessors = block->predecessors,
                     .loop = flattener->loop,
                     .ending = END_RETURN};
    block->frame = flattener->activation ? flattener->activation->frame : NULL;
    VECTOR_PUSH(flattener->arena, flattener->graph->blocks, block);
    return flattener->block = block;
}

// Operands that are NULL were never written, so they may as well be the one value that was.
static Value *merge_values(Flattener *flattener, Value **operands, size_t count, Scalar type,
                           bool keeps_absence)
{
    Value *only = NULL;
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        differs |=
            (operands[i] && only && !values_are_equal(operands[i], only)) || (!operands[i] && keeps_absence);
        only = operands[i] ? operands[i] : only;
    }
    if (!differs || !only)
        return only;
    for (size_t i = 0; i < count; i++)
        if (!operands[i])
            operands[i] = undefined_value(flattener, type);
    Value phi = {.operation = OP_PHI, .type = type, .block = flattener->block, .loop = flattener->loop};
    return value_fresh(&flattener->values, phi, operands, count);
}

static void merge_slot(Flattener *flattener, const EdgeList *edges, int number, Value **operands)
{
    const Slot slot = flattener->slots.items[number];
    Value *merged = NULL;
    if (slot_is_version(flattener, number)) {
        merged = new_version(flattener);
    } else {
        for (size_t i = 0; i < edges->count; i++)
            operands[i] = memory_read_slot(flattener, &edges->items[i].state, number);
        merged = merge_values(flattener, operands, edges->count, slot.type, slot.kind == SLOT_INDEXED);
        const Variable *variable = value_variable(slot.address);
        if (merged && merged->operation == OP_PHI && !merged->variable && variable)
            merged->variable = variable->name;
    }
    state_set(flattener->scratch, &flattener->state, number, merged);
}

// `unknown && false` leaves a branch around an arm that does nothing. A table of such tests has thousands.
static bool remove_idle_branch(Flattener *flattener, const Edge *around, const Edge *through)
{
    Block *branch = around->from, *arm = through->from;
    if (branch->ending != END_BRANCH || arm->ending != END_JUMP || arm->effects.count ||
        arm != VECTOR_LAST(flattener->graph->blocks) || arm->predecessors.count != 1 ||
        arm->predecessors.items[0] != branch || arm->loop != flattener->loop || branch->loop != arm->loop ||
        around->returned != through->returned)
        return false;
    IndexList slots = {0};
    state_differences(flattener->scratch, &around->state, &through->state, &slots);
    if (slots.count)
        return false;
    flattener->graph->blocks.count--;
    flattener->spare_block = arm;
    branch->ending = END_JUMP;
    branch->successor_count = 1;
    branch->condition = NULL;
    flattener->block = branch;
    return true;
}

Value *join_edges(Flattener *flattener, EdgeList *list, bool needs_block)
{
    EdgeList edges = *list;
    list->count = 0;
    flattener->block = NULL;
    if (!edges.count)
        return NULL;
    Edge *first = edges.items;
    flattener->state = edges.count == 1 ? first->state : state_fork(&first->state);
    if (edges.count == 1 && !needs_block && first->from->ending == END_JUMP &&
        first->from->loop == flattener->loop) {
        flattener->block = first->from;
        return first->returned;
    }
    if (edges.count == 2 && !needs_block && remove_idle_branch(flattener, first, first + 1))
        return first->returned;
    Block *block = start_block(flattener);
    Value **operands = ARENA_ARRAY(flattener->scratch, Value *, edges.count);
    IndexList slots = {0};
    FOR_EACH (edge, edges) {
        edge->from->successors[edge->successor] = block;
        VECTOR_PUSH(flattener->arena, block->predecessors, edge->from);
        if (edge != first)
            state_differences(flattener->scratch, &edge[-1].state, &edge->state, &slots);
    }
    FOR_EACH (slot, slots) {
        if (flattener->slots.items[*slot].merged_at != block)
            merge_slot(flattener, &edges, *slot, operands);
        flattener->slots.items[*slot].merged_at = block;
    }
    Scalar type = INT_SCALAR;
    for (size_t i = 0; i < edges.count; i++) {
        operands[i] = edges.items[i].returned;
        type = operands[i] && !value_is_constant(operands[i], NULL) ? operands[i]->type : type;
    }
    return merge_values(flattener, operands, edges.count, type, false);
}

void end_block(Flattener *flattener, Ending ending, const Location *location)
{
    Block *block = flattener->block;
    block->ending = ending;
    block->successor_count = ending == END_BRANCH ? 2 : ending == END_JUMP;
    block->location = location;
    block->frame = flattener->activation->frame;
}

static void add_edge(Flattener *flattener, int from, int target, Edge edge)
{
    Activation *activation = flattener->activation;
    const Shape *shape = activation->shape;
    bool returns = target == (int)shape->blocks.count;
    if (returns || shape_follows(shape, from, target)) {
        VECTOR_PUSH(flattener->scratch, activation->incoming[target], edge);
        return;
    }
    flattener->graph->limit = "a goto leads into the middle of a loop";
    flattener->graph->lacks_edges = true;
    join_edges(flattener, &(EdgeList){&edge, 1, 1}, true);
    end_block(flattener, END_TRAP, NULL);
}

static bool may_leave_loop(const Shape *shape, int index)
{
    const int *successors = shape->blocks.items[index].successors;
    return !code_loop_contains(shape->loops[index], shape->loops[successors[0]]) ||
           !code_loop_contains(shape->loops[index], shape->loops[successors[1]]);
}

// A literal has no location, and `if (0)` is as good as a comment.
static Value *open_condition(Flattener *flattener, int index, Value *value)
{
    const Activation *activation = flattener->activation;
    const CodeBlock *code = &activation->shape->blocks.items[index];
    const Function *function = activation->frame->function;
    if (activation->frame->depth || !(function->pattern || function->is_pattern) ||
        code->ending != END_BRANCH || !code->location || !value || !value_is_constant(value, NULL) ||
        may_leave_loop(activation->shape, index))
        return value;
    Value open = {.operation = OP_SYMBOL,
                  .type = BOOL_SCALAR,
                  .name = text_format(flattener->arena, "<arm %d>", index)};
    return value_shared(&flattener->values, open, NULL, 0);
}

static void run_ending(Flattener *flattener, int index)
{
    Activation *activation = flattener->activation;
    const CodeBlock *code = &activation->shape->blocks.items[index];
    Block *block = flattener->block;
    Value *value = code->value == NO_REGISTER ? NULL : activation->registers[code->value];
    if (flattener->graph->takes_every_arm)
        value = open_condition(flattener, index, value);
    int64_t constant = 1;
    if (code->ending == END_TRAP || code->ending == END_THROW) {
        end_block(flattener, code->ending, code->location);
    } else if (code->ending == END_RETURN) {
        end_block(flattener, END_JUMP, code->location);
        add_edge(flattener, index, (int)activation->shape->blocks.count,
                 (Edge){block, 0, flattener->state, value});
    } else if (code->ending == END_JUMP || !value || value_is_constant(value, &constant)) {
        if (code->ending == END_BRANCH && may_leave_loop(activation->shape, index))
            activation->counted[activation->shape->loops[index]->header] = true;
        end_block(flattener, END_JUMP, NULL);
        add_edge(flattener, index, code->successors[!constant], (Edge){block, 0, flattener->state, NULL});
    } else {
        end_block(flattener, END_BRANCH, code->location);
        block->condition = value;
        State state = state_fork(&flattener->state);
        for (int i = 0; i < 2; i++)
            add_edge(flattener, index, code->successors[i], (Edge){block, i, state, NULL});
    }
    flattener->block = NULL;
}

void read_operands(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    for (int i = 0; i < instruction->operand_count; i++) {
        Value *value = flattener->activation->registers[instruction->operands[i]];
        // A jump into the middle of a statement can skip what defines a register.
        operands[i] = value ? value : value_constant(&flattener->values, 0);
    }
}

// The first block, the loop's header or the function's entry, has been started by the caller.
void run_region(Flattener *flattener, const CodeLoop *loop)
{
    Activation *activation = flattener->activation;
    const Function *function = activation->frame->function;
    FOR_EACH (index, loop->members) {
        bool is_inner = activation->shape->loops[*index] != loop;
        if (index != loop->members.items)
            join_edges(flattener, &activation->incoming[*index], false);
        if (flattener->block && is_inner) {
            run_loop(flattener, activation->shape->loops[*index]);
            continue;
        }
        const CodeBlock *code = &activation->shape->blocks.items[*index];
        for (size_t i = 0; flattener->block && i < code->instructions.count; i++) {
            Register result = code->instructions.items[i];
            activation->registers[result] = run_instruction(flattener, &function->instructions.items[result]);
        }
        if (flattener->block)
            run_ending(flattener, *index);
    }
}

static Activation *activate(Flattener *flattener, const Function *function, const Instruction *call)
{
    const Frame *caller = flattener->activation ? flattener->activation->frame : NULL;
    const void *key[] = {caller, call, function};
    void **known = map_slot(flattener->scratch, &flattener->activations, key, sizeof key);
    if (*known)
        return *known;
    FlattenContext *context = flattener->context;
    if (!context->shapes[function->index])
        context->shapes[function->index] = shape_of(context->arena, function);
    Activation *activation = *known = ARENA_NEW(flattener->scratch, Activation);
    Frame frame = {caller, function, call ? call->location : NULL, caller ? caller->depth + 1 : 0};
    activation->frame = arena_copy(flattener->arena, &frame, sizeof frame);
    activation->shape = context->shapes[function->index];
    activation->registers = ARENA_ARRAY(flattener->scratch, Value *, function->instructions.count);
    activation->incoming = ARENA_ARRAY(flattener->scratch, EdgeList, activation->shape->blocks.count + 1);
    activation->counted = ARENA_ARRAY(flattener->scratch, bool, activation->shape->blocks.count);
    void **inlined = map_pair_slot(flattener->scratch, &flattener->inlined, function, NULL);
    if (!*inlined)
        VECTOR_PUSH(flattener->arena, flattener->graph->inlined, function);
    *inlined = activation;
    return activation;
}

Value *run_function(Flattener *flattener, const Function *function, const Instruction *call,
                    Value *const *arguments, size_t count)
{
    Activation *caller = flattener->activation, *callee = activate(flattener, function, call);
    callee->arguments = arguments;
    callee->argument_count = count;
    flattener->activation = callee;
    run_region(flattener, &callee->shape->whole);
    EdgeList *returns = &callee->incoming[callee->shape->blocks.count];
    FOR_EACH (edge, *returns) {
        flattener->state = edge->state;
        memory_release_locals(flattener, callee);
        edge->state = flattener->state;
    }
    Value *result = join_edges(flattener, returns, false);
    if (!caller && flattener->block)
        end_block(flattener, END_RETURN, flattener->block->location);
    flattener->activation = caller;
    return result;
}

// A record arrives as the address of a copy, whose fields are the parameter's.
static Value *incoming_argument(Flattener *flattener, const Parameter *parameter, int64_t index)
{
    Value prototype = {.operation = OP_PARAMETER, .number = index, .variable = parameter->name};
    if (!parameter->is_aggregate) {
        prototype.type = parameter->fields.count ? parameter->fields.items[0].type : POINTER_SCALAR;
        return value_shared(&flattener->values, prototype, NULL, 0);
    }
    Variable *variable = ARENA_NEW(flattener->arena, Variable);
    *variable = (Variable){.name = parameter->name, .size = parameter->size, .outlives_function = true};
    Value address = {.operation = OP_ADDRESS, .type = POINTER_SCALAR};
    address.object = arena_copy(flattener->arena, &(Object){variable, NULL}, sizeof(Object));
    Value *copy = value_fresh(&flattener->values, address, NULL, 0);
    // Arrays too long to be listed among the fields hold unknown values, not undefined ones.
    Value rest = {.operation = OP_SYMBOL, .type = INT_SCALAR, .name = parameter->name};
    flattener->target->overwrite(flattener, copy, 0, value_shared(&flattener->values, rest, NULL, 0));
    FOR_EACH (field, parameter->fields) {
        prototype.type = field->type;
        prototype.offset = field->offset;
        prototype.variable = field->name ? field->name : parameter->name;
        flattener->target->store(flattener, value_offset(&flattener->values, copy, field->offset),
                                 field->type, value_shared(&flattener->values, prototype, NULL, 0));
    }
    return copy;
}

static const Graph *fill_graph(FlattenContext *context, Graph empty)
{
    const Function *function = empty.function;
    Flattener flattener = {.context = context, .arena = context->arena, .scratch = arena_create()};
    flattener.target = empty.on_device ? &device_target : &cpu_target;
    flattener.values = (ValueTable){.arena = flattener.scratch, .scratch = flattener.scratch};
    flattener.graph = arena_copy(flattener.arena, &empty, sizeof empty);
    start_block(&flattener);
    ValueList arguments = {0};
    FOR_EACH (parameter, function->parameters)
        VECTOR_PUSH(flattener.scratch, arguments,
                    incoming_argument(&flattener, parameter, (int64_t)arguments.count));
    run_function(&flattener, function, NULL, arguments.items, arguments.count);
    finish_graph(&flattener);
    arena_destroy(flattener.scratch);
    return flattener.graph;
}

const Graph *flatten(FlattenContext *context, const Function *function, bool on_device)
{
    return fill_graph(context, (Graph){.function = function, .on_device = on_device});
}

const Graph *flatten_every_arm(FlattenContext *context, const Function *function)
{
    return fill_graph(context, (Graph){.function = function, .on_device = true, .takes_every_arm = true});
}
