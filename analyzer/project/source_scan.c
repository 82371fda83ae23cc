// What can be told of a source file without parsing it.
#include "project/source_scan.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "report/comments.h"
#include "support/path.h"
#include "support/source_text.h"
#include "support/text.h"

FileKind file_kind(const char *path)
{
    static const struct {
        const char *extension;
        FileKind kind;
    } kinds[] = {
        {".cu", FILE_CUDA_SOURCE},  {".cuh", FILE_CUDA_HEADER}, {".c", FILE_HOST_SOURCE},
        {".cc", FILE_HOST_SOURCE},  {".cpp", FILE_HOST_SOURCE}, {".cxx", FILE_HOST_SOURCE},
        {".c++", FILE_HOST_SOURCE}, {".h", FILE_HOST_HEADER},   {".hh", FILE_HOST_HEADER},
        {".hpp", FILE_HOST_HEADER}, {".hxx", FILE_HOST_HEADER}, {".inl", FILE_HOST_HEADER},
        {".inc", FILE_HOST_HEADER}, {".ipp", FILE_HOST_HEADER}, {".tpp", FILE_HOST_HEADER},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcasecmp(path_extension(path), kinds[i].extension) == 0)
            return kinds[i].kind;
    return FILE_OTHER;
}

static bool starts_with(Span word, const char *prefix)
{
    return word.bytes[0] == prefix[0] && word.length >= strlen(prefix) &&
           memcmp(word.bytes, prefix, strlen(prefix)) == 0;
}

static bool is_word(Span word, const char *wanted)
{
    return starts_with(word, wanted) && word.length == strlen(wanted);
}

// `next` is the first character after the word that is not blank.
static bool is_cuda_word(Span word, char next)
{
    static const char *const marks[] = {"__global__", "__syncthreads", "__syncwarp", "__shfl",
                                        "__ballot",   "__any_sync",    "__all_sync", "__match_a",
                                        "__reduce_",  "__threadfence", "threadIdx",  "cooperative_groups",
                                        "CUDAStream", "kCUDA",         "is_cuda",    "getCurrentCUDAStream"};
    static const char *const libraries[] = {"cuda",   "cu",       "cublas", "cusparse", "cufft",
                                            "curand", "cusolver", "cudnn",  "nccl"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts_with(word, marks[i]))
            return true;
    for (size_t i = 0; next == '(' && i < COUNT_OF(libraries); i++) {
        size_t length = strlen(libraries[i]);
        if (starts_with(word, libraries[i]) && word.length > length &&
            isupper((unsigned char)word.bytes[length]))
            return true;
    }
    return next == ':' && (is_word(word, "thrust") || is_word(word, "cub") || is_word(word, "cuda"));
}

static void scan_code(Arena *arena, const char *at, const char *end, SourceScan *scan)
{
    while (at < end) {
        Span word = {at, 0};
        while (at < end && (isalnum((unsigned char)*at) || *at == '_'))
            at++;
        word.length = (size_t)(at - word.bytes);
        if (!word.length) {
            // Longer runs of '<' are conflict markers and rulers in messages.
            while (at < end && *at == '<')
                at++;
            scan->mentions_cuda |= at - word.bytes == sizeof "<<<" - 1;
            at += at == word.bytes;
            continue;
        }
        while (at < end && isblank((unsigned char)*at))
            at++;
        char next = at < end ? *at : '\0';
        scan->mentions_cuda = scan->mentions_cuda || is_cuda_word(word, next);
        scan->has_main |= next == '(' && is_word(word, "main");
        if ((next == '"' || next == '<') && is_word(word, "include")) {
            const char *name = ++at;
            while (at < end && !strchr("\">\r\n", *at))
                at++;
            VECTOR_PUSH(arena, scan->includes, text_copy_bytes(arena, name, (size_t)(at - name)));
        }
    }
}

SourceScan source_scan_text(Arena *arena, Span text)
{
    SourceScan scan = {0};
    for (size_t at = 0; at < text.length;) {
        Span comment = next_comment(text, at);
        scan_code(arena, text.bytes + at, comment.bytes, &scan);
        at = (size_t)(comment.bytes - text.bytes) + comment.length;
    }
    return scan;
}

const SourceScan *source_scan(Arena *arena, Map *scans, const char *path)
{
    SourceScan *scan = map_get_text(scans, path);
    if (scan)
        return scan;
    scan = ARENA_NEW(arena, SourceScan);
    Arena *scratch = arena_create();
    SourceText text = {0};
    const char *error = NULL;
    if (source_text_read(scratch, path, &text, &error))
        *scan = source_scan_text(arena, (Span){text.bytes, text.size});
    else
        scan->is_unreadable = access(path, R_OK) != 0;
    arena_destroy(scratch);
    map_put_text(arena, scans, path, scan);
    return scan;
}
