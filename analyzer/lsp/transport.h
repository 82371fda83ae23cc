// The Language Server Protocol's messages on a stream: a header with their length, then JSON.
#ifndef TPCHECK_LSP_TRANSPORT_H
#define TPCHECK_LSP_TRANSPORT_H

#include "report/json.h"

// Start with `Inbox inbox = {.descriptor = descriptor}`.
typedef struct {
    int descriptor;
    char *bytes;
    size_t length, capacity;
    bool is_closed; // the stream has ended, or holds something that is no header
} Inbox;

// Reads once, which blocks unless there is something to read.
void inbox_fill(Inbox *inbox);

// Takes the next message, if all of it has come. One that is not JSON gives NULL.
bool inbox_take(Inbox *inbox, json_t **message);

void inbox_close(Inbox *inbox);

// Takes the reference.
bool message_send(int descriptor, json_t *message);

#endif
