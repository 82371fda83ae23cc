// The CUDA driver, loaded at run time so that everything starts on a machine without one.
#include "runtime-verify/gpu/driver.h"

#include <dlfcn.h>

#define QUOTE(name) #name
#define LOAD_CALL(name)                                                                                      \
    *(void **)&driver->name = dlsym(library, QUOTE(name));                                                   \
    if (!driver->name)                                                                                       \
        return "the NVIDIA driver is too old: it lacks " QUOTE(name);

const char *driver_load(Driver *driver)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return "there is no NVIDIA driver (libcuda.so.1 was not found)";
    DRIVER_CALLS(LOAD_CALL)
    *(void **)&driver->function_parameter = dlsym(library, "cuFuncGetParamInfo");
    *(void **)&driver->kernel_parameter = dlsym(library, "cuKernelGetParamInfo");
    return NULL;
}

size_t driver_parameter_size(const Driver *driver, void *kernel, size_t index)
{
    size_t offset = 0, size = 0;
    if (!driver->function_parameter || !driver->kernel_parameter)
        return 0;
    CUresult result = driver->function_parameter(kernel, index, &offset, &size);
    if (result == CUDA_ERROR_INVALID_HANDLE)
        result = driver->kernel_parameter(kernel, index, &offset, &size);
    return result == CUDA_SUCCESS ? size : 0;
}

const char *driver_error(const Driver *driver, CUresult result)
{
    const char *text = NULL;
    return driver->cuGetErrorString(result, &text) == CUDA_SUCCESS && text ? text : "unknown error";
}
