// `tpcheck explain CALL` and the reference page on blocking calls, both written from the table of host calls.
#include "cli/explain_call.h"

#include <ctype.h>
#include <string.h>

#include "cuda/host_calls.h"
#include "rules/rules.h"
#include "support/text.h"

enum { SUGGESTION_COUNT = 3, LONGEST_NAME = 200 };

static const char *const blocking_words[] = {"no", "sometimes", "yes"};

static const char *const scope_words[] = {
    [WAITS_FOR_NOTHING] = "nothing",
    [WAITS_FOR_STREAM] = "its stream",
    [WAITS_FOR_EVENT] = "the work before the event's latest record",
    [WAITS_FOR_DEFAULT_STREAM] = "the default stream and, in legacy mode, every blocking stream",
    [WAITS_FOR_DEVICE] = "every stream of the device",
};

static const char *const evidence_words[] = {
    [EVIDENCE_DOCUMENTED] = "documented",
    [EVIDENCE_SOURCE] = "from the library's source",
    [EVIDENCE_OBSERVED] = "observed, not documented",
    [EVIDENCE_PRESUMED] = "presumed",
};

static const struct {
    const char *words;
    Direction direction;
    MemoryKind memory;
} copy_cases[] = {
    {"pageable host to device", HOST_TO_DEVICE, MEMORY_PAGEABLE},
    {"pinned host to device", HOST_TO_DEVICE, MEMORY_PINNED},
    {"device to pageable host", DEVICE_TO_HOST, MEMORY_PAGEABLE},
    {"device to pinned host", DEVICE_TO_HOST, MEMORY_PINNED},
    {"device to device", DEVICE_TO_DEVICE, MEMORY_DEVICE},
    {"host to host", HOST_TO_HOST, MEMORY_PAGEABLE},
};

static bool has_one_direction(const HostCall *call)
{
    return call->direction && host_call_argument(call, ROLE_DIRECTION) < 0;
}

static void explain_directions(const HostCall *call, FILE *out)
{
    bool is_asynchronous = host_call_argument(call, ROLE_STREAM) >= 0;
    fputs("\nBy direction and kind of memory:\n", out);
    for (size_t i = 0; i < COUNT_OF(copy_cases); i++) {
        Direction direction = copy_cases[i].direction;
        if (call->direction && direction != call->direction &&
            (has_one_direction(call) || direction != DEVICE_TO_DEVICE))
            continue;
        const Behaviour *behaviour = copy_behaviour(is_asynchronous, direction, copy_cases[i].memory);
        static const char *const verdicts[] = {"does not block", "may block", "blocks"};
        fprintf(out, "  %s: %s (%s)\n    %s\n", copy_cases[i].words, verdicts[behaviour->blocking],
                evidence_words[behaviour->evidence], behaviour->detail);
    }
}

static void explain_row(const char *name, const HostCall *call, FILE *out)
{
    static const char *const verdicts[] = {"does not block the host", "can block the host",
                                           "blocks the host"};
    const Behaviour *behaviour = call->behaviour;
    bool by_direction = call->action == ACTION_COPY && behaviour->blocking == BLOCKS_SOMETIMES;
    bool is_asynchronous = host_call_argument(call, ROLE_STREAM) >= 0;
    if (by_direction && has_one_direction(call) &&
        (call->direction == DEVICE_TO_DEVICE || !is_asynchronous)) {
        behaviour = copy_behaviour(is_asynchronous, call->direction, MEMORY_PINNED);
        by_direction = call->direction != DEVICE_TO_DEVICE;
    }
    if (!behaviour->detail) {
        fprintf(out, "%s does not wait for the GPU.\n", name);
        if (call->action == ACTION_ALLOCATE && call->memory == MEMORY_PAGEABLE)
            fputs("It allocates pageable memory, on which an asynchronous copy may block.\n", out);
        else if (call->action == ACTION_FREE || strpbrk(call->roles, "rwt"))
            fputs("Wait for any asynchronous copy of a buffer before passing it here.\n", out);
        return;
    }
    fprintf(out, "%s %s.\n%s\n\n", name, verdicts[behaviour->blocking], behaviour->detail);
    fprintf(out, "  Waits for:  %s\n", scope_words[behaviour->scope]);
    fprintf(out, "  Evidence:   %s\n", evidence_words[behaviour->evidence]);
    if (behaviour->breaks_capture)
        fputs("  Capture:    not allowed during stream capture, except in relaxed mode\n", out);
    if (behaviour->alternative)
        fprintf(out, "  Instead:    %s\n", behaviour->alternative);
    if (by_direction)
        explain_directions(call, out);
}

static const char *unqualified(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

// People write `tensor.item<float>()` or `torch::Tensor::item` for what the table calls at::Tensor::item.
static const char *bare_name(Arena *arena, const char *name)
{
    if (strstr(name, "operator"))
        return name;
    name = text_copy_bytes(arena, name, strcspn(name, "(<"));
    const char *dot = strrchr(name, '.');
    if (text_equal(name, "torch.cuda.synchronize"))
        return "torch::cuda::synchronize";
    if (dot || strstr(name, "Tensor::"))
        return text_format(arena, "at::Tensor::%s", dot ? dot + 1 : unqualified(name));
    return text_starts_with(name, "::") ? name + 2 : name;
}

static StringList all_names(Arena *arena)
{
    StringList all = {0};
    for (const HostLibrary *library = host_libraries; library->title; library++)
        for (const HostCall *call = library->calls; call->names; call++) {
            StringList names = host_call_names(arena, call);
            FOR_EACH (name, names)
                if (**name != '.' && !strpbrk(*name, "*?"))
                    VECTOR_PUSH(arena, all, *name);
        }
    return all;
}

// The qualified names that end in the name, one for each library. ATen's come first, as only its calls are
// commonly known without their namespace.
static StringList qualified_names(Arena *arena, const char *name)
{
    StringList found = {0};
    static const char *const scopes[] = {
        "at::Tensor::", "at::", "thrust::", "thrust::device_vector::", "std::"};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        const char *full = text_format(arena, "%s%s", scopes[i], name);
        const HostCall *call = host_call_named(full);
        if (call && !(found.count > 0 && host_call_named(VECTOR_LAST(found)) == call))
            VECTOR_PUSH(arena, found, full);
    }
    return found;
}

static void suggest(Arena *arena, const char *name, FILE *errors)
{
    StringList candidates = all_names(arena);
    for (const Rule *rule = rules; rule->id; rule++)
        VECTOR_PUSH(arena, candidates, rule->id);
    size_t *distances = ARENA_ARRAY(arena, size_t, candidates.count);
    for (size_t i = 0; i < candidates.count; i++) {
        const char *candidate = candidates.items[i];
        distances[i] = text_distance(arena, name, strchr(name, ':') ? candidate : unqualified(candidate));
    }
    fprintf(errors, "tpcheck: no rule or call is named '%s'; the nearest are", name);
    for (int shown = 0; shown < SUGGESTION_COUNT && shown < (int)candidates.count; shown++) {
        size_t best = 0;
        for (size_t i = 1; i < candidates.count; i++)
            best = distances[i] < distances[best] ? i : best;
        fprintf(errors, "%s %s", shown > 0 ? "," : "", candidates.items[best]);
        distances[best] = (size_t)-1;
    }
    fputc('\n', errors);
}

int explain_call(Arena *arena, const char *name, FILE *out, FILE *errors)
{
    char *printable = text_copy_bytes(arena, name, strnlen(name, LONGEST_NAME));
    for (char *character = printable; *character; character++)
        if (!isprint((unsigned char)*character))
            *character = '?';
    const char *bare = bare_name(arena, printable);
    StringList names = {0};
    if (host_call_named(bare))
        VECTOR_PUSH(arena, names, bare);
    else
        names = qualified_names(arena, text_starts_with(bare, "at::Tensor::") ? unqualified(bare) : bare);
    if (names.count == 0) {
        suggest(arena, printable, errors);
        return 2;
    }
    FOR_EACH (found, names) {
        if (found != names.items)
            fputc('\n', out);
        explain_row(*found, host_call_named(*found), out);
    }
    return 0;
}

static void write_names(Arena *arena, const HostCall *call, FILE *out)
{
    for (const char *name = call->names; *name;) {
        size_t length = strcspn(name, " ");
        const char *pattern = text_copy_bytes(arena, name, length);
        StringList names = host_call_names(arena, &(HostCall){.names = pattern});
        FOR_EACH (each, names)
            if (**each != '.')
                fprintf(out, " `%s`", *each);
        name += length + (name[length] == ' ');
    }
}

// Neighbouring rows that treat the host alike share a line.
static void write_library(Arena *arena, const HostLibrary *library, FILE *out)
{
    fprintf(out, "\n## %s\n\n", library->title);
    fputs("| Calls | Blocks | Waits for | Evidence | Details |\n|---|---|---|---|---|\n", out);
    for (const HostCall *call = library->calls; call->names;) {
        const Behaviour *behaviour = call->behaviour;
        fputc('|', out);
        for (; call->names && call->behaviour == behaviour; call++)
            write_names(arena, call, out);
        fprintf(out, " | %s | %s | %s | %s", blocking_words[behaviour->blocking],
                scope_words[behaviour->scope], evidence_words[behaviour->evidence], behaviour->detail);
        if (behaviour->breaks_capture)
            fputs(" Not allowed during capture, except in relaxed mode.", out);
        if (behaviour->alternative)
            fprintf(out, " Instead, %s.", behaviour->alternative);
        fputs(" |\n", out);
    }
}

static void write_copies(const char *name, bool is_asynchronous, FILE *out)
{
    fprintf(out, "\n| `%s` | Blocks | Evidence | Details |\n|---|---|---|---|\n", name);
    for (size_t i = 0; i < COUNT_OF(copy_cases); i++) {
        const Behaviour *behaviour =
            copy_behaviour(is_asynchronous, copy_cases[i].direction, copy_cases[i].memory);
        fprintf(out, "| %s | %s | %s | %s |\n", copy_cases[i].words, blocking_words[behaviour->blocking],
                evidence_words[behaviour->evidence], behaviour->detail);
    }
}

void write_blocking_calls_page(Arena *arena, FILE *out)
{
    fputs(
        "# Which calls block the host\n\n"
        "`tpcheck explain CALL` answers for one call, and `--sync-debug-mode warn` lists the calls that "
        "block\n"
        "in your own code. Both use the table in `analyzer/cuda/host_calls_*.c`, from which this page is\n"
        "generated: after changing it, run `TPCHECK_UPDATE_SNAPSHOTS=1 build/tests/test_host_calls`.\n\n"
        "The suffixes `_v2`, `_64`, `_ptds` and `_ptsz` make no difference, and `*` stands for any ending.\n"
        "\"Observed\" means seen on an H200 with CUDA 13.0: tpcheck reports such a wait as a cost, and does\n"
        "not accept it as synchronization. \"Presumed\" follows from what the call does, and was neither\n"
        "found in a manual nor measured. CUDA reserves the right to block in any call.\n\n"
        "## Copies by direction and kind of memory\n\n"
        "The 2D, 3D, array, symbol and driver forms behave alike.\n",
        out);
    write_copies("cudaMemcpy", false, out);
    write_copies("cudaMemcpyAsync", true, out);
    for (const HostLibrary *library = host_libraries; library->title; library++)
        if (library->uses_cuda)
            write_library(arena, library, out);
}
