// The documents that the editor has open, and the process that is checking each.
#include "lsp/documents.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lsp/checker.h"
#include "support/path.h"

enum { MOST_CHECKERS = 4 };

static void set(json_t **member, json_t *value)
{
    json_decref(*member);
    *member = value;
}

static void publish(const Documents *documents, Document *document, json_t *diagnostics)
{
    set(&document->diagnostics, diagnostics);
    document->is_shown = true;
    message_send(documents->output,
                 json_pack("{ss s{ss sO* sO}}", "method", "textDocument/publishDiagnostics", "params", "uri",
                           document->uri, "version", document->version, "diagnostics", diagnostics));
}

static void publish_failure(const Documents *documents, Document *document, const char *message)
{
    publish(documents, document,
            json_pack("[{s{s{sisi} s{sisi}} si ss ss ss+}]", "range", "start", "line", 0, "character", 0,
                      "end", "line", 0, "character", 1, "severity", 2, "source", "tpcheck", "code",
                      "file-not-checked", "message", "not checked: ", message));
}

// The checker ends its workers and removes its temporary files first, which is not waited for.
static void stop_checker(Document *document)
{
    if (!document->checker)
        return;
    kill(document->checker, SIGTERM);
    inbox_close(&document->answers);
    document->checker = 0;
}

Document *documents_find(const Documents *documents, const char *uri)
{
    Document *document = documents->first;
    while (document && !text_equal(document->uri, uri))
        document = document->next;
    return document;
}

Document *documents_open(Documents *documents, const char *uri)
{
    if (!uri || !text_starts_with(uri, "file://"))
        return NULL;
    Arena *arena = arena_create();
    Document *document = ARENA_NEW(arena, Document);
    *document = (Document){.next = documents->first,
                           .arena = arena,
                           .uri = text_copy(arena, uri),
                           .path = path_resolve(arena, "/", path_from_uri(arena, uri)),
                           .text = json_string("")};
    return documents->first = document;
}

void documents_close(Documents *documents, Document *document)
{
    Document **link = &documents->first;
    while (*link != document)
        link = &(*link)->next;
    *link = document->next;
    stop_checker(document);
    documents_outdate(documents, document);
    publish(documents, document, json_array());
    json_t *members[] = {document->text, document->version, document->files, document->diagnostics,
                         document->actions};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_decref(members[i]);
    arena_destroy(document->arena);
}

void documents_outdate(Documents *documents, const Document *changed)
{
    Arena *arena = arena_create();
    const char *key = changed ? path_to_uri(arena, changed->path) : NULL;
    for (Document *document = documents->first; document; document = document->next)
        if (!key || document == changed || !document->is_shown || json_object_get(document->files, key)) {
            stop_checker(document);
            set(&document->actions, json_array());
            document->is_stale = true;
        }
    arena_destroy(arena);
}

// A buffer that is as it was saved is left to the disk, and so to the cache.
static const FileSource *unsaved_files(Arena *arena, const Documents *documents)
{
    FileSource *files = ARENA_NEW(arena, FileSource);
    for (const Document *document = documents->first; document; document = document->next) {
        const char *text = json_string_value(document->text), *error = NULL;
        size_t size = json_string_length(document->text);
        SourceText saved;
        if (!source_text_read(arena, document->path, &saved, &error) || saved.size != size ||
            memcmp(saved.bytes, text, size) != 0)
            file_source_set(arena, files, document->path, text, size);
    }
    return files;
}

static void become_checker(const Documents *documents, Document *document, int answers)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    close(documents->output);
    Arena *arena = arena_create();
    Settings settings = *documents->settings;
    settings.paths = (StringList){&document->path, 1, 1};
    settings.files = unsaved_files(arena, documents);
    check_document(arena, &settings, document->uri, answers);
    _exit(0);
}

static void start_checker(const Documents *documents, Document *document)
{
    int ends[2] = {-1, -1};
    document->is_stale = document->is_shown = false;
    pid_t process = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (process == 0) {
        close(ends[0]);
        become_checker(documents, document, ends[1]);
    }
    if (process < 0)
        publish_failure(documents, document, strerror(errno));
    close(ends[1]);
    document->answers = (Inbox){.descriptor = ends[0]};
    document->checker = process > 0 ? process : 0;
    if (process < 0)
        inbox_close(&document->answers);
}

void documents_start_checks(Documents *documents)
{
    size_t running = 0;
    for (const Document *document = documents->first; document; document = document->next)
        running += document->checker != 0;
    // Reaping only now keeps the id of a checker from going to another process while it may still be
    // signalled.
    while (!running && waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    for (Document *document = documents->first; document && running < MOST_CHECKERS;
         document = document->next)
        if (document->is_stale) {
            start_checker(documents, document);
            running++;
        }
}

void documents_receive(Documents *documents, Document *document)
{
    inbox_fill(&document->answers);
    for (json_t *message = NULL; inbox_take(&document->answers, &message); json_decref(message)) {
        if (json_object_get(message, "diagnostics")) {
            set(&document->files, json_incref(json_object_get(message, "files")));
            publish(documents, document, json_incref(json_object_get(message, "diagnostics")));
        } else if (json_object_get(message, "action")) {
            json_array_append(document->actions, json_object_get(message, "action"));
        }
    }
    if (!document->answers.is_closed)
        return;
    stop_checker(document);
    if (!document->is_shown)
        publish_failure(documents, document, "the checker stopped without an answer");
}
