// Binds calls to the definitions of other modules, by linkage name.
#include "link/link.h"

#include <string.h>

#include "support/map.h"

typedef VECTOR(Function *) LinkedFunctions;
typedef VECTOR(Instruction *) UnboundUses;

typedef struct {
    Instruction *place, before;
} ChangedInstruction;

struct Linker {
    Arena *arena;
    Module *module;
    const ProjectCalls *project_calls;
    Map functions, variables; // by linkage
    Map unbound;              // to UnboundUses, by name
    size_t adopted_count;     // of the module's functions, whose instructions have been gone through
    size_t own_count;
    VECTOR(ChangedInstruction) changes;
};

static bool is_unbound(const Linker *linker, const Instruction *instruction)
{
    const Callee *callee = instruction->callee;
    const ProjectCalls *own = linker->project_calls;
    return callee && callee->linkage && !instruction->function && !callee->is_library &&
           !callee->is_indirect && !string_list_contains(&own->waits, callee->name) &&
           !string_list_contains(&own->barriers, callee->name) &&
           !string_list_contains(&own->pinned_allocators, callee->name);
}

// The module's own copy of an inline function serves the imported code too.
static Function *take_function(Linker *linker, Function *function)
{
    Module *module = linker->module;
    if ((size_t)function->index < module->functions.count &&
        module->functions.items[function->index] == function)
        return function;
    Function *known = function->linkage ? map_get_text(&linker->functions, function->linkage) : NULL;
    if (known)
        return known;
    if (function->linkage)
        map_put_text(linker->arena, &linker->functions, function->linkage, function);
    function->index = (int)module->functions.count;
    function->is_imported = true;
    function->pattern = function->variant_of = function->enclosing = NULL;
    VECTOR_PUSH(linker->arena, module->functions, function);
    return function;
}

static void adopt_instruction(Linker *linker, Instruction *instruction)
{
    if (instruction->function)
        instruction->function = take_function(linker, instruction->function);
    const char *linkage = instruction->variable ? instruction->variable->linkage : NULL;
    if (linkage) {
        void **known = map_slot(linker->arena, &linker->variables, linkage, strlen(linkage));
        instruction->variable = *known = *known ? *known : (void *)instruction->variable;
    }
    if (is_unbound(linker, instruction)) {
        const char *name = instruction->callee->name;
        UnboundUses **uses = (UnboundUses **)map_slot(linker->arena, &linker->unbound, name, strlen(name));
        if (!*uses)
            *uses = ARENA_NEW(linker->arena, UnboundUses);
        VECTOR_PUSH(linker->arena, **uses, instruction);
    }
}

static void adopt_new_functions(Linker *linker)
{
    for (; linker->adopted_count < linker->module->functions.count; linker->adopted_count++) {
        Function *function = linker->module->functions.items[linker->adopted_count];
        FOR_EACH (instruction, function->instructions)
            if (function->is_imported || !instruction->function)
                adopt_instruction(linker, instruction);
    }
}

Linker *linker_create(Arena *arena, Module *module, const ProjectCalls *project_calls)
{
    Linker *linker = ARENA_NEW(arena, Linker);
    *linker = (Linker){.arena = arena,
                       .module = module,
                       .project_calls = project_calls,
                       .own_count = module->functions.count};
    FOR_EACH (function, module->functions)
        if ((*function)->linkage)
            map_put_text(arena, &linker->functions, (*function)->linkage, *function);
    adopt_new_functions(linker);
    return linker;
}

void linker_undo(Linker *linker)
{
    FOR_EACH (change, linker->changes)
        *change->place = change->before;
    linker->module->functions.count = linker->own_count;
}

static void bind(Linker *linker, Instruction *instruction, Function *function)
{
    VECTOR_PUSH(linker->arena, linker->changes, (ChangedInstruction){instruction, *instruction});
    instruction->function = function;
    if (instruction->opcode == CODE_CALL)
        return;
    instruction->operation = OP_FUNCTION;
    instruction->name = NULL;
    instruction->callee = NULL;
}

// Where a header is missing, two files may guess different types for one parameter.
static Function *definition_for(const Instruction *use, LinkedFunctions namesakes)
{
    Function *fitting = NULL;
    size_t fitting_count = 0;
    FOR_EACH (function, namesakes) {
        if (text_equal((*function)->linkage, use->callee->linkage))
            return *function;
        if (use->opcode != CODE_CALL || (*function)->parameters.count == (size_t)use->operand_count) {
            fitting = *function;
            fitting_count++;
        }
    }
    return fitting_count == 1 ? fitting : NULL;
}

void linker_import(Linker *linker, const char *name, Module *other)
{
    LinkedFunctions namesakes = {0};
    FOR_EACH (function, other->functions)
        if ((*function)->linkage && text_equal((*function)->name, name))
            VECTOR_PUSH(linker->arena, namesakes, *function);
    const UnboundUses *uses = map_get_text(&linker->unbound, name);
    for (size_t i = 0; uses && i < uses->count; i++) {
        Instruction *use = uses->items[i];
        Function *definition = use->function ? NULL : definition_for(use, namesakes);
        if (definition)
            bind(linker, use, take_function(linker, definition));
        adopt_new_functions(linker);
    }
}

static bool overlaps(const Instruction *instruction)
{
    const char *name = instruction->callee && !instruction->function ? instruction->callee->name : NULL;
    const char *last = name ? strrchr(name, ':') : NULL;
    name = last ? last + 1 : name;
    return name && (instruction->callee->starts_copy || (traits_of_name(name, strlen(name)) & DOES_OVERLAP));
}

static void spread(Arena *arena, bool *marks, const LinkedFunctions *edges, const Module *module)
{
    LinkedFunctions work = {0};
    FOR_EACH (function, module->functions)
        if (marks[(*function)->index])
            VECTOR_PUSH(arena, work, *function);
    while (work.count) {
        LinkedFunctions next = edges[work.items[--work.count]->index];
        FOR_EACH (function, next) {
            if (!marks[(*function)->index])
                VECTOR_PUSH(arena, work, *function);
            marks[(*function)->index] = true;
        }
    }
}

// The functions that start a copy or order streams, their callers, and all that any of these call.
static bool *find_overlapping(Arena *arena, const Module *module)
{
    size_t count = module->functions.count;
    bool *marks = ARENA_ARRAY(arena, bool, count);
    LinkedFunctions *callers = ARENA_ARRAY(arena, LinkedFunctions, count);
    LinkedFunctions *callees = ARENA_ARRAY(arena, LinkedFunctions, count);
    FOR_EACH (function, module->functions)
        for (size_t i = 0; (*function)->runs_on_host && i < (*function)->instructions.count; i++) {
            const Instruction *instruction = &(*function)->instructions.items[i];
            marks[(*function)->index] |= overlaps(instruction);
            if (instruction->function) {
                VECTOR_PUSH(arena, callers[instruction->function->index], *function);
                VECTOR_PUSH(arena, callees[(*function)->index], instruction->function);
            }
        }
    spread(arena, marks, callers, module);
    spread(arena, marks, callees, module);
    return marks;
}

WantedFunctions linker_wanted(Linker *linker)
{
    WantedFunctions wanted = {0};
    if (!linker->unbound.count)
        return wanted;
    Arena *scratch = arena_create();
    const bool *may_overlap = find_overlapping(scratch, linker->module);
    Map seen = {0};
    FOR_EACH (function, linker->module->functions)
        FOR_EACH (instruction, (*function)->instructions) {
            if (!is_unbound(linker, instruction))
                continue;
            WantedFunction one = {instruction->callee->name,
                                  instruction->opcode != CODE_CALL || !(*function)->runs_on_host,
                                  may_overlap[(*function)->index]};
            const char *key = text_format(scratch, "%d%d%s", one.is_on_device, one.may_overlap, one.name);
            if (!map_get_text(&seen, key))
                VECTOR_PUSH(linker->arena, wanted, one);
            map_put_text(scratch, &seen, key, linker);
        }
    arena_destroy(scratch);
    return wanted;
}
