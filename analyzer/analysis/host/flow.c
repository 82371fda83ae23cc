// The control flow of a host function without the branches that only a failure takes, and the chains along
// which a path can pass over everything that does not concern it.
#include "analysis/host/evaluate.h"
#include "support/text.h"

static bool is_back_edge(const Block *from, const Block *to)
{
    return to->id <= from->id;
}

static bool is_header(const Block *block)
{
    return block->loop && block->loop->header == block;
}

bool ends_program(const HostGraph *host, const Block *block)
{
    bool is_main = text_equal(host->graph->function->name, "main");
    if (block->ending != END_TRAP)
        return is_main && block->ending == END_RETURN;
    const Effect *last = block->effects.count > 0 ? VECTOR_LAST(block->effects) : NULL;
    if (!last || last->kind != EFFECT_CALL || !text_equal(last->instruction->callee->name, "exit") ||
        last->operand_count != 1)
        return false;
    // `exit(passed ? 0 : 1)` is an ordinary end, and `exit(status)` after a failed call is not.
    int64_t status = 0;
    return value_is_constant(last->operands[0], &status) ? status == 0
                                                         : last->operands[0]->operation != OP_RESULT;
}

static bool releases_memory(const HostGraph *host, const Block *block)
{
    FOR_EACH (effect, block->effects) {
        const HostCall *call = host->calls[(*effect)->id];
        if ((*effect)->kind == EFFECT_END_OF_LIFE || (call && call->action == ACTION_FREE))
            return true;
    }
    return false;
}

// By block id: every path from there fails.
static bool *find_doomed(HostGraph *host)
{
    const BlockList *blocks = &host->graph->blocks;
    bool *doomed = ARENA_ARRAY(host->arena, bool, blocks->count);
    for (size_t i = blocks->count; i-- > 0;) {
        const Block *block = blocks->items[i];
        // A function that throws is unwound, which can end a buffer as a return would.
        doomed[i] = block->ending != END_RETURN && !ends_program(host, block) &&
                    !(block->ending == END_THROW && releases_memory(host, block));
        for (int side = 0; side < block->successor_count; side++)
            doomed[i] &= !is_back_edge(block, block->successors[side]) && doomed[block->successors[side]->id];
    }
    return doomed;
}

// A handler is kept for the sake of the copies that start in it. No path from outside enters it.
static bool starts_copy(const HostGraph *host, const Block *handler)
{
    for (size_t id = (size_t)handler->id;
         id < host->graph->blocks.count && block_dominates(handler, host->graph->blocks.items[id]); id++)
        FOR_EACH (effect, host->graph->blocks.items[id]->effects)
            if ((*effect)->kind == EFFECT_CALL && (*effect)->instruction->callee->starts_copy)
                return true;
    return false;
}

static void choose_edges(HostGraph *host, Flow *flow, const bool *doomed)
{
    const Block *block = flow->block;
    flow->takes[0] = block->successor_count > 0;
    flow->takes[1] = block->successor_count > 1;
    if (block->successor_count < 2)
        return;
    const LinearForm *condition = static_form(host, block->condition);
    bool fails[] = {doomed[block->successors[0]->id], doomed[block->successors[1]->id]};
    for (int side = 0; side < 2; side++)
        flow->takes[side] =
            condition->count == 0 ? (condition->constant != 0) == (side == 0) : !fails[side] || fails[!side];
    flow->takes[1] |= is_exception_test(block->condition) && starts_copy(host, block->successors[1]);
}

static const Flow *common_dominator(const Flow *left, const Flow *right)
{
    while (left != right)
        if (left > right)
            left = left->dominator;
        else
            right = right->dominator;
    return left;
}

static bool is_telling_test(HostGraph *host, const Block *block)
{
    if (block->successor_count < 2)
        return false;
    const LinearForm *condition = static_form(host, block->condition);
    return condition->count > 0 && !(form_traits(condition) & TRAIT_STATUS);
}

// One test leads here, or one of several, as after `a || b`.
static bool is_guarded(HostGraph *host, const Flow *flow)
{
    if (flow->predecessor_count == 1)
        return is_telling_test(host, flow->dominator->block);
    FOR_EACH (predecessor, flow->block->predecessors)
        if (!host->flows[(*predecessor)->id].is_live || !is_telling_test(host, *predecessor))
            return false;
    return true;
}

static void find_dominators(HostGraph *host)
{
    const bool *doomed = find_doomed(host);
    host->flows[0].is_live = true;
    for (size_t i = 0; i < host->graph->blocks.count; i++) {
        Flow *flow = &host->flows[i];
        if (!flow->is_live)
            continue;
        if (flow->dominator)
            flow->guard = is_guarded(host, flow) ? flow : flow->dominator->guard;
        host->has_alternatives |= flow->guard == flow && flow->predecessor_count > 1;
        note_cells(host, flow->block);
        choose_edges(host, flow, doomed);
        for (int side = 0; side < flow->block->successor_count; side++) {
            Flow *successor = &host->flows[flow->block->successors[side]->id];
            if (!flow->takes[side] || successor <= flow)
                continue;
            successor->dominator = successor->is_live ? common_dominator(successor->dominator, flow) : flow;
            successor->is_live = true;
            successor->predecessor_count++;
        }
    }
}

// Post-dominators are block ids, and the number of blocks stands for none.
typedef struct {
    const HostGraph *host;
    int *meeting;    // by block id
    int *loop_exits; // by header's block id: where the ways out of the loop meet; 0 before the first
} Meetings;

static int meet(const Meetings *meetings, int left, int right)
{
    while (left != right)
        if (left < right)
            left = meetings->meeting[left];
        else
            right = meetings->meeting[right];
    return left;
}

// A path that enters a loop counts as going straight to where it comes out.
static int edge_target(const Meetings *meetings, const Block *from, const Block *to)
{
    int none = (int)meetings->host->graph->blocks.count;
    if (is_back_edge(from, to))
        return none;
    if (!is_header(to))
        return to->id;
    return meetings->loop_exits[to->id] ? meetings->loop_exits[to->id] : none;
}

static void find_meeting(Meetings *meetings, const Flow *flow)
{
    const Block *block = flow->block;
    int meeting = 0;
    for (int side = 0; side < block->successor_count; side++) {
        if (!flow->takes[side])
            continue;
        const Block *successor = block->successors[side];
        int target = edge_target(meetings, block, successor);
        meeting = meeting ? meet(meetings, meeting, target) : target;
        for (const Loop *loop = block->loop; loop && !loop_contains(loop, successor->loop);
             loop = loop->parent) {
            int *exits = &meetings->loop_exits[loop->header->id];
            *exits = *exits ? meet(meetings, *exits, target) : target;
        }
    }
    meetings->meeting[block->id] = meeting ? meeting : (int)meetings->host->graph->blocks.count;
}

bool flow_dominates(const Flow *first, const Flow *second)
{
    while (second && second > first)
        second = second->dominator;
    return second == first;
}

static void link_chain(Flow *flow, const Flow *next)
{
    flow->next = next;
    flow->chain_length = next->chain_length + 1;
    const Flow *far = next->far;
    bool merges = far && far->far &&
                  next->chain_length - far->chain_length == far->chain_length - far->far->chain_length;
    flow->far = merges ? far->far : next;
}

void find_flow(HostGraph *host)
{
    size_t count = host->graph->blocks.count;
    host->flows = ARENA_ARRAY(host->arena, Flow, count);
    int first_effect = host->graph->effect_count;
    for (size_t i = count; i-- > 0;) {
        const Block *block = host->graph->blocks.items[i];
        first_effect = block->effects.count > 0 ? block->effects.items[0]->id : first_effect;
        host->flows[i] = (Flow){.block = block, .first_effect = first_effect};
    }
    find_mutable_loads(host);
    find_dominators(host);
    Meetings meetings = {host, ARENA_ARRAY(host->arena, int, count), ARENA_ARRAY(host->arena, int, count)};
    for (size_t i = count; i-- > 0;) {
        Flow *flow = &host->flows[i];
        if (!flow->is_live)
            continue;
        find_meeting(&meetings, flow);
        const Flow *next = (size_t)meetings.meeting[i] < count ? &host->flows[meetings.meeting[i]] : NULL;
        if (next && next->block->loop == flow->block->loop && flow_dominates(flow, next))
            link_chain(flow, next);
    }
}

void find_flow_waits(HostGraph *host)
{
    FOR_EACH (step, host->ordering) {
        if (!(*step)->is_promised && (*step)->action != ACTION_QUERY && (*step)->action != ACTION_ORDER &&
            (*step)->action != ACTION_RECORD)
            continue;
        const Flow *flow = &host->flows[(*step)->effect->block->id];
        for (; flow && !flow->wait; flow = flow->dominator)
            host->flows[flow->block->id].wait = *step;
    }
}

const Flow *flow_skip(const Flow *from, int limit)
{
    while (from->next && from->next->first_effect <= limit)
        from = from->far->first_effect <= limit ? from->far : from->next;
    return from;
}
