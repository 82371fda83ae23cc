// Looking a name up in the table of host calls. The rows are in host_calls_*.c.
#include "cuda/host_calls.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "support/text.h"
#include "support/words.h"

enum { LONGEST_HIP_NAME = 128 };

const HostLibrary host_libraries[] = {
    {"CUDA runtime and driver", cuda_calls, true},
    {"Thrust and CUB", thrust_calls, true},
    {"cuBLAS and other libraries", cublas_calls, true},
    {"PyTorch (ATen)", aten_calls, true},
    {"RMM and RAFT", rapids_calls, true},
    {"C and C++ library", standard_calls, false},
    {0},
};

static size_t without_suffix(const char *name, size_t length, const char *suffix)
{
    size_t size = strlen(suffix);
    return length > size && memcmp(name + length - size, suffix, size) == 0 ? length - size : length;
}

size_t host_call_stem_length(const char *name)
{
    size_t length = strlen(name);
    if (!text_starts_with(name, "cu"))
        return length;
    length = without_suffix(name, length, "_ptds");
    length = without_suffix(name, length, "_ptsz");
    length = without_suffix(name, length, "_64");
    size_t digits = length;
    while (digits > 0 && isdigit((unsigned char)name[digits - 1]))
        digits--;
    size_t stem = without_suffix(name, digits, "_v");
    return digits < length && stem < digits ? stem : length;
}

bool host_call_is_per_thread(const char *name)
{
    return text_ends_with(name, "_ptds") || text_ends_with(name, "_ptsz");
}

static const char *next_pattern(const char *pattern)
{
    const char *space = strchr(pattern, ' ');
    return space ? space + 1 : NULL;
}

static const HostCall *find_row(const HostCall *rows, const char *name)
{
    size_t length = host_call_stem_length(name);
    for (const HostCall *row = rows; row->names; row++)
        if (words_match(row->names, name, length))
            return row;
    return NULL;
}

// On an NVIDIA GPU, HIP's headers forward each call to CUDA's. The first prefix that matches counts.
static const char *without_hip(const char *name, char *buffer)
{
    static const char *const prefixes[][2] = {
        {"hipHostMalloc", "cudaHostAlloc"},
        {"hipHostFree", "cudaFreeHost"},
        {"hipMemcpyDtoH", "cuMemcpyDtoH"},
        {"hipMemcpyHtoD", "cuMemcpyHtoD"},
        {"hipMemcpyDtoD", "cuMemcpyDtoD"},
        {"hipMemsetD", "cuMemsetD"},
        {"hipModuleLaunch", "cuLaunch"},
        {"hipcub::", "cub::"},
        {"hipblas", "cublas"},
        {"hipfft", "cufft"},
        {"hiprand", "curand"},
        {"hipsolver", "cusolver"},
        {"hipsparse", "cusparse"},
        {"hip", "cuda"},
    };
    for (size_t i = 0; text_starts_with(name, "hip") && i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name, prefixes[i][0])) {
            snprintf(buffer, LONGEST_HIP_NAME, "%s%s", prefixes[i][1], name + strlen(prefixes[i][0]));
            return buffer;
        }
    return name;
}

static const HostCall *find_call(const char *name, bool only_cuda)
{
    char buffer[LONGEST_HIP_NAME];
    name = name ? without_hip(name, buffer) : NULL;
    for (const HostLibrary *library = host_libraries; name && library->title; library++) {
        const HostCall *row = library->uses_cuda || !only_cuda ? find_row(library->calls, name) : NULL;
        if (row)
            return row;
    }
    return NULL;
}

const HostCall *host_call_named(const char *name)
{
    const HostCall *call = find_call(name, false);
    // <cstring> and its kin may declare libc's functions in std.
    if (!call && name && text_starts_with(name, "std::"))
        call = find_row(standard_calls, name + strlen("std::"));
    return call;
}

ArgumentRole host_call_role(const HostCall *call, int argument)
{
    int length = (int)strlen(call->roles);
    if (length >= 2 && call->roles[length - 1] == '*' && argument >= length - 1)
        return (ArgumentRole)call->roles[length - 2];
    return argument < length ? (ArgumentRole)call->roles[argument] : ROLE_IGNORED;
}

int host_call_argument(const HostCall *call, ArgumentRole role)
{
    const char *found = strchr(call->roles, (char)role);
    return found ? (int)(found - call->roles) : -1;
}

int host_call_field_count(const HostCall *call)
{
    int count = 0;
    while (call->fields && call->fields[count].role)
        count++;
    return count;
}

static void expand(Arena *arena, const char *start, const char *pattern, StringList *names)
{
    int plain = (int)strcspn(pattern, "{ ");
    start = text_format(arena, "%s%.*s", start, plain, pattern);
    if (pattern[plain] != '{') {
        VECTOR_PUSH(arena, *names, start);
        return;
    }
    const char *rest = strchr(pattern, '}') + 1;
    for (const char *choice = pattern + plain + 1; choice < rest;) {
        int length = (int)strcspn(choice, ",}");
        expand(arena, text_format(arena, "%s%.*s", start, length, choice), rest, names);
        choice += length + 1;
    }
}

StringList host_call_names(Arena *arena, const HostCall *call)
{
    StringList names = {0};
    for (const char *pattern = call->names; pattern; pattern = next_pattern(pattern))
        expand(arena, "", pattern, &names);
    return names;
}

bool host_call_uses_cuda(const char *name)
{
    const HostCall *call = find_call(name, true);
    return call && (call->action != ACTION_NONE || call->behaviour->blocking != BLOCKS_NEVER) &&
           call->action != ACTION_LAST_ERROR;
}

bool host_call_is_runtime(const char *name)
{
    char buffer[LONGEST_HIP_NAME];
    name = without_hip(name, buffer);
    return text_starts_with(name, "cu") &&
           isupper((unsigned char)name[text_starts_with(name, "cuda") ? 4 : 2]);
}

bool host_call_returns_status(const char *name)
{
    static const HostCall rows[] = {
        {.names = "cu{blas,dnn,fft,rand,solver,sparse,tensor}* nccl* npp* cub::Device*"}, {0}};
    char buffer[LONGEST_HIP_NAME];
    name = without_hip(name, buffer);
    if (find_row(rows, name))
        return !strstr(name, "_to_") && !strstr(name, "Version");
    return host_call_is_runtime(name);
}

bool host_call_keeps_memory(const char *name)
{
    const HostCall *call = host_call_named(name);
    if (!call || strpbrk(call->roles, "dow") || call->fields)
        return false;
    switch (call->action) {
    case ACTION_NONE: // a row without roles says nothing of its arguments
        return call->roles[0] != '\0';
    case ACTION_FREE:
    case ACTION_FREE_IN_ORDER:
    case ACTION_REGISTER:
    case ACTION_UNREGISTER:
    case ACTION_REVEAL:
    case ACTION_DESTROY_STREAM:
    case ACTION_WAIT:
    case ACTION_QUERY:
    case ACTION_RECORD:
    case ACTION_ORDER:
    case ACTION_LAUNCH_GRAPH:
    case ACTION_BEGIN_CAPTURE:
    case ACTION_BIND_STREAM:
    case ACTION_POINTER_MODE:
        return true;
    default:
        return false;
    }
}
