// Finding reads that a programmatic dependent launch lets overtake the kernel before it in the stream.
#include "analysis/kernel/launch_analysis.h"
#include "cuda/host_calls.h"
#include "support/text.h"

enum { DEEPEST_CHOICE = 8, MOST_READS_TRIED = 16 };

// What the kernel before may write: a buffer as the host names it, or a variable.
typedef struct {
    const void *identity;
    int64_t offset;
    const Effect *launch, *write;
} EarlierWrite;
typedef VECTOR(EarlierWrite) EarlierWriteList;

// The attribute is read as a choice among the entries of an array. One whose id is unknown does not count.
static bool may_be_set(const Value *attribute, int depth)
{
    int64_t number = 0;
    if (value_is_constant(attribute, &number))
        return number != 0;
    if (attribute->operation == OP_SELECT)
        return depth < DEEPEST_CHOICE && may_be_set(attribute->operands[2], depth + 1);
    if (attribute->operation != OP_PHI)
        return attribute->operation != OP_UNDEFINED && !text_equal(attribute->name, UNREAD_ATTRIBUTE);
    for (int i = 0; depth < DEEPEST_CHOICE && i < attribute->operand_count; i++)
        if (may_be_set(attribute->operands[i], depth + 1))
            return true;
    return false;
}

// Whatever else joins a stream, or waits for one, may well stand between two kernels.
static bool may_separate(const Effect *effect)
{
    const Callee *callee = effect->kind == EFFECT_CALL ? effect->instruction->callee : NULL;
    const HostCall *row = callee && callee->uses_cuda ? host_call_named(callee->name) : NULL;
    return effect->kind == EFFECT_LAUNCH ||
           (row && row->action != ACTION_NONE && row->action != ACTION_LAST_ERROR &&
            row->action != ACTION_REVEAL && row->action != ACTION_ALLOCATE &&
            row->action != ACTION_OFFER_STREAM && row->action != ACTION_PASS_STREAM);
}

static const void *identity_of(const Launch *launch, const MemoryObject *object, int64_t *offset)
{
    const Variable *variable = value_variable(object->base);
    *offset = 0;
    if (object->space != SPACE_GLOBAL || variable)
        return object->space == SPACE_GLOBAL ? variable : NULL;
    return object->base->operation == OP_PARAMETER ? launch_buffer(launch, object->base, offset) : NULL;
}

// Returns false if the kernel is not known.
static bool add_writes(LaunchAnalysis *analysis, const Effect *earlier, EarlierWriteList *writes)
{
    const Function *kernel = earlier->operands[LAUNCH_KERNEL]->function;
    if (!kernel)
        return false;
    Launch launch = {.graph = unit_graph_of_kernel(analysis->unit, kernel),
                     .host = analysis->launch->host,
                     .effect = earlier};
    const AccessTable *table = accesses_of(analysis->scratch, launch.graph, &launch);
    FOR_EACH (object, table->objects) {
        EarlierWrite write = {.launch = earlier};
        write.identity = identity_of(&launch, *object, &write.offset);
        FOR_EACH (access, (*object)->accesses)
            write.write = !write.write && (*access)->writes ? (*access)->effect : write.write;
        if (write.identity && write.write)
            VECTOR_PUSH(analysis->scratch, *writes, write);
    }
    return true;
}

// Returns whether something out of sight may run before the launch, too.
static bool find_earlier_writes(LaunchAnalysis *analysis, EarlierWriteList *writes)
{
    const Launch *launch = analysis->launch;
    Ordering *ordering = ordering_create(analysis->scratch, launch->host);
    bool is_open = !text_equal(launch->host->function->name, "main") &&
                   ordering_reaches(ordering, NULL, launch->effect, may_separate);
    FOR_EACH (block, launch->host->blocks)
        FOR_EACH (earlier, (*block)->effects)
            if ((*earlier)->kind == EFFECT_LAUNCH &&
                (*earlier)->operands[LAUNCH_STREAM] == launch->effect->operands[LAUNCH_STREAM] &&
                ordering_reaches(ordering, *earlier, launch->effect, may_separate))
                is_open |= !add_writes(analysis, *earlier, writes);
    return is_open;
}

// A procedure whose body is out of sight may hold the wait.
static bool may_wait(const Effect *effect)
{
    return effect->kind == EFFECT_CALL
               ? may_order_cluster(effect)
               : effect->kind == EFFECT_SYNC && effect->instruction->sync.kind == SYNC_DEPENDENCY_WAIT;
}

// One thread may wait for its block, and pass the news on through a barrier.
static bool is_told(LaunchAnalysis *analysis, const Effect *wait, const Effect *read)
{
    Ordering *ordering = analysis_ordering(analysis);
    FOR_EACH (each, analysis->kernel->syncs) {
        const Effect *barrier = *each;
        bool precedes_wait = barrier->id < wait->id && ordering_reaches(ordering, barrier, wait, NULL);
        if (barrier->id < read->id && barrier->instruction->sync.orders_memory &&
            barrier->instruction->sync.waits && !precedes_wait &&
            ordering_reaches(ordering, barrier, read, NULL))
            return true;
    }
    return false;
}

// Holds when the attribute is set, and a thread comes to the read past none of the waits.
static const Term *reads_unprotected(LaunchAnalysis *analysis, EffectList waits, const Effect *read)
{
    Encoder *encoder = analysis_encoder(analysis, false);
    Terms *terms = encoder->terms;
    const Moment *moment = analysis_moment(encoder, THREAD_FIRST, read);
    const Term *goal = term_as_condition(
        terms, encode_host_value(encoder, analysis->launch->effect->operands[LAUNCH_IS_DEPENDENT]));
    FOR_EACH (wait, waits) {
        if (is_told(analysis, *wait, read) || ((*wait)->id < read->id && (*wait)->block->loop))
            return term_boolean(terms, false);
        if ((*wait)->id < read->id)
            goal = term_and(terms, goal, term_not(terms, encode_reach(encoder, moment, (*wait)->block)));
    }
    // A wait further on in a loop covers the later trips.
    for (const Moment *trip = moment; trip->loop; trip = trip->outer)
        goal = term_and(terms, goal, term_equals(terms, trip->trip, 0));
    return term_and(terms, goal, encode_reach(encoder, moment, read->block));
}

static bool examine_buffer(LaunchAnalysis *analysis, const MemoryObject *buffer, EffectList waits,
                           EarlyRead early)
{
    int tried = 0;
    FOR_EACH (access, buffer->accesses) {
        const Effect *read = (*access)->effect;
        if (!(*access)->reads || !ordering_reaches(analysis_ordering(analysis), NULL, read, may_wait) ||
            tried++ >= MOST_READS_TRIED)
            continue;
        int *shown = analysis_effect_mark(analysis, "early", read);
        if (*shown)
            return true;
        const Term *goal = reads_unprotected(analysis, waits, read);
        Encoder *encoder = analysis_encoder(analysis, false);
        Found found = analysis_solve(analysis, encoder, goal, waits.count ? waits.items[0] : read);
        if (found.answer != ANSWER_YES)
            continue;
        *shown = 1;
        early.read = read;
        early.buffer = buffer->name;
        early.witness = witness_read(analysis->arena, encoder, goal, &found, NULL);
        VECTOR_PUSH(analysis->arena, analysis->facts->early_reads, early);
        return true;
    }
    return false;
}

void find_early_reads(LaunchAnalysis *analysis)
{
    const Launch *launch = analysis->launch;
    EffectList waits = {0};
    FOR_EACH (block, launch->graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if (may_wait(*effect))
                VECTOR_PUSH(analysis->scratch, waits, *effect);
    if (!launch->effect || !may_be_set(launch->effect->operands[LAUNCH_IS_DEPENDENT], 0))
        return;
    EarlierWriteList writes = {0};
    bool is_open = find_earlier_writes(analysis, &writes), is_found = false;
    const AccessTable *table = analysis_accesses(analysis);
    FOR_EACH (object, table->objects) {
        int64_t offset = 0;
        const void *identity = identity_of(launch, *object, &offset);
        FOR_EACH (write, writes)
            if (write->identity == identity && write->offset == offset) {
                EarlyRead early = {.wait = waits.count ? waits.items[0] : NULL,
                                   .earlier_launch = write->launch,
                                   .write = write->write};
                is_found |= examine_buffer(analysis, *object, waits, early);
                break;
            }
    }
    // With no wait at all, whichever input the earlier kernel writes is read too early.
    FOR_EACH (object, table->objects)
        if (is_open && !is_found && !waits.count && (*object)->space == SPACE_GLOBAL &&
            !value_variable((*object)->base))
            is_found = examine_buffer(analysis, *object, waits, (EarlyRead){0});
}
