// The documents that the editor has open, and the process that is checking each.
#ifndef TPCHECK_LSP_DOCUMENTS_H
#define TPCHECK_LSP_DOCUMENTS_H

#include <sys/types.h>

#include "lsp/transport.h"
#include "project/settings.h"

typedef struct Document {
    struct Document *next;
    Arena *arena;
    const char *uri, *path;
    json_t *text, *version;
    bool is_stale; // it waits for a check
    pid_t checker; // or 0
    Inbox answers; // from the checker
    bool is_shown; // the checker has sent its diagnostics
    json_t *files; // that its last check read, as keys
    json_t *diagnostics, *actions;
} Document;

typedef struct {
    Document *first;
    const Settings *settings;
    int output; // the editor
} Documents;

Document *documents_find(const Documents *documents, const char *uri);

// Returns NULL for a document that is no file.
Document *documents_open(Documents *documents, const char *uri);
void documents_close(Documents *documents, Document *document);

// Ends the checks that a change to this document has made stale, or all if it is NULL.
void documents_outdate(Documents *documents, const Document *changed);

void documents_start_checks(Documents *documents);

// Takes in what the document's checker has sent, and publishes the diagnostics.
void documents_receive(Documents *documents, Document *document);

#endif
