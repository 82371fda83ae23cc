// Fuzzes the readers of the JSON files that tpcheck writes and users keep: baselines and shards.
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "report/baseline.h"
#include "report/sarif.h"
#include "report/writers.h"
#include "support/files.h"
#include "support/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int descriptor = memfd_create("input", 0);
    if (!file_write_all(descriptor, (const char *)bytes, size))
        abort();
    Arena *arena = arena_create();
    Report report = {.arena = arena, .sources = {.arena = arena}, .root = "/", .working_directory = "/"};
    const char *path = text_format(arena, "/proc/self/fd/%d", descriptor), *paths[] = {path, path};
    if (sarif_merge(&report, &(StringList){paths, 2, 2})) {
        write_sarif(&report);
        write_text(&report, false);
        write_github(&report);
        write_gitlab(&report);
    }
    Baseline baseline = {0};
    if (baseline_read(&report, path, &baseline))
        baseline_write(&report, &baseline, &(size_t){0});
    arena_destroy(arena);
    close(descriptor);
    return 0;
}
