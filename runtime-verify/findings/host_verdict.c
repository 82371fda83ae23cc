// Judges a host finding by what was seen in the user's program, and words the evidence.
#include "runtime-verify/findings/host_verdict.h"

bool host_evidence_confirms(const HostEvidence *seen)
{
    return ((seen->pending || seen->unsynchronized) && !seen->is_provisional) || seen->waited_milliseconds ||
           seen->held_back || seen->broke_capture || seen->overtook || seen->misplaced;
}

static GpuVerdict call_verdict(Arena *arena, unsigned line, const HostEvidence *seen)
{
    const char *call = text_copy_bytes(arena, seen->call, sizeof seen->call);
    if (seen->broke_capture)
        return VERDICT(arena, VERDICT_CONFIRMED, "%s at line %u broke the stream capture", call, line);
    if (seen->waited_milliseconds)
        return VERDICT(arena, VERDICT_CONFIRMED,
                       "%s at line %u made the host wait %u ms, for streams that were held back for %d ms",
                       call, line, seen->waited_milliseconds, HOLD_MILLISECONDS);
    if (seen->held_back)
        return VERDICT(
            arena, VERDICT_CONFIRMED,
            "%s at line %u went to the legacy stream, and held an idle stream back behind a busy one", call,
            line);
    if (!seen->calls)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED, "the program made no CUDA call at line %u", line);
    return VERDICT(
        arena, VERDICT_NOT_REPRODUCED,
        "line %u made %s, %u behind a held stream; none waited, held a stream back or broke a capture", line,
        verdict_quantity(arena, seen->calls, "call", "calls"), seen->holds);
}

static GpuVerdict pageable_verdict(Arena *arena, unsigned line, const HostEvidence *seen)
{
    const char *until =
        seen->unsynchronized ? text_format(arena, "line %u", seen->reached_line) : "the program ended";
    return VERDICT(
        arena, VERDICT_CONFIRMED,
        "the copy at line %u (%llu bytes) used pageable memory, and no synchronize came before %s; the "
        "call %s, and no stale data was seen",
        line, seen->bytes, until, seen->blocked ? "blocked until its stream was free" : "did not block");
}

static GpuVerdict copy_verdict(Arena *arena, const SarifFinding *finding, const HostEvidence *seen,
                               bool has_ended)
{
    unsigned line = finding->causes.items[0].line;
    bool is_about_memory = finding->kind == FINDING_PAGEABLE_COPY;
    const char *copies = verdict_quantity(arena, seen->calls, "copy", "copies");
    if (seen->is_provisional && !has_ended && (seen->pending || seen->unsynchronized))
        return VERDICT(arena, VERDICT_NOT_REPRODUCED,
                       "line %u made %s, and the program was cut short while waiting for them one by one",
                       line, copies);
    if (seen->pending)
        return VERDICT(arena, VERDICT_CONFIRMED,
                       "%s from line %u (%llu bytes) %s still pending when line %u ran, with the stream held "
                       "back for %d ms",
                       seen->calls == 1 ? "the copy" : text_format(arena, "%u of %s", seen->pending, copies),
                       line, seen->bytes, seen->pending == 1 ? "was" : "were", seen->reached_line,
                       HOLD_MILLISECONDS);
    if (seen->unsynchronized || (is_about_memory && seen->uncovered && has_ended))
        return pageable_verdict(arena, line, seen);
    if (!seen->calls)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED, "the program made no asynchronous copy at line %u",
                       line);
    if (is_about_memory && !seen->pageable)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED, "line %u made %s, and the memory was not pageable",
                       line, copies);
    if (is_about_memory)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED,
                       "line %u made %s of pageable memory, and %u blocked; %s", line,
                       verdict_quantity(arena, seen->pageable, "copy", "copies"), seen->blocked,
                       seen->uncovered ? "the program was cut short" : "a synchronize came in time");
    if (!seen->reached)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED, "line %u made %s, but line %u did not run afterwards",
                       line, copies, finding->sites.items[0].line);
    return VERDICT(arena, VERDICT_NOT_REPRODUCED, "line %u made %s, and none was pending when line %u ran",
                   line, copies, seen->reached_line);
}

static GpuVerdict stream_verdict(Arena *arena, unsigned line, const HostEvidence *seen)
{
    static const char *const ways[] = {
        [MISPLACED_DESPITE_ARGUMENT] =
            "the default stream, and not to the stream that the function was given",
        [MISPLACED_ON_EARLIER_ARGUMENT] = "the stream that an earlier call was given, and not to this call's",
        [MISPLACED_BESIDE_OTHER_WORK] = "the default stream, and the work next to it went to another"};
    Misplacement way = seen->misplaced;
    if (way && way < COUNT_OF(ways))
        return VERDICT(arena, VERDICT_CONFIRMED, "the work of line %u went to %s", line, ways[way]);
    if (!seen->calls)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED, "the program queued no work at line %u", line);
    return VERDICT(arena, VERDICT_NOT_REPRODUCED, "line %u queued work %s, %s", line,
                   verdict_quantity(arena, seen->calls, "time", "times"),
                   seen->on_default ? "on the default stream, but no other stream was in use beside it"
                                    : "never on the default stream");
}

static GpuVerdict stream_race_verdict(Arena *arena, const SarifFinding *finding, const HostEvidence *seen)
{
    unsigned earlier = finding->causes.items[0].line, later = finding->sites.items[0].line;
    if (seen->overtook)
        return VERDICT(
            arena, VERDICT_CONFIRMED,
            "%s %u %s while the work of line %u had not begun, with its stream held back for %d ms",
            finding->is_work ? "the work of line" : "line", later, finding->is_work ? "ended" : "ran",
            earlier, HOLD_MILLISECONDS);
    if (!seen->calls)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED, "the program queued no work at line %u", earlier);
    if (!seen->holds || seen->blocked == seen->holds)
        return VERDICT(arena, VERDICT_NOT_RUN, "the work of line %u could not be held back: %s", earlier,
                       seen->holds ? "the call itself waits for its stream"
                                   : "its stream was being captured");
    if (!seen->reached)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED,
                       "line %u queued work, but line %u did not run afterwards", earlier, later);
    return VERDICT(arena, VERDICT_NOT_REPRODUCED,
                   "the work of line %u was held back %s, and line %u never went ahead of it", earlier,
                   verdict_quantity(arena, seen->holds, "time", "times"), later);
}

GpuVerdict host_verdict(Arena *arena, const SarifFinding *finding, const HostEvidence *seen, bool has_ended)
{
    FindingKind kind = finding->kind;
    SourceLine first = kind == FINDING_IMPLICIT_SYNC || kind == FINDING_WRONG_STREAM
                           ? finding->sites.items[0]
                           : finding->causes.items[0];
    if (!seen->has_code)
        return VERDICT(
            arena, VERDICT_NOT_RUN,
            "the program has no line table for %s:%u; build it with 'tpverify nvcc', or with -g -O0",
            first.path, first.line);
    GpuVerdict verdict = kind == FINDING_IMPLICIT_SYNC  ? call_verdict(arena, first.line, seen)
                         : kind == FINDING_WRONG_STREAM ? stream_verdict(arena, first.line, seen)
                         : kind == FINDING_STREAM_RACE  ? stream_race_verdict(arena, finding, seen)
                                                        : copy_verdict(arena, finding, seen, has_ended);
    verdict_count(&verdict, "calls", seen->calls);
    if (kind == FINDING_PENDING_COPY || kind == FINDING_PAGEABLE_COPY) {
        verdict_count(&verdict, "pending", seen->pending);
        verdict_count(&verdict, "pageable", seen->pageable);
        verdict_count(&verdict, "blocked", seen->blocked);
    }
    return verdict;
}
