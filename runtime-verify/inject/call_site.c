// Finds the user's own line on the calling thread's stack.
#include "runtime-verify/inject/call_site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>

#include "runtime-verify/inject/debug_info.h"
#include "support/path.h"

// How well a frame tells the user where to look.
typedef enum { PLACE_USELESS, PLACE_IN_LIBRARY, PLACE_ADDRESS, PLACE_FUNCTION, PLACE_LINE } PlaceQuality;

typedef struct {
    PlaceQuality quality;
    const char *text;
} StackPlace;

static Map places_by_address, files_by_path;

void call_site_read_stack(CallStack *stack)
{
    void *returns[STACK_DEPTH];
    stack->count = (size_t)backtrace(returns, STACK_DEPTH);
    // A return address may already belong to the next line.
    for (size_t i = 0; i < stack->count; i++)
        stack->addresses[i] = (uintptr_t)returns[i] - 1;
}

static bool is_library_source(const char *path)
{
    static const char *const parts[] = {
        "/include/cccl/",  "/include/thrust/", "/include/cub/",  "/include/cuda/",  "/include/crt/",
        "/include/c++/",   "/include/ATen/",   "/include/c10/",  "/include/torch/", "/usr/include/",
        "/site-packages/", ".cudafe1.",        "/cuda_runtime.h"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(path, parts[i]))
            return true;
    return false;
}

// Static cudart and the template libraries are linked into the user's own file.
static bool is_library_function(const char *name)
{
    static const char *const starts[] = {
        "__cuda", "libcudart", "thrust::", "cub::", "cuda::", "std::", "_start"};
    // A template's name begins with its return type.
    const char *bare = name + strcspn(name, "<(");
    while (bare > name && bare[-1] != ' ')
        bare--;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(bare, starts[i]) || text_starts_with(name, starts[i]))
            return true;
    return text_starts_with(bare, "cuda") && bare[strlen("cuda")] >= 'A' && bare[strlen("cuda")] <= 'Z';
}

static StackPlace describe(Arena *arena, uintptr_t address)
{
    Dl_info symbol;
    struct link_map *object = NULL;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (!dladdr1((void *)address, &symbol, (void **)&object, RTLD_DL_LINKMAP))
        return (StackPlace){0};
    const char *path = loaded_object_path(arena, object->l_name), *name = path_name(path);
    const char *offset = text_format(arena, "%s+0x%" PRIxPTR, name, address - object->l_addr);
    if (loaded_object_is_system(path) || strstr(path, "-packages/")) {
        bool is_below_call = text_starts_with(name, "libcuda") || text_starts_with(name, "libcupti") ||
                             text_starts_with(name, "libtpverify");
        return (StackPlace){is_below_call ? PLACE_USELESS : PLACE_IN_LIBRARY, offset};
    }
    void **file = map_slot(arena, &files_by_path, path, strlen(path));
    if (!(*file = *file ? *file : debug_file_open(arena, path)))
        return (StackPlace){PLACE_ADDRESS, offset};
    LineList frames = debug_file_find_frames(arena, *file, address - object->l_addr);
    FOR_EACH (frame, frames)
        if (!is_library_source(frame->path))
            return (StackPlace){PLACE_LINE, text_format(arena, "%s:%u", frame->path, frame->line)};
    const char *function = debug_file_find_function(arena, *file, address - object->l_addr);
    if (!function)
        return (StackPlace){PLACE_ADDRESS, offset};
    if (frames.count || is_library_function(function))
        return (StackPlace){PLACE_IN_LIBRARY, offset};
    return (StackPlace){PLACE_FUNCTION, text_format(arena, "%s (%s)", function, offset)};
}

const char *call_site_find(Arena *arena, const char *python_place)
{
    CallStack stack;
    call_site_read_stack(&stack);
    StackPlace best = {PLACE_USELESS, "an unknown place"};
    for (size_t i = 0; i < stack.count && best.quality != PLACE_LINE; i++) {
        void **known = map_slot(arena, &places_by_address, &stack.addresses[i], sizeof stack.addresses[i]);
        if (!*known) {
            StackPlace place = describe(arena, stack.addresses[i]);
            *known = arena_copy(arena, &place, sizeof place);
        }
        const StackPlace *place = *known;
        best = place->quality > best.quality ? *place : best;
    }
    return best.quality != PLACE_LINE && python_place ? python_place : best.text;
}
