// Lines of the user's source, as findings and line tables name them.
#include "runtime-verify/ptx/lines.h"

#include <string.h>

#include "support/text.h"

enum { MACRO_LINE_LIMIT = 16 };

bool path_is_named(const char *path, const char *name)
{
    if (!text_ends_with(path, name))
        return false;
    size_t rest = strlen(path) - strlen(name);
    return rest == 0 || path[rest - 1] == '/';
}

const SourceLine *lines_find(const LineList *frames, const LineList *wanted)
{
    FOR_EACH (frame, *frames)
        FOR_EACH (line, *wanted)
            if (frame->line == line->line && path_is_named(frame->path, line->path))
                return frame;
    return NULL;
}

unsigned lines_opening(const char *source, unsigned line)
{
    const char *next = source;
    for (unsigned number = 1; number < line && *next; next++)
        number += *next == '\n';
    unsigned opening = line, closed = 0;
    for (unsigned number = line; next > source && line - number < MACRO_LINE_LIMIT;) {
        char character = *--next;
        if (!closed && strchr(";{}", character))
            break;
        number -= character == '\n';
        if (character == '(' && !closed)
            opening = number;
        else
            closed += (character == ')') - (character == '(');
    }
    return opening;
}
