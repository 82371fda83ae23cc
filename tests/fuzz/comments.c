// Fuzzes all that reads source text without libclang: comments, suppressions, snippets and fingerprints.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "link/outline.h"
#include "report/fingerprint.h"
#include "report/suppressions.h"
#include "report/writers.h"
#include "support/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 4)
        return 0;
    Arena *arena = arena_create();
    Report report = {.arena = arena, .sources = {.arena = arena}, .root = "/", .working_directory = "/"};
    VECTOR_PUSH(arena, report.rules, (RuleDescription){"divergent-barrier", "summary", "page", LEVEL_ERROR});
    Span text = {text_copy_bytes(arena, (const char *)bytes + 4, size - 4), size - 4};
    map_put_text(arena, &report.sources.files, "/a.cu", source_create(arena, text.bytes, text.length));
    outline_of_text(arena, text.bytes, text.length);

    Finding finding = {.rule = "divergent-barrier",
                       .location = {"/a.cu", bytes[0] % 8, bytes[1], bytes[2] % 8, bytes[3]},
                       .message = text_copy_bytes(arena, text.bytes, text.length)};
    Suppressions suppressions = {.report = &report};
    suppressions_cover(&suppressions, &finding);
    suppressions_report_stale(&suppressions, "/a.cu", &(StringList){&finding.rule, 1, 1});
    VECTOR_PUSH(arena, report.results, (Result){.finding = finding});
    fingerprint_results(&report);
    if (strpbrk(write_text(&report, false), "\033\r\a\b") || strpbrk(write_github(&report), "\033\r") ||
        !strstr(write_sarif(&report), "\"ruleId\""))
        abort();
    arena_destroy(arena);
    return 0;
}
