// From the paths that the user gave to the files that are to be checked.
#include "project/inputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "project/source_scan.h"
#include "support/files.h"
#include "support/path.h"

static bool is_new(Project *project, Inputs *inputs, const char *path)
{
    if (map_get_text(&inputs->seen, path))
        return false;
    map_put_text(project->arena, &inputs->seen, path, inputs);
    return true;
}

static void complain(Project *project, const char *path, const char *reason)
{
    report_notice(project->report, NOTICE_NOT_CHECKED, (Location){.path = path},
                  text_format(project->arena, "not checked: %s", reason));
}

static void add_file(Project *project, Inputs *inputs, const char *path, const char *folder)
{
    inputs->has_excluded |= project_excludes(project, path);
    if (!is_new(project, inputs, path) || project_excludes(project, path))
        return;
    bool is_overlaid = file_source_overlay(project->settings->files, path);
    if (!is_overlaid && access(path, R_OK) != 0)
        complain(project, path, strerror(errno));
    else if (!is_overlaid && !file_is_regular(path))
        complain(project, path, "it is not a regular file");
    else
        VECTOR_PUSH(project->arena, inputs->files, (Input){path, folder});
}

static void walk(Project *project, Inputs *inputs, const char *folder, const char *named)
{
    Arena *arena = project->arena;
    StringList names;
    if (!is_new(project, inputs, folder))
        return;
    if (!folder_list(arena, folder, &names)) {
        const char *reason = strerror(errno);
        if (!project_excludes(project, folder))
            complain(project, folder, reason);
        return;
    }
    if (folder != named && folder_is_generated(&names))
        return;
    FOR_EACH (name, names) {
        const char *entry = path_join(arena, folder, *name), *path = entry;
        struct stat status;
        if (**name == '.' || lstat(entry, &status) != 0)
            continue;
        bool is_link = S_ISLNK(status.st_mode);
        if (is_link && project_excludes(project, entry))
            continue;
        if (is_link)
            path = path_resolve(arena, folder, *name);
        FileKind kind = file_kind(*name);
        if (is_link ? file_is_folder(path) : S_ISDIR(status.st_mode)) {
            // A link to a folder above would bring in everything beside the one that was named.
            if (!folder_name_is_skipped(*name) && !path_below(named, path))
                walk(project, inputs, path, named);
        } else if (kind == FILE_CUDA_SOURCE || kind == FILE_CUDA_HEADER) {
            add_file(project, inputs, path, named);
        } else if (kind != FILE_OTHER && file_is_regular(path)) {
            if (source_uses_cuda(project, path, repository_of(project, path, named)) ||
                source_scan(project, path)->is_unreadable)
                add_file(project, inputs, path, named);
            else
                map_put_text(arena, &inputs->passed_over, path, inputs);
        }
    }
}

// A file that is named gets the benefit of any doubt.
static bool is_plainly_no_cuda(Project *project, const Database *database, const char *path)
{
    FileKind kind = file_kind(path);
    if ((kind != FILE_HOST_SOURCE && kind != FILE_HOST_HEADER) || !file_is_regular(path))
        return false;
    const DatabaseEntries *entries = database_entries(database, path);
    const Outline *outline = source_scan(project, path);
    if (outline->hints_at_cuda || outline->is_unreadable || !outline->definitions.count ||
        project->settings->dumps_ir || (entries && database_uses_cuda(project, entries->items[0])))
        return false;
    SourceIndex *index =
        project_index(project, repository_of(project, path, path_folder(project->arena, path)));
    return !index_calls_wrapper(index, path, DOES_HOST_WORK | DOES_DEVICE);
}

void inputs_add(Project *project, Inputs *inputs, const char *name, const Database *database)
{
    const char *path = path_resolve(project->arena, project->report->working_directory, name);
    if (!*name)
        complain(project, NULL, "a path is empty");
    else if (file_is_folder(path))
        walk(project, inputs, path, path);
    else if (!is_plainly_no_cuda(project, database, path))
        add_file(project, inputs, path, path_folder(project->arena, path));
}
