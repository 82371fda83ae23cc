// What calls return and write, as forms. Calls into CUDA are taken to succeed.
#include "analysis/host/evaluation.h"
#include "support/text.h"

const LinearForm *creation_form(FormContext context, const Effect *effect, int argument, const Value *value)
{
    HostGraph *host = context.evaluator->host;
    Atom atom = {.operation = OP_OUTPUT, .traits = TRAIT_POINTER, .identity = effect, .value = value};
    // An array filled in a loop is known by its elements' addresses, so that other loops can find them.
    if (form_offset(&host->forms, static_form(host, effect->operands[argument]))->count > 0) {
        Atom element = {.operation = OP_LOAD, .traits = TRAIT_POINTER, .value = value};
        element.operands[0] = form_of(context, effect->operands[argument]);
        return form_of_atom(&host->forms, element);
    }
    atom.instance = instance_in(context.history, effect->block->loop);
    return form_of_atom(&host->forms, atom);
}

const LinearForm *output_form(FormContext context, const Value *value)
{
    const Effect *effect = value->effect;
    if (value->type.size == POINTER_SCALAR.size && value->offset == 0 &&
        created_argument(context.evaluator->host, effect) == value->number)
        return creation_form(context, effect, (int)value->number, value);
    if (value->type.kind != SCALAR_POINTER)
        return unknown_form(context, value, TRAIT_DOUBTFUL);
    // A call that is given a structure is taken to leave the pointers and handles in it alone.
    const LinearForm *address = form_of(context, effect->operands[value->number]);
    if (effect->kind == EFFECT_CALL && effect->instruction->callee->passing[value->number].pointee.kind)
        return unknown_form(context, value, TRAIT_DOUBTFUL);
    return load_form(context, value, form_plus(forms_of(context), address, value->offset));
}

static bool is_getter(const Effect *effect, Scalar type)
{
    const Callee *callee = effect->instruction->callee;
    if (effect->operand_count == 1)
        return callee->is_method && !callee->passing[0].is_written;
    return effect->operand_count == 0 && type.kind == SCALAR_BOOL && !effect->block->loop;
}

const LinearForm *result_form(FormContext context, const Value *value)
{
    HostGraph *host = context.evaluator->host;
    const Effect *effect = value->effect;
    if (effect->kind != EFFECT_CALL)
        return effect->kind == EFFECT_LAUNCH ? form_constant(&host->forms, 0)
                                             : unknown_form(context, value, 0);
    const Callee *callee = effect->instruction->callee;
    const HostCall *call = host->calls[effect->id];
    if (call && host_call_returns_status(callee->name) && value->type.kind == SCALAR_INTEGER) {
        // Running out of memory and a bad launch are the failures that programs recover from.
        if (call->action == ACTION_ALLOCATE || host->checks_launch[effect->id])
            return unknown_form(context, value, TRAIT_STATUS);
        return call->action == ACTION_QUERY ? unknown_form(context, value, 0)
                                            : form_constant(&host->forms, 0);
    }
    if (value->type.kind == SCALAR_INTEGER && effect->operand_count > 0 &&
        host_call_returns_status(callee->name) && (callee->is_library || !host_call_is_runtime(callee->name)))
        return form_constant(&host->forms, 0);
    if (!call && *callee->name && is_getter(effect, value->type)) {
        Atom atom = atom_for(value);
        atom.traits |= callee->is_library ? TRAIT_DOUBTFUL : 0;
        atom.identity = interned_name(host, callee->name);
        atom.operands[0] = effect->operand_count ? form_of(context, effect->operands[0]) : NULL;
        atom.instance = value->type.kind == SCALAR_POINTER ? 0 : instance_in(context.history, value->loop);
        return form_of_atom(&host->forms, atom);
    }
    return unknown_form(context, value, !call && callee->is_method ? TRAIT_DOUBTFUL : 0);
}
