// The line on a terminal that shows how far a run has come.
#include "project/progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/utf8.h"

static const char erase_line[] = "\r\033[K";

// A line that wrapped could not be erased. No character is wider in cells than it is long in bytes.
static void show(Progress *progress, const char *name)
{
    enum { USUAL_WIDTH = 80 };
    if (!progress->is_wanted)
        return;
    struct winsize window = {0};
    size_t width =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : USUAL_WIDTH;
    const char *count = text_format(progress->arena, "checking [%zu/%zu] ", progress->done, progress->total);
    name = utf8_visible(progress->arena, name);
    for (size_t length = strlen(count) + strlen(name); *name && (length >= width || (*name & 0xC0) == 0x80);
         length--)
        name++;
    fprintf(stderr, "%s%s%s", erase_line, count, name);
    progress->is_shown = true;
}

Progress progress_start(Arena *arena, bool is_wanted, size_t total)
{
    Progress progress = {.arena = arena, .is_wanted = is_wanted, .total = total};
    show(&progress, "");
    return progress;
}

void progress_step(Progress *progress, const char *name)
{
    progress->done++;
    show(progress, name);
}

void progress_clear(Progress *progress)
{
    if (progress->is_shown)
        fputs(erase_line, stderr);
    progress->is_shown = false;
}
