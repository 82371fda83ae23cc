// tpcheck: finds synchronization bugs in CUDA code.
#include "cli/commands.h"
#include "cli/explain_call.h"
#include "cli/output.h"
#include "lsp/server.h"
#include "project/engine.h"
#include "support/heap.h"

static int print_version(Arena *arena)
{
    printf("tpcheck %s\n", TPCHECK_VERSION);
    const char *error = NULL;
    const Engine *engine = engine_load(arena, &error);
    if (!engine)
        return print_error(arena, error);
    printf("with %s\n", engine->clang_version(arena));
    return STATUS_CLEAN;
}

static int serve(Arena *arena, const Options *options)
{
    // Each check then starts with libclang loaded. A failure shows in its diagnostics.
    const char *error = NULL;
    engine_load(arena, &error);
    return lsp_serve(&options->settings, explain_call);
}

static int run(Arena *arena, const StringList *words)
{
    Options options;
    const char *error = options_parse(arena, words, &options);
    if (options.shows_help) {
        options_print_help(stdout);
        return STATUS_CLEAN;
    }
    if (error)
        return print_error(arena, error);
    if (options.shows_version)
        return print_version(arena);
    if (has_output_file(&options) && !check_writable(arena, options.output))
        return STATUS_TROUBLE;
    if (options.command == COMMAND_LSP)
        return serve(arena, &options);
    if (options.command == COMMAND_EXPLAIN)
        return command_explain(arena, &options);
    return options.command == COMMAND_MERGE ? command_merge(arena, &options) : command_check(arena, &options);
}

int main(int count, char **arguments)
{
    heap_prefer_large_pages(8);
    Arena *arena = arena_create();
    StringList words = {0};
    for (int i = 1; i < count; i++)
        VECTOR_PUSH(arena, words, arguments[i]);
    int status = run(arena, &words);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = print_error(arena, "cannot write the output");
    arena_destroy(arena);
    return status;
}
