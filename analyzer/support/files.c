// Reading and writing whole files.
#include "support/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/path.h"
#include "support/text.h"
#include "support/words.h"

static char *read_descriptor(Arena *arena, int descriptor, size_t *size)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return NULL;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }
    size_t capacity = (size_t)status.st_size, length = 0;
    char *bytes = arena_allocate(arena, capacity + 1);
    while (length < capacity) {
        ssize_t count = read(descriptor, bytes + length, capacity - length);
        if (count == 0)
            break;
        if (count > 0)
            length += (size_t)count;
        else if (errno != EINTR)
            return NULL;
    }
    if (size)
        *size = length;
    return bytes;
}

char *file_read(Arena *arena, const char *path, size_t *size)
{
    // Opening a pipe would otherwise wait for a writer.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return NULL;
    char *bytes = read_descriptor(arena, descriptor, size);
    int error = errno;
    close(descriptor);
    errno = error;
    return bytes;
}

bool file_write_all(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        ssize_t count = write(descriptor, bytes, size);
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            bytes += count;
            size -= (size_t)count;
        }
    }
    return true;
}

static bool write_and_close(int descriptor, const char *bytes, size_t size)
{
    if (descriptor < 0)
        return false;
    bool is_written = file_write_all(descriptor, bytes, size);
    return close(descriptor) == 0 && is_written;
}

static bool write_and_rename(Arena *arena, const char *path, const char *bytes, size_t size, mode_t mode)
{
    char *temporary = text_copy(arena, path_join(arena, path_folder(arena, path), ".tpcheck-XXXXXX"));
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    fchmod(descriptor, mode);
    if (write_and_close(descriptor, bytes, size) && rename(temporary, path) == 0)
        return true;
    int error = errno;
    unlink(temporary);
    errno = error;
    return false;
}

bool file_replace(Arena *arena, const char *path, const char *bytes, size_t size)
{
    struct stat status;
    mode_t mask = umask(0);
    umask(mask);
    mode_t mode = 0666 & ~mask;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode) || text_starts_with(path, "/dev/std") ||
            text_starts_with(path, "/dev/fd/"))
            return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, size);
        mode = status.st_mode & 0777;
        path = path_resolve(arena, ".", path);
    }
    // Ctrl-C waits, so that no temporary file is left behind.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool is_written = write_and_rename(arena, path, bytes, size, mode);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_written;
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_create(Arena *arena, const char *path, unsigned mode)
{
    if (file_is_folder(path))
        return true;
    const char *parent = path_folder(arena, path);
    if (!text_equal(parent, path) && !folder_create(arena, parent, mode))
        return false;
    return mkdir(path, mode) == 0 || (errno == EEXIST && file_is_folder(path));
}

bool folder_list(Arena *arena, const char *path, StringList *names)
{
    *names = (StringList){0};
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            VECTOR_PUSH(arena, *names, text_copy(arena, entry->d_name));
    closedir(folder);
    words_sort(names);
    return true;
}

const char *folder_create_temporary(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    char *path = text_copy(arena, path_join(arena, parent && *parent ? parent : "/tmp", "tpcheck-XXXXXX"));
    return mkdtemp(path) ? path_resolve(arena, ".", path) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
