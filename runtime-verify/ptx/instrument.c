// Rewrites a PTX module: copies its text, adds the records and the slow paths, and has emit.c write each
// probe.
#include "runtime-verify/ptx/instrument.h"

#include <string.h>
#include <xxhash.h>

#include "runtime-verify/ptx/emit.h"
#include "runtime-verify/ptx/records.h"

typedef struct {
    Emitter emitter;
    const PtxModule *module;
    size_t copied;    // bytes of the module's text
    size_t next_site; // the first not yet written
} Rewriter;

static void copy_until(Rewriter *rewriter, size_t end)
{
    text_append_bytes(&rewriter->emitter.text, rewriter->module->text + rewriter->copied,
                      end - rewriter->copied);
    rewriter->copied = end;
}

// The slow paths lose their linkage, so that each of a program's modules can have its own.
static void write_slow_paths(Text *text, const char *probes)
{
    const char *header = strstr(probes, ".address_size");
    probes = header ? strchrnul(header, '\n') : probes;
    for (const char *linkage; (linkage = strstr(probes, ".visible ")); probes = linkage + strlen(".visible "))
        text_append_bytes(text, probes, (size_t)(linkage - probes));
    text_append_bytes(text, probes, strlen(probes));
}

static void write_variables(Emitter *emitter)
{
    Text *text = &emitter->text;
    text_append(text, "\n.visible .global .align 8 .b8 " RECORDS_SYMBOL "%s[%zu];\n", emitter->id,
                records_size(emitter->sites.count));
    if (sites_have(&emitter->sites, SITE_READ) || sites_have(&emitter->sites, SITE_WRITE))
        text_append(text, ".global .align 8 .b8 tpv_accesses_%s[%zu];\n", emitter->id,
                    ACCESS_SLOTS * sizeof(AccessSlot));
    if (sites_have(&emitter->sites, SITE_NAMED_BARRIER))
        text_append(text, ".shared .align 4 .u32 " NAMED_BARRIERS_SYMBOL "%s[%d];\n", emitter->id,
                    NAMED_BARRIERS);
    Record table = record_writer(text->arena);
    sites_record(&table, &emitter->sites);
    text_append(text, ".visible .global .b8 " SITES_SYMBOL "%s[%zu] = {", emitter->id, table.written.length);
    for (size_t i = 0; i < table.written.length; i++)
        text_append(text, "%s%u", i ? "," : "", (unsigned char)table.written.bytes[i]);
    text_append(text, "};\n");
}

// Threads in different functions can meet in one probe, and must then agree on how sites are numbered. So a
// kernel gets a range of its own, which makes the slow path quicker, only if no callee has a barrier.
static void prepare_function(Emitter *emitter, const PtxFunction *function)
{
    bool is_shared = false;
    FOR_EACH (site, emitter->sites)
        is_shared |= site->kind == SITE_BARRIER && !site->function->is_kernel;
    size_t first = emitter->sites.count, last = 0;
    emitter->meets_warps = emitter->has_votes = emitter->is_traced = emitter->has_named_barriers = false;
    for (size_t i = 0; i < emitter->sites.count; i++) {
        const ProbeSite *site = &emitter->sites.items[i];
        emitter->is_traced |= site->kind == SITE_TRACED && site->function == function;
        emitter->has_named_barriers |=
            site->kind == SITE_NAMED_BARRIER && (site->function == function || !site->function->is_kernel);
        if (site->kind == SITE_WARP)
            emitter->meets_warps |=
                site->function == function || !site->function->is_kernel || !function->is_kernel;
        if (site->kind == SITE_BARRIER && (is_shared || site->function == function)) {
            first = i < first ? i : first;
            last = i;
            emitter->has_votes |= ptx_opcode_has(site->statement->opcode, "red");
        }
    }
    emitter->first_site = first;
    for (emitter->bits = 0; last > first && (last - first) >> emitter->bits;)
        emitter->bits++;
}

static void write_function(Rewriter *rewriter, const PtxFunction *function)
{
    Emitter *emitter = &rewriter->emitter;
    const ProbeSiteList *sites = &emitter->sites;
    bool has_sites =
        rewriter->next_site < sites->count && sites->items[rewriter->next_site].function == function;
    prepare_function(emitter, function);
    if (!has_sites && !(function->is_kernel && (emitter->counts_blocks || emitter->has_named_barriers)))
        return;
    emitter->predictor = predictor_create(emitter->text.arena, function, sites);
    emitter->first_own_site = rewriter->next_site;
    copy_until(rewriter, function->body);
    emit_prologue(emitter, function);
    FOR_EACH (statement, function->statements) {
        size_t first = rewriter->next_site;
        while (rewriter->next_site < sites->count && sites->items[rewriter->next_site].statement == statement)
            rewriter->next_site++;
        if (rewriter->next_site > first) {
            copy_until(rewriter, statement->start);
            emit_probes(emitter, &sites->items[first], rewriter->next_site - first);
            rewriter->copied = statement->end;
        } else if (ptx_opcode_is(statement->opcode, "ret") || ptx_opcode_is(statement->opcode, "exit")) {
            // Nothing may come between the stores of a result and the return.
            const PtxInstruction *before = statement;
            while (!statement->guard && before > function->statements.items &&
                   ptx_opcode_is(before[-1].opcode, "st.param") && before[-1].start >= rewriter->copied)
                before--;
            copy_until(rewriter, before->start);
            emit_before_return(emitter, statement);
        } else if (ptx_opcode_is(statement->opcode, "call")) {
            // Nor between a call and the loads of its result.
            const PtxInstruction *after = statement + 1, *end = &VECTOR_LAST(function->statements) + 1;
            while (after < end && ptx_opcode_is(after->opcode, "ld.param"))
                after++;
            copy_until(rewriter, after[-1].end);
            emit_after_call(emitter);
        }
    }
}

Instrumented ptx_instrument(Arena *arena, const PtxModule *module, const ProbePlan *plan, const char *probes)
{
    Rewriter rewriter = {.emitter = {.text = {.arena = arena}}, .module = module};
    Emitter *emitter = &rewriter.emitter;
    emitter->id = text_format(arena, "%0*llx", MODULE_ID_LENGTH,
                              (unsigned long long)XXH3_64bits(module->text, module->size));
    emitter->sites = sites_find(arena, module, plan);
    emitter->counts_blocks = sites_have(&emitter->sites, SITE_SPIN);
    emitter->witness_block = plan->witness_block;
    emitter->holds_other_blocks = plan->holds_other_blocks;
    copy_until(&rewriter, module->header_end);
    write_variables(emitter);
    write_slow_paths(&emitter->text, probes);
    FOR_EACH (function, module->functions) {
        if (plan_keeps(plan, function)) {
            write_function(&rewriter, function);
        } else {
            copy_until(&rewriter, function->start);
            rewriter.copied = function->end;
        }
    }
    copy_until(&rewriter, module->size);
    return (Instrumented){text_string(&emitter->text), emitter->id, emitter->sites};
}
