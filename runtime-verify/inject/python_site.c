// Finds the user's own line on the calling thread's Python stack. The interpreter's functions are looked up
// by name, so that the library links with no Python.
#include "runtime-verify/inject/python_site.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime-verify/ptx/lines.h"
#include "support/files.h"
#include "support/utf8.h"

#define FRAME_START "  File \""
#define FRAME_MIDDLE "\", line "

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define PYTHON(name, result, ...) ((result(*)(__VA_ARGS__))dlsym(RTLD_DEFAULT, #name))

// A dumped path has \xNN, \uNNNN or \UNNNNNNNN for all but ASCII.
static const char *unescape(Arena *arena, const char *next, const char *end)
{
    Text path = {.arena = arena};
    while (next < end) {
        size_t digits = *next != '\\' ? 0 : next[1] == 'x' ? 2 : next[1] == 'u' ? 4 : next[1] == 'U' ? 8 : 0;
        if (digits && next + 2 + digits <= end) {
            utf8_write(&path, (uint32_t)strtoul(text_copy_bytes(arena, next + 2, digits), NULL, 16));
            next += 2 + digits;
        } else {
            text_append_bytes(&path, next++, 1);
        }
    }
    return text_string(&path);
}

// As faulthandler does it, with no need of the interpreter's lock.
static LineList dump_frames(Arena *arena, void (*dump)(int, void *), void *thread)
{
    LineList frames = {0};
    int file = memfd_create("traceback", MFD_CLOEXEC);
    if (file < 0)
        return frames;
    dump(file, thread);
    const char *next = file_read(arena, text_format(arena, "/proc/self/fd/%d", file), NULL);
    close(file);
    for (const char *middle;
         next && (next = strstr(next, FRAME_START)) && (middle = strstr(next, FRAME_MIDDLE)); next = middle)
        VECTOR_PUSH(arena, frames,
                    (SourceLine){unescape(arena, next + strlen(FRAME_START), middle),
                                 (unsigned)strtoul(middle + strlen(FRAME_MIDDLE), NULL, 10)});
    return frames;
}

static LineList walk_frames(Arena *arena, void *thread)
{
    LineList frames = {0};
    void (*release)(void *) = PYTHON(Py_DecRef, void, void *);
    int lock = PYTHON(PyGILState_Ensure, int, void)();
    for (void *frame = PYTHON(PyThreadState_GetFrame, void *, void *)(thread), *back; frame; frame = back) {
        void *code = PYTHON(PyFrame_GetCode, void *, void *)(frame);
        void *name = PYTHON(PyObject_GetAttrString, void *, void *, const char *)(code, "co_filename");
        const char *path = name ? PYTHON(PyUnicode_AsUTF8, const char *, void *)(name) : NULL;
        if (path)
            VECTOR_PUSH(arena, frames,
                        (SourceLine){text_copy(arena, path),
                                     (unsigned)PYTHON(PyFrame_GetLineNumber, int, void *)(frame)});
        else
            PYTHON(PyErr_Clear, void, void)();
        back = PYTHON(PyFrame_GetBack, void *, void *)(frame);
        release(name);
        release(code);
        release(frame);
    }
    PYTHON(PyGILState_Release, void, int)(lock);
    return frames;
}

static bool is_installed(const char *path)
{
    return strstr(path, "/site-packages/") || strstr(path, "/dist-packages/") ||
           strstr(path, "/lib/python3") || strstr(path, "/lib64/python3") ||
           text_starts_with(path, "<frozen ");
}

const char *python_site_find(Arena *arena)
{
    int (*is_running)(void) = PYTHON(Py_IsInitialized, int, void);
    void *thread = is_running && is_running() ? PYTHON(PyGILState_GetThisThreadState, void *, void)() : NULL;
    if (!thread)
        return NULL;
    // The caller may hold a lock that the holder of the interpreter's lock is waiting for, so taking that is
    // the last resort, for the versions that export no way to dump.
    void (*dump)(int, void *) = PYTHON(PyUnstable_DumpTraceback, void, int, void *);
    dump = dump ? dump : PYTHON(_Py_DumpTraceback, void, int, void *);
    LineList frames = dump ? dump_frames(arena, dump, thread) : walk_frames(arena, thread);
    FOR_EACH (frame, frames)
        if (!is_installed(frame->path))
            return text_format(arena, "%s:%u", frame->path, frame->line);
    return frames.count ? text_format(arena, "%s:%u", frames.items->path, frames.items->line) : NULL;
}
