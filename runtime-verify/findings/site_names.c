// How evidence names a line or a probe's site.
#include "runtime-verify/findings/site_names.h"

#include "support/path.h"

const char *name_of_line(Arena *arena, const SarifFinding *finding, SourceLine line)
{
    const char *home = finding->sites.count
                           ? finding->sites.items[0].path
                           : member_text(json_object_get(finding->replay, "kernel"), "file", "");
    if (path_is_named(line.path, home))
        return text_format(arena, "line %u", line.line);
    return text_format(arena, "%s:%u", path_name(line.path), line.line);
}

const char *name_of_site(Arena *arena, const SarifFinding *finding, const ProbeSite *site)
{
    const SourceLine *line = lines_find(&site->frames, &finding->sites);
    line = line ? line : lines_find(&site->frames, &finding->causes);
    line = line ? line : site->frames.items;
    return line ? name_of_line(arena, finding, *line) : "a line of the toolkit";
}

const char *note_on_moved_site(Arena *arena, const SarifFinding *finding, const ProbeSite *site,
                               const LineList *lines)
{
    if (!lines->count || lines_find(&site->frames, lines))
        return "";
    return text_format(arena, " (nvcc left no such access at %s, so it was found by its address)",
                       name_of_line(arena, finding, lines->items[0]));
}
