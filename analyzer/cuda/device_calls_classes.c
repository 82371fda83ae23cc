// What the classes of CUB and of cooperative groups stand for.
#include <string.h>

#include "cuda/device_calls.h"
#include "support/text.h"

static const char *without_cub(const char *name)
{
    // CUB_WRAPPED_NAMESPACE puts it inside another.
    const char *wrapped = strstr(name, "::cub::");
    return wrapped                           ? wrapped + strlen("::cub::")
           : text_starts_with(name, "cub::") ? name + strlen("cub::")
                                             : "";
}

bool device_type_is_collective(const char *name)
{
    return device_name_is_listed(
        "BlockReduce BlockScan BlockRadixSort BlockRadixRank BlockRadixRankMatch BlockMergeSort "
        "BlockDiscontinuity BlockAdjacentDifference BlockShuffle BlockRunLengthDecode "
        "BlockHistogram BlockExchange BlockLoad BlockStore WarpReduce WarpScan WarpLoad "
        "WarpStore WarpExchange WarpMergeSort",
        without_cub(name));
}

static CollectiveTraits warp_traits(const char *class_name, const char *type)
{
    // Reductions and scans only shuffle, where the number of lanes is a power of two.
    if (device_name_is_listed("WarpReduce WarpScan", class_name))
        return (CollectiveTraits){true, true, false, 1};
    if (device_name_is_listed("WarpLoad WarpStore", class_name)) {
        bool transposes = strstr(type, "TRANSPOSE");
        return (CollectiveTraits){true, transposes, transposes, 3};
    }
    return (CollectiveTraits){true, true, !strstr(type, "WARP_EXCHANGE_SHUFFLE"), 2};
}

CollectiveTraits device_collective_traits(const char *class_name, const char *method, const char *type,
                                          size_t argument_count)
{
    class_name = without_cub(class_name);
    if (text_starts_with(class_name, "Warp"))
        return warp_traits(class_name, type);
    CollectiveTraits traits = {.synchronizes = true, .uses_storage = true};
    if (device_name_is_listed("BlockLoad BlockStore", class_name)) {
        traits.synchronizes = traits.uses_storage = strstr(type, "TRANSPOSE");
        if (strstr(type, "_WARP_TRANSPOSE") && !strstr(type, "TIMESLICED"))
            traits.synchronizes = text_equal(method, "Store") && argument_count > 2; // only the guarded store
    } else if (text_equal(class_name, "BlockExchange")) {
        traits.synchronizes = !strstr(method, "WarpStriped") || strstr(type, "true");
    } else if (text_equal(class_name, "BlockHistogram")) {
        traits.uses_storage = !text_equal(method, "InitHistogram") && !strstr(type, "ATOMIC");
        traits.synchronizes = traits.uses_storage || text_equal(method, "Histogram");
    } else if (text_equal(method, "RunLengthDecode")) {
        // The constructor fills the storage and holds the barrier; this only reads.
        traits.synchronizes = traits.uses_storage = false;
    }
    return traits;
}

int device_group_of_type(const char *name)
{
    if (text_ends_with(name, "::thread_block"))
        return GROUP_BLOCK;
    if (text_ends_with(name, "::grid_group"))
        return GROUP_GRID;
    if (text_ends_with(name, "::cluster_group"))
        return GROUP_CLUSTER;
    return text_ends_with(name, "::coalesced_group") ? GROUP_COALESCED : 0;
}

bool device_type_is_group(const char *name)
{
    return text_starts_with(name, "cooperative_groups::") &&
           (device_group_of_type(name) || strstr(name, "::thread_group") || strstr(name, "_tile"));
}
