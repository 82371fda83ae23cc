// A main for each host fixture that lacks one. FIXTURE is the file to include, and DRIVE_name picks the call;
// a fixed twin is driven as its buggy one is.
#include <cstdio>
#include <cuda.h>
#include <vector>

#include FIXTURE

namespace driving
{

const int count = 1024;

template <typename T> T *on_device(size_t items = 16 * count)
{
    T *memory = nullptr;
    cudaMalloc(&memory, items * sizeof(T));
    cudaMemset(memory, 0, items * sizeof(T));
    cudaDeviceSynchronize();
    return memory;
}

template <typename T> T *pinned()
{
    T *memory = nullptr;
    cudaMallocHost(&memory, 16 * count * sizeof(T));
    return memory;
}

cudaStream_t new_stream()
{
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    return stream;
}

__global__ void produce_result(double *result)
{
    *result = 1;
}

void drive()
{
    cudaStream_t stream = new_stream();
    cudaStream_t streams[4] = {stream, new_stream(), new_stream(), new_stream()};
    float *first = on_device<float>(), *second = on_device<float>();
#if defined(DRIVE_chunk_results_pageable) || defined(DRIVE_chunk_results_pinned)
    total(first, streams);
#elif defined(DRIVE_capture_blocking_memcpy)
    record_step(first, second, count);
#elif defined(DRIVE_count_to_stack_int)
    std::vector<float> result;
    compact(first, second, on_device<int>(), count, result, stream);
#elif defined(DRIVE_driver_api_dtoh)
    CUfunction function = nullptr;
    cudaGetFuncBySymbol(&function, (const void *)produce_result);
    run_jitted(function, (CUdeviceptr)on_device<double>(), stream);
#elif defined(DRIVE_early_return_skips_sync)
    normalize(first, second, 0, stream);
#elif defined(DRIVE_event_recorded_before_copy)
    timed_decay(first, pinned<float>(), count, stream);
#elif defined(DRIVE_helper_copies_caller_loops_on_flag)
    label_components(on_device<int2>(), on_device<int>(), on_device<int>(), count, stream);
#elif defined(DRIVE_legacy_memcpy_nonblocking_stream)
    scaled_last_sample(first, second, count);
#elif defined(DRIVE_member_copied_in_other_method)
    PiEstimator estimator;
    estimator.init();
    estimator.estimate(on_device<float2>(), count);
#elif defined(DRIVE_pageable_upload_from_local_vector)
    plan_buckets(on_device<int>(), on_device<int>(), 64, count, stream);
#elif defined(DRIVE_pinned_raii_leaves_scope)
    build_row_table(on_device<float *>(), first, 32, 32, stream);
#elif defined(DRIVE_pinned_source_freed_early)
    window_signal(first, second, count, stream);
#elif defined(DRIVE_pipeline_blocking_memcpy)
    correct_frames(pinned<float>(), first, 6, count);
#elif defined(DRIVE_pipeline_launch_forgets_stream)
    master_channels(first, 4, count);
#elif defined(DRIVE_pipeline_pageable_download)
    render_tiles(first, 4, count);
#elif defined(DRIVE_pipeline_thrust_reduce)
    squared_norm(first, 4, count);
#elif defined(DRIVE_scratch_in_pipeline)
    float *device[4], *host[4];
    for (int i = 0; i < 4; i++) {
        device[i] = on_device<float>();
        host[i] = pinned<float>();
    }
    step(device, host, streams);
#elif defined(DRIVE_staging_refilled_in_loop)
    upload_file(std::fopen("/dev/zero", "rb"), on_device<char>(4 << 20), 4 << 20, stream);
#elif defined(DRIVE_stream_array_last_only)
    rectified_sum(first, count);
#elif defined(DRIVE_stream_query_polled_once)
    checksum(on_device<unsigned>(), on_device<unsigned>(), pinned<unsigned>(), count, stream);
#elif defined(DRIVE_sync_inside_maybe_empty_loop)
    age_shards({}, on_device<long>(), pinned<long>(), stream);
#elif defined(DRIVE_vector_destination_argmax)
    best_class(first, second, count, stream);
#elif defined(DRIVE_wrong_stream_synced)
    signal_energy(first, count);
#else
#error "this fixture has no driver"
#endif
}

} // namespace driving

int main()
{
    driving::drive();
    return cudaDeviceSynchronize() != cudaSuccess;
}
