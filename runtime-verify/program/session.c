// The file through which `tpverify run` and the library inside the user's program talk.
#include "runtime-verify/program/session.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/files.h"
#include "support/path.h"
#include "support/utf8.h"

#define RECORDS_PREFIX "records-"

static size_t session_size(size_t watch_count)
{
    return sizeof(Session) + watch_count * sizeof(Watch);
}

// Closes the file.
static Session *map_file(int file, size_t size)
{
    void *memory = size ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    if (file >= 0)
        close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

Session *session_create(Arena *arena, const char *folder, size_t watch_count)
{
    int file = open(path_join(arena, folder, "session"), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    size_t size = session_size(watch_count);
    Session *session = map_file(file, file >= 0 && posix_fallocate(file, 0, (off_t)size) == 0 ? size : 0);
    if (session) {
        session->own_size = session_size(1);
        session->watch_count = watch_count;
    }
    return session;
}

Session *session_open(Arena *arena, const char *folder)
{
    int file = open(path_join(arena, folder, "session"), O_RDWR | O_CLOEXEC);
    struct stat status;
    bool is_whole = file >= 0 && fstat(file, &status) == 0 && (size_t)status.st_size >= sizeof(Session);
    Session *session = map_file(file, is_whole ? (size_t)status.st_size : 0);
    return session && session->own_size == session_size(1) ? session : NULL;
}

void session_close(Session *session)
{
    munmap(session, session_size(session->watch_count));
}

static void watch_lines(Watch *watch, const LineList *lines, LineRole role, bool is_release)
{
    for (size_t i = 0; i < lines->count && i < WATCHED_LINES / 2; i++) {
        WatchedLine *line = &watch->lines[watch->line_count++];
        *line = (WatchedLine){
            .line = lines->items[i].line, .role = role, .ends_scope = is_release && lines->count == 1};
        snprintf(line->file, sizeof line->file, "%s", path_name(lines->items[i].path));
    }
}

void session_watch(Watch *watch, const SarifFinding *finding)
{
    watch->kind = finding->kind;
    watch_lines(watch, &finding->causes, LINE_CALL, false);
    bool is_call = finding->kind == FINDING_IMPLICIT_SYNC || finding->kind == FINDING_WRONG_STREAM;
    watch_lines(watch, &finding->sites,
                is_call            ? LINE_CALL
                : finding->is_work ? LINE_LATER_CALL
                                   : LINE_USE,
                finding->is_release);
}

typedef struct {
    const char *place, *calls;
    uint64_t count, nanoseconds;
} WaitTotal;

static int compare_totals(const void *left, const void *right)
{
    const WaitTotal *first = *(WaitTotal *const *)left, *second = *(WaitTotal *const *)right;
    if (first->nanoseconds != second->nanoseconds)
        return first->nanoseconds > second->nanoseconds ? -1 : 1;
    return strcmp(first->place, second->place);
}

void session_print_waits(Arena *arena, const Session *session, FILE *stream)
{
    Map places = {0};
    VECTOR(WaitTotal *) totals = {0};
    for (size_t i = 0; i < session->wait_site_count && i < WAIT_SITES; i++) {
        const WaitSite *site = &session->wait_sites[i];
        const char *place = text_copy_bytes(arena, site->place, sizeof site->place);
        WaitTotal *total = map_get_text(&places, place);
        if (!total) {
            total = ARENA_NEW(arena, WaitTotal);
            *total =
                (WaitTotal){.place = place, .calls = text_copy_bytes(arena, site->calls, sizeof site->calls)};
            map_put_text(arena, &places, place, total);
            VECTOR_PUSH(arena, totals, total);
        }
        total->count += site->count;
        total->nanoseconds += site->nanoseconds;
    }
    if (totals.count)
        qsort((void *)totals.items, totals.count, sizeof *totals.items, compare_totals);
    FOR_EACH (total, totals)
        fprintf(stream, "%s: warning: the host waited in %s: %s, %.3f ms [sync-debug-mode]\n",
                utf8_visible(arena, (*total)->place), (*total)->calls,
                verdict_quantity(arena, (*total)->count, "call", "calls"),
                (double)(*total)->nanoseconds / 1e6);
    if (session->wait_site_count > WAIT_SITES)
        fprintf(stream, "tpverify: %u more call sites are not listed\n",
                session->wait_site_count - WAIT_SITES);
}

void session_save_records(Arena *arena, const char *folder, const char *name, const Records *records)
{
    Record table = record_writer(arena);
    ProbeSiteList sites = records->sites;
    sites_record(&table, &sites);
    Text text = table.written;
    text_append_bytes(&text, records->bytes, records_size(sites.count));
    if (records->event_count)
        text_append_bytes(&text, (const char *)records->events, records->event_count * sizeof(TraceEvent));
    file_replace(arena, text_format(arena, "%s/" RECORDS_PREFIX "%s", folder, name), text.bytes, text.length);
}

RecordsList session_load_records(Arena *arena, const char *folder)
{
    RecordsList list = {0};
    StringList names = {0};
    folder_list(arena, folder, &names);
    FOR_EACH (name, names) {
        size_t size = 0;
        const char *bytes = text_starts_with(*name, RECORDS_PREFIX)
                                ? file_read(arena, path_join(arena, folder, *name), &size)
                                : NULL;
        if (!bytes)
            continue;
        Record table = record_reader(arena, bytes, size);
        Records records = {0};
        sites_record(&table, &records.sites);
        size = (size_t)(table.end - table.next);
        size_t fixed = records_size(records.sites.count);
        if (table.is_damaged || size < fixed)
            continue;
        records.bytes = arena_copy(arena, table.next, fixed);
        records_set_trace(&records, arena_copy(arena, table.next + fixed, size - fixed),
                          (size - fixed) / sizeof(TraceEvent));
        VECTOR_PUSH(arena, list, records);
    }
    return list;
}
