// The parts of names that stand for each trait.
#include "link/traits.h"

#include <ctype.h>
#include <string.h>

#include "support/vector.h"

typedef struct {
    const char *part;
    size_t length;
    CodeTraits traits;
} TraitPattern;

// clang-format off
#define PART(text, traits) {text, sizeof(text) - 1, traits}
// clang-format on

static CodeTraits traits_at(const char *name, size_t length, const TraitPattern *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (parts[i].part[0] == name[0] && parts[i].length <= length &&
            memcmp(name, parts[i].part, parts[i].length) == 0)
            return parts[i].traits;
    return 0;
}

static size_t lower_case_length(const char *name, size_t length)
{
    size_t count = 0;
    while (count < length && name[count] >= 'a' && name[count] <= 'z')
        count++;
    return count;
}

static bool holds(const char *name, size_t length, const char *part)
{
    return memmem(name, length, part, strlen(part));
}

// A call of the runtime or of a library is a prefix in lower case, and then capitalized words.
static CodeTraits traits_of_call(const char *name, size_t length, size_t prefix)
{
    static const TraitPattern calls[] = {
        PART("Memcpy", DOES_WAIT),
        PART("Memset", DOES_LAUNCH),
        PART("MemPrefetch", DOES_LAUNCH),
        PART("MallocHost", DOES_PIN),
        PART("MallocManaged", DOES_PIN),
        PART("MemAllocHost", DOES_PIN),
        PART("MemAllocManaged", DOES_PIN),
        PART("MemHost", DOES_PIN),
        PART("HostAlloc", DOES_PIN),
        PART("HostMalloc", DOES_PIN),
        PART("HostRegister", DOES_PIN),
        PART("Malloc", DOES_ALLOCATE),
        PART("Free", DOES_ALLOCATE),
        PART("StreamCreate", DOES_CREATE),
        PART("StreamWaitEvent", DOES_ORDER),
        PART("StreamBeginCapture", DOES_ORDER),
        PART("StreamEndCapture", DOES_ORDER),
        PART("StreamSynchronize", DOES_WAIT),
        PART("StreamQuery", DOES_WAIT),
        PART("EventRecord", DOES_ORDER),
        PART("EventSynchronize", DOES_WAIT),
        PART("EventQuery", DOES_WAIT),
        PART("DeviceSynchronize", DOES_WAIT),
        PART("ThreadSynchronize", DOES_WAIT),
        PART("CtxSynchronize", DOES_WAIT),
        PART("Launch", DOES_LAUNCH),
        PART("GraphLaunch", DOES_LAUNCH),
    };
    static const char *const runtimes[] = {"cuda", "cu", "hip", "gpu"};
    static const char *const libraries[] = {"cublas",   "cusparse", "cufft", "curand",
                                            "cusolver", "cudnn",    "nccl"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (strncmp(name, libraries[i], prefix) == 0 && !libraries[i][prefix])
            return holds(name, length, "Async")       ? DOES_COPY
                   : holds(name, length, "SetStream") ? DOES_ORDER
                                                      : DOES_LAUNCH;
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (strncmp(name, runtimes[i], prefix) == 0 && !runtimes[i][prefix]) {
            CodeTraits traits = traits_at(name + prefix, length - prefix, calls, COUNT_OF(calls));
            return traits == DOES_WAIT && holds(name, length, "Async") ? DOES_COPY : traits;
        }
    return 0;
}

CodeTraits traits_of_name(const char *name, size_t length)
{
    static const TraitPattern reserved[] = {
        PART("__global__", DOES_DEVICE), PART("__shared__", DOES_DEVICE),    PART("__sync", DOES_DEVICE),
        PART("__shfl", DOES_DEVICE),     PART("__ballot", DOES_DEVICE),      PART("__any_sync", DOES_DEVICE),
        PART("__all_sync", DOES_DEVICE), PART("__match_a", DOES_DEVICE),     PART("__reduce_", DOES_DEVICE),
        PART("__pipeline", DOES_DEVICE), PART("__threadfence", DOES_DEVICE),
    };
    static const TraitPattern others[] = {
        PART("threadIdx", DOES_DEVICE),
        PART("hipThreadIdx", DOES_DEVICE),
        PART("this_thread_block", DOES_DEVICE),
        PART("thread_rank", DOES_DEVICE),
        PART("getStreamFromPool", DOES_CREATE),
        PART("synchronize", DOES_WAIT),
        PART("thrust", DOES_LAUNCH),
    };
    if (length < sizeof "cuFree" - 1)
        return 0;
    if (name[0] == '_')
        return traits_at(name, length, reserved, COUNT_OF(reserved));
    if (!strchr("cghnst", name[0]))
        return 0;
    CodeTraits traits = traits_at(name, length, others, COUNT_OF(others));
    size_t prefix = lower_case_length(name, length);
    return traits || prefix == length || !isupper((unsigned char)name[prefix])
               ? traits
               : traits_of_call(name, length, prefix);
}
