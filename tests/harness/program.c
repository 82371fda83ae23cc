// Running the built tpcheck, and other programs, as a user would.
#include "tests/harness/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/files.h"
#include "support/path.h"
#include "support/subprocess.h"
#include "support/text.h"
#include "support/words.h"

// Check runs each test in a process of its own.
static Arena *arena;
static const char *scratch;
static json_t *documents;

void test_begin(void)
{
    arena = arena_create();
    documents = json_array();
    scratch = NULL;
    setenv("TPCHECK_CACHE_DIR", BUILD_DIRECTORY "/tests/cache", 1);
}

void test_end(void)
{
    if (scratch)
        folder_remove(scratch);
    json_decref(documents);
    arena_destroy(arena);
}

Arena *test_arena(void)
{
    return arena;
}

const char *test_folder(void)
{
    if (!scratch) {
        scratch = folder_create_temporary(arena);
        ck_assert_ptr_nonnull(scratch);
        ck_assert(folder_create(arena, path_join(arena, scratch, "work"), 0700));
        ck_assert_int_eq(chdir(path_join(arena, scratch, "work")), 0);
    }
    return path_join(arena, scratch, "work");
}

void put_bytes(const char *path, const char *bytes, size_t size)
{
    path = path_join(arena, test_folder(), path);
    ck_assert(folder_create(arena, path_folder(arena, path), 0700));
    ck_assert(file_replace(arena, path, bytes, size));
}

void put_file(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

const char *get_file(const char *path)
{
    const char *text = file_read(arena, path_join(arena, test_folder(), path), NULL);
    ck_assert_msg(text, "cannot read %s", path);
    return text;
}

StringList split_words(const char *line)
{
    StringList words = {0};
    ck_assert(words_split(arena, line, &words));
    return words;
}

Run run_words(StringList words)
{
    Subprocess subprocess = {words, NULL, path_join(arena, test_folder(), "../out"),
                             path_join(arena, test_folder(), "../errors")};
    pid_t process = subprocess_start(arena, &subprocess);
    ck_assert_msg(process > 0, "cannot start %s", words.items[0]);
    int status = subprocess_wait(process);
    return (Run){status, get_file(subprocess.output), get_file(subprocess.errors)};
}

Run run_line(const char *line)
{
    return run_words(split_words(line));
}

Run run_tpcheck(const char *arguments)
{
    StringList words = {0};
    VECTOR_PUSH(arena, words, TPCHECK_PROGRAM);
    ck_assert(words_split(arena, arguments, &words));
    return run_words(words);
}

json_t *parse_json(const char *text)
{
    json_error_t fault;
    json_t *document = json_loads(text, 0, &fault);
    ck_assert_msg(document, "not JSON: %s:\n%.1000s", fault.text, text);
    json_array_append_new(documents, document);
    return document;
}

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

void assert_has(const char *text, const char *part, bool is_wanted, const char *file, int line)
{
    ck_assert_msg(text && (strstr(text, part) != NULL) == is_wanted, "%s:%d: %s \"%s\" in:\n%.3000s",
                  path_name(file), line, is_wanted ? "no" : "unwanted", part, text ? text : "(nothing)");
}

void assert_status(Run run, int wanted, const char *file, int line)
{
    ck_assert_msg(run.status == wanted, "%s:%d: status %d, not %d:\n%.1500s%.1500s", path_name(file), line,
                  run.status, wanted, run.out, run.errors);
}

void assert_snapshot(const char *name, const char *text)
{
    const char *path = path_join(arena, SOURCE_DIRECTORY "/tests/snapshots", name);
    if (getenv("TPCHECK_UPDATE_SNAPSHOTS"))
        put_file(path, text);
    ck_assert_msg(text_equal(get_file(path), text),
                  "%s differs; if that is meant, run again with TPCHECK_UPDATE_SNAPSHOTS=1. Now:\n%.3000s",
                  path, text);
}
