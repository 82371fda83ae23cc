// Showing how far a run has come: one changing line on a terminal, and a line now and then in a log.
#include "project/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/utf8.h"

enum { SECONDS_BETWEEN_LINES = 15 };

static const char erase_line[] = "\r\033[K";

static time_t seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

// A line that wrapped could not be erased. No character is wider in cells than it is long in bytes.
static void show_on_terminal(Progress *progress, const char *name)
{
    enum { USUAL_WIDTH = 80 };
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

static void show(Progress *progress, const char *name)
{
    if (progress->is_wanted && progress->is_on_terminal) {
        show_on_terminal(progress, name);
    } else if (progress->is_wanted && seconds_now() - progress->last_line >= SECONDS_BETWEEN_LINES) {
        progress->last_line = seconds_now();
        fprintf(stderr, "tpcheck: checking [%zu/%zu] %s\n", progress->done, progress->total,
                utf8_visible(progress->arena, name));
    }
}

Progress progress_start(Arena *arena, bool is_wanted, size_t total)
{
    Progress progress = {.arena = arena, .is_wanted = is_wanted, .total = total, .last_line = seconds_now()};
    progress.is_on_terminal = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb");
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
