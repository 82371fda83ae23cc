// Host bugs and their fixes, for the simulated driver. Each marked line is a site of a finding: its name,
// kind and role, and on its first site, the verdict that is due.
#include <cuda.h>

static CUstream first, second, free_running;
static CUevent event;
static CUdeviceptr buffer, other_buffer;
static volatile int *pinned, seen;

static void launch(CUstream stream, CUdeviceptr argument)
{
    cuLaunchKernel(NULL, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&argument}, NULL);
}

static void settle(void)
{
    cuStreamSynchronize(NULL);
    cuStreamSynchronize(free_running);
}

static void races(void)
{
    launch(first, buffer);  // site: a stream-race earlier
    launch(second, buffer); // site: a stream-race work confirmed
    settle();
    launch(first, buffer); // site: b stream-race earlier
    cuEventRecord(event, first);
    cuStreamWaitEvent(second, event, 0);
    launch(second, buffer); // site: b stream-race work not-reproduced
    settle();
    launch(first, buffer);        // site: c stream-race earlier
    launch(second, other_buffer); // site: c stream-race work not-reproduced
    settle();
    launch(first, buffer); // site: d stream-race earlier
    launch(NULL, buffer);  // site: d stream-race work not-reproduced
    settle();
    for (int i = 0; i < 2; i++)
        launch(i ? free_running : first, buffer); // site: e stream-race earlier
    launch(first, buffer);                        // site: e stream-race work confirmed
    settle();
    launch(first, buffer);  // site: f stream-race earlier
    seen = *pinned;         // site: f stream-race use confirmed
    launch(second, buffer); // site: g stream-race earlier
    cuStreamSynchronize(second);
    seen = *pinned; // site: g stream-race use not-reproduced
    settle();
}

static void other_kinds(void)
{
    launch(first, buffer);
    launch(first, buffer); // site: h wrong-stream work not-reproduced
    launch(NULL, buffer);  // site: i wrong-stream work confirmed
    launch(NULL, buffer);
    launch(NULL, buffer); // site: j wrong-stream work not-reproduced
    launch(NULL, buffer);
    cuMemcpyDtoHAsync((void *)pinned, buffer, sizeof *pinned, first);  // site: k pending-copy copy
    seen = *pinned;                                                    // site: k pending-copy use confirmed
    cuMemcpyDtoHAsync((void *)pinned, buffer, sizeof *pinned, second); // site: l pending-copy copy
    cuStreamSynchronize(second);
    seen = *pinned; // site: l pending-copy use not-reproduced
    settle();
    cuMemFree(other_buffer); // site: m implicit-sync call confirmed
}

int main(void)
{
    cuInit(0);
    cuStreamCreate(&first, CU_STREAM_DEFAULT);
    cuStreamCreate(&second, CU_STREAM_DEFAULT);
    cuStreamCreate(&free_running, CU_STREAM_NON_BLOCKING);
    cuEventCreate(&event, 0);
    cuMemAlloc(&buffer, sizeof(int));
    cuMemAlloc(&other_buffer, sizeof(int));
    cuMemHostAlloc((void **)&pinned, sizeof(int), 0);
    races();
    other_kinds();
    return 0;
}
