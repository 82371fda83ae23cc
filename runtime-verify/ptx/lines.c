// Lines of the user's source, as findings and line tables name them.
#include "runtime-verify/ptx/lines.h"

#include <string.h>

#include "support/text.h"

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
