// Finding and loading the module that holds the engine.
#include <dlfcn.h>

#include "project/engine.h"
#include "support/files.h"
#include "support/path.h"

const char *engine_path(Arena *arena)
{
    const char *program = path_of_program(arena);
    const char *folder = program ? path_folder(arena, program) : ".";
    const char *beside = path_join(arena, folder, "tpcheck-engine.so");
    return file_is_regular(beside) ? beside : path_resolve(arena, folder, "../lib/tpcheck/tpcheck-engine.so");
}

const Engine *engine_load(Arena *arena, const char **error)
{
    const char *path = engine_path(arena);
    void *module = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    const Engine *engine = module ? dlsym(module, "tpcheck_engine") : NULL;
    if (!engine) {
        *error = text_format(arena, "the installation is incomplete: %s", dlerror());
        return NULL;
    }
    if (!text_equal(engine->version, TPCHECK_VERSION)) {
        *error = text_format(arena, "%s belongs to tpcheck %s; install tpcheck again", path, engine->version);
        return NULL;
    }
    return engine;
}
