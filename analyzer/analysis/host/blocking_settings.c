// Two settings in which a wait is a fault without any other stream: a loop that reads an array back, and code
// that has found itself to be under capture.
#include "analysis/host/host_facts.h"
#include "analysis/host/paths.h"
#include "support/text.h"

enum { LARGEST_ELEMENT = 16 };

static const DeviceAccess *element_read(HostGraph *host, const Step *step)
{
    if (step->device_accesses.count != 1 || !step->is_promised || step->is_wait_presumed ||
        step->direction == HOST_TO_DEVICE)
        return NULL;
    const DeviceAccess *access = &step->device_accesses.items[0];
    const LinearForm *size = evaluate_span(&(Evaluator){.host = host}, NULL, &access->range).size;
    bool is_scalar =
        step->action == ACTION_TENSOR || step->action == ACTION_WORK || step->action == ACTION_COPY;
    return is_scalar && access->range.kind == USE_READ && size->count == 0 &&
                   size->constant <= LARGEST_ELEMENT && !(step->action == ACTION_TENSOR && makes_tensor(step))
               ? access
               : NULL;
}

// A loop that launches work as well may be reading what each trip produces.
static bool queues_other_work(const HostGraph *host, int first_effect, int last_effect, const Value *array)
{
    for (size_t i = steps_after(&host->work, first_effect - 1);
         i < host->work.count && host->work.items[i]->effect->id <= last_effect; i++) {
        const Step *work = host->work.items[i];
        for (int j = 0; work->waits == WAITS_FOR_NOTHING && j < work->effect->operand_count; j++)
            if (family_of(host, work->effect->operands[j]) == family_of(host, array))
                return true;
    }
    return false;
}

static bool has_other_work(const HostGraph *host)
{
    FOR_EACH (step, host->work)
        if ((*step)->action != ACTION_TENSOR && (*step)->action != ACTION_TENSOR_MOVE)
            return true;
    return false;
}

bool reads_elements(HostGraph *host, const Step *step)
{
    const DeviceAccess *access = element_read(host, step);
    if (!access)
        return false;
    const Value *address = access->range.address;
    // Outside CUDA's own files, a tensor that nothing in sight put on the GPU is as likely to be on the CPU.
    const char *path = step->effect->location.path ? step->effect->location.path : "";
    bool is_cuda = text_ends_with(path, ".cu") || text_ends_with(path, ".cuh") || has_other_work(host);
    if (!family_of(host, address) ||
        (step->action == ACTION_TENSOR && (family_of(host, address)->may_be_on_cpu || !is_cuda)))
        return false;
    const Atom *root = form_root(static_form(host, address));
    const Loop *loop = step->effect->block->loop;
    if (!loop || !root || form_atom(static_form(host, address)) || !host->depends_on_path[address->id] ||
        (root->value && root->value->number >= 0 && host->depends_on_path[root->value->id]))
        return false;
    size_t after = (size_t)loop->latch->id + 1;
    int end = after < host->graph->blocks.count ? host->flows[after].first_effect : host->graph->effect_count;
    return address->loop == loop &&
           !queues_other_work(host, host->flows[loop->header->id].first_effect, end - 1, address);
}

const Step *capture_known_at(HostGraph *host, const Step *step)
{
    size_t index = steps_after(&host->capture_queries, step->effect->id);
    if (index == 0 || !host->flows[step->effect->block->id].guard)
        return NULL;
    const Step *query = host->capture_queries.items[index - 1];
    const Value *status = created_value(host, query->effect);
    Walk walk = {.evaluator = {.host = host, .arena = arena_create()}};
    Path path;
    bool is_active =
        status && path_start(&walk, step, ANY_TRIP, 0, &path) &&
        form_is_true(&host->forms, path.known, evaluate(&walk.evaluator, path.history, status)) == TRUTH_YES;
    arena_destroy(walk.evaluator.arena);
    return is_active ? query : NULL;
}
