// The language server's requests and notifications, and its loop.
#include "lsp/server.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "lsp/documents.h"
#include "lsp/positions.h"
#include "support/path.h"

// The protocol's own numbers.
enum {
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_METHOD_NOT_FOUND = -32601,
    ERROR_NOT_INITIALIZED = -32002,
    ERROR_CANCELLED = -32800,
};
enum { SYNC_FULL_TEXT = 1 };

typedef struct {
    Documents documents;
    CallExplainer *explain;
    json_t *waiting; // requests for code actions that are still being tried
    bool is_initialized, can_watch, is_shut_down, has_exited;
} Server;

// Takes the reference to the result.
static void answer(const Server *server, const json_t *request, json_t *result)
{
    message_send(server->documents.output,
                 json_pack("{sO so}", "id", member_at(request, "id"), "result", result));
}

static void refuse(const Server *server, const json_t *request, int code, const char *message)
{
    message_send(server->documents.output, json_pack("{sO? s{si ss}}", "id", member_at(request, "id"),
                                                     "error", "code", code, "message", message));
}

static Document *document_of(const Server *server, const json_t *message)
{
    return documents_find(&server->documents, string_at(message, "params.textDocument.uri"));
}

static void on_initialize(Server *server, json_t *request)
{
    Arena *arena = arena_create();
    // Outside git, the working directory is taken for the repository.
    const char *root = string_at(request, "params.rootUri");
    if (root && chdir(path_from_uri(arena, root)) != 0)
        perror("tpcheck: cannot enter the workspace");
    arena_destroy(arena);
    server->is_initialized = true;
    server->can_watch = json_is_true(
        member_at(request, "params.capabilities.workspace.didChangeWatchedFiles.dynamicRegistration"));
    answer(server, request,
           json_pack("{s{s{sb si sb} sb s{s[s]}} s{ss ss}}", "capabilities", "textDocumentSync", "openClose",
                     true, "change", SYNC_FULL_TEXT, "save", true, "hoverProvider", true,
                     "codeActionProvider", "codeActionKinds", "quickfix", "serverInfo", "name", "tpcheck",
                     "version", TPCHECK_VERSION));
}

static void on_initialized(Server *server, json_t *message)
{
    (void)message;
    if (server->can_watch)
        message_send(server->documents.output,
                     json_pack("{ss ss s{s[{ss ss s{s[{ss}]}}]}}", "id", "watch", "method",
                               "client/registerCapability", "params", "registrations", "id", "watch",
                               "method", "workspace/didChangeWatchedFiles", "registerOptions", "watchers",
                               "globPattern",
                               "**/{.tpcheck.yaml,.tpcheck.yml,compile_commands.json,*baseline*.json}"));
}

static void take_text(Server *server, Document *document, const json_t *message, json_t *text)
{
    if (!document || !json_is_string(text))
        return;
    json_decref(document->text);
    json_decref(document->version);
    document->text = json_incref(text);
    document->version = json_incref(member_at(message, "params.textDocument.version"));
    documents_outdate(&server->documents, document);
}

static void on_open(Server *server, json_t *message)
{
    Document *document = document_of(server, message);
    if (!document)
        document = documents_open(&server->documents, string_at(message, "params.textDocument.uri"));
    take_text(server, document, message, member_at(message, "params.textDocument.text"));
}

static void on_change(Server *server, json_t *message)
{
    const json_t *changes = member_at(message, "params.contentChanges");
    take_text(server, document_of(server, message), message,
              member_at(json_array_get(changes, json_array_size(changes) - 1), "text"));
}

static void on_close(Server *server, json_t *message)
{
    if (document_of(server, message))
        documents_close(&server->documents, document_of(server, message));
}

// Each check reads the settings and the other files anew.
static void on_disk_change(Server *server, json_t *message)
{
    (void)message;
    documents_outdate(&server->documents, NULL);
}

static void on_hover(Server *server, json_t *request)
{
    const Document *document = document_of(server, request);
    answer(server, request,
           document ? hover_at(document->text, member_at(request, "params.position"), server->explain)
                    : json_null());
}

static void on_code_action(Server *server, json_t *request)
{
    const Document *document = document_of(server, request);
    json_object_set(request, "version", document && document->version ? document->version : json_null());
    json_array_append(server->waiting, request);
}

static void on_cancel(Server *server, json_t *message)
{
    for (size_t i = json_array_size(server->waiting); i-- > 0;)
        if (json_equal(member_at(json_array_get(server->waiting, i), "id"),
                       member_at(message, "params.id"))) {
            refuse(server, json_array_get(server->waiting, i), ERROR_CANCELLED, "cancelled");
            json_array_remove(server->waiting, i);
        }
}

static void on_shutdown(Server *server, json_t *request)
{
    server->is_shut_down = true;
    answer(server, request, json_null());
}

static void dispatch(Server *server, json_t *message)
{
    static const struct {
        const char *method;
        bool is_request;
        void (*handle)(Server *server, json_t *message);
    } methods[] = {
        {"initialize", true, on_initialize},
        {"shutdown", true, on_shutdown},
        {"textDocument/hover", true, on_hover},
        {"textDocument/codeAction", true, on_code_action},
        {"initialized", false, on_initialized},
        {"textDocument/didOpen", false, on_open},
        {"textDocument/didChange", false, on_change},
        {"textDocument/didClose", false, on_close},
        {"textDocument/didSave", false, on_disk_change},
        {"workspace/didChangeWatchedFiles", false, on_disk_change},
        {"$/cancelRequest", false, on_cancel},
    };
    const char *method = string_at(message, "method");
    bool is_request = method && member_at(message, "id");
    bool is_in_turn = server->is_initialized != text_equal(method, "initialize") && !server->is_shut_down;
    server->has_exited = text_equal(method, "exit");
    for (size_t i = 0; is_in_turn && i < COUNT_OF(methods); i++)
        if (text_equal(methods[i].method, method) && methods[i].is_request == is_request) {
            methods[i].handle(server, message);
            return;
        }
    if (!message)
        refuse(server, NULL, ERROR_PARSE, "not valid JSON");
    else if (is_request && is_in_turn)
        refuse(server, message, ERROR_METHOD_NOT_FOUND, "no such method");
    else if (is_request)
        refuse(server, message, server->is_initialized ? ERROR_INVALID_REQUEST : ERROR_NOT_INITIALIZED,
               "out of turn");
}

// The items of the list whose range, at that path, shares a line with the request's.
static json_t *items_in_range(const json_t *list, const char *path, const json_t *request)
{
    json_t *found = json_array();
    for (size_t i = 0; i < json_array_size(list); i++)
        if (lsp_ranges_share_line(member_at(json_array_get(list, i), path),
                                  member_at(request, "params.range")))
            json_array_append(found, json_array_get(list, i));
    return found;
}

// NULL while the answer is not known. A request about a text that has since changed gets none.
static json_t *actions_for(const Server *server, const json_t *request)
{
    const Document *document = document_of(server, request);
    if (!document || (document->version && !json_equal(document->version, member_at(request, "version"))))
        return json_array();
    json_t *diagnostics = items_in_range(document->diagnostics, "range", request);
    bool is_pending =
        document->is_stale || (document->checker && (!document->is_shown || json_array_size(diagnostics)));
    json_decref(diagnostics);
    return is_pending ? NULL : items_in_range(document->actions, "diagnostics.0.range", request);
}

static void answer_waiting(Server *server)
{
    for (size_t i = 0; i < json_array_size(server->waiting);) {
        json_t *actions = actions_for(server, json_array_get(server->waiting, i));
        if (actions) {
            answer(server, json_array_get(server->waiting, i), actions);
            json_array_remove(server->waiting, i);
        } else {
            i++;
        }
    }
}

// The editor comes first, so that nothing is published about a text that it has already replaced.
static void serve_once(Server *server, Inbox *input)
{
    Arena *arena = arena_create();
    VECTOR(struct pollfd) watched = {0};
    VECTOR_PUSH(arena, watched, (struct pollfd){.fd = input->descriptor, .events = POLLIN});
    for (const Document *document = server->documents.first; document; document = document->next)
        VECTOR_PUSH(
            arena, watched,
            (struct pollfd){.fd = document->checker ? document->answers.descriptor : -1, .events = POLLIN});
    poll(watched.items, watched.count, -1);
    if (watched.items[0].revents) {
        inbox_fill(input);
        for (json_t *message = NULL; !server->has_exited && inbox_take(input, &message); json_decref(message))
            dispatch(server, message);
    } else {
        size_t index = 0;
        for (Document *document = server->documents.first; document; document = document->next)
            if (watched.items[++index].revents)
                documents_receive(&server->documents, document);
    }
    arena_destroy(arena);
}

int lsp_serve(const Settings *settings, CallExplainer *explain)
{
    // Whatever else is printed goes to the editor's log, not into the protocol.
    int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    Server server = {
        .documents = {.settings = settings, .output = output}, .explain = explain, .waiting = json_array()};
    Inbox input = {.descriptor = STDIN_FILENO};
    while (!server.has_exited && !input.is_closed) {
        documents_start_checks(&server.documents);
        answer_waiting(&server);
        serve_once(&server, &input);
    }
    server.documents.output = -1;
    while (server.documents.first)
        documents_close(&server.documents, server.documents.first);
    json_decref(server.waiting);
    inbox_close(&input);
    return !server.is_shut_down;
}
