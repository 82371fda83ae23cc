// Drawing which threads of a block or a warp arrive.
#include "rules/picture.h"

#include <inttypes.h>
#include <string.h>

#include "support/text.h"

enum { CELLS = 8, MOST_RANGES = 4 };

// Returns how many members are listed.
static int64_t append_ranges(Text *text, const bool *arrives, int64_t count, bool wanted)
{
    int64_t ranges = 0, members = 0;
    for (int64_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && arrives[end] == arrives[first])
            end++;
        if (arrives[first] != wanted)
            continue;
        members += end - first;
        if (ranges < MOST_RANGES)
            text_append(text, end - first > 1 ? "%s%" PRId64 "-%" PRId64 : "%s%" PRId64, ranges ? ", " : "",
                        first, end - 1);
        ranges++;
    }
    if (ranges > MOST_RANGES)
        text_append(text, ", ... (%" PRId64 " in all)", members);
    return members;
}

const char *draw_arrivals(Arena *arena, const Witness *witness, bool only_warp, const char *members)
{
    int64_t start = only_warp ? witness_rank(witness, THREAD_FIRST) / WARP_SIZE * WARP_SIZE : 0,
            count = witness_thread_count(witness) - start;
    count = only_warp && count > WARP_SIZE ? WARP_SIZE : count;
    const bool *arrives = witness->arrives + start;
    Text text = {.arena = arena}, present = {.arena = arena}, absent = {.arena = arena};
    int64_t cells = count < CELLS ? count : CELLS;
    for (int64_t cell = 0; cell < cells; cell++) {
        int64_t first = cell * count / cells, end = (cell + 1) * count / cells, arriving = 0;
        for (int64_t i = first; i < end; i++)
            arriving += arrives[i];
        text_append(&text, "%s", arriving == end - first ? "\u2588" : arriving ? "\u2592" : "\u2591");
    }
    bool is_one = append_ranges(&present, arrives, count, true) == 1,
         one_is_absent = append_ranges(&absent, arrives, count, false) == 1;
    text_append(&text, "  %.*s %s", (int)strlen(members) - is_one, members, text_string(&present));
    if (only_warp)
        text_append(&text, " of warp %" PRId64, start / WARP_SIZE);
    text_append(&text, " arrive%s, %s do%s not", is_one ? "s" : "", text_string(&absent),
                one_is_absent ? "es" : "");
    return text_string(&text);
}
