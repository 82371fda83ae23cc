// What can be told of the project's files without parsing them.
#ifndef TPCHECK_PROJECT_SOURCE_SCAN_H
#define TPCHECK_PROJECT_SOURCE_SCAN_H

#include "link/index.h"
#include "project/project.h"

typedef enum { FILE_OTHER, FILE_CUDA_SOURCE, FILE_CUDA_HEADER, FILE_HOST_SOURCE, FILE_HOST_HEADER } FileKind;

FileKind file_kind(const char *path);

// Hidden folders, and those of build tools and package managers, which a walk passes over.
bool folder_name_is_skipped(const char *name);

// Whether a folder with these names in it holds build output, a cache or installed packages.
bool folder_is_generated(const StringList *names);

// Where a file's includes and definitions are looked for. The folder is the one that the user named.
const char *repository_of(Project *project, const char *path, const char *folder);

// Of the files below the folder. It is kept in the cache, where only the files that changed are read again.
SourceIndex *project_index(Project *project, const char *repository) __attribute__((returns_nonnull));

// Allows the files that are not excluded.
FileFilter project_file_filter(Project *project);

// Whether it uses CUDA itself, or starts copies or orders streams through the project's wrappers.
bool source_uses_cuda(Project *project, const char *path, const char *repository);

// From an index that is open, or else from the file.
const Outline *source_scan(Project *project, const char *path) __attribute__((returns_nonnull));

#endif
