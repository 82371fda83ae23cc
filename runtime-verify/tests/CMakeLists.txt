# Each test_*.c is one Check program that needs nvcc at most. The suites in gpu/ show as skipped without a GPU.
file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_harness tpverify_core)
  target_compile_definitions(${name} PRIVATE NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
  add_dependencies(${name} tpverify_command)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endforeach()
# It sets breakpoints in itself.
target_compile_options(test_verify_inject PRIVATE -g -O0 -U_FORTIFY_SOURCE)

# One library stands in for both the driver and CUPTI.
set(simulated "${CMAKE_CURRENT_BINARY_DIR}/simulated")
add_library(simulated_driver SHARED simulated/driver.c)
target_include_directories(simulated_driver SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} "${CUPTI_INCLUDE_DIR}")
target_link_libraries(simulated_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
foreach(call cuCtxSynchronize cuDeviceGet cuDeviceGetAttribute cuDevicePrimaryCtxRetain cuFuncGetAttribute
             cuFuncGetModule cuFuncSetAttribute cuGetErrorString cuKernelGetFunction cuKernelGetParamInfo
             cuLaunchCooperativeKernel cuMemGetInfo_v2 cuMemcpyDtoD_v2 cuMemcpyDtoH_v2 cuMemcpyHtoD_v2
             cuMemcpyHtoDAsync_v2 cuModuleGetGlobal_v2 cuOccupancyMaxActiveBlocksPerMultiprocessor cuStreamQuery)
  target_link_options(simulated_driver PRIVATE "LINKER:--defsym=${call}=simulated_refusal")
endforeach()
# Those calls share one function, whatever their types.
target_compile_options(simulated_driver PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
set_target_properties(simulated_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${simulated}")
file(MAKE_DIRECTORY "${simulated}")
file(CREATE_LINK libcuda.so.1 "${simulated}/libcupti.so.14" SYMBOLIC)
add_executable(simulated_program simulated/program.c)
target_compile_options(simulated_program PRIVATE -g -O0 -U_FORTIFY_SOURCE)
target_link_libraries(simulated_program PRIVATE simulated_driver)
set_target_properties(simulated_program PROPERTIES OUTPUT_NAME program RUNTIME_OUTPUT_DIRECTORY "${simulated}")
target_compile_definitions(test_verify_simulated PRIVATE SIMULATED="${simulated}")
add_dependencies(test_verify_simulated simulated_program)

if(NOT CUDAToolkit_NVCC_EXECUTABLE)
  set_tests_properties(test_verify_compile PROPERTIES DISABLED ON)
endif()

# A library built with AddressSanitizer cannot be loaded into a program built without it.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
foreach(suite kernels races host streams counts cut_outs control twins sample program waits torch)
  add_test(NAME gpu_${suite} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/gpu/run_suite.py" ${suite}
                                     --build "${PROJECT_BINARY_DIR}")
  set_tests_properties(gpu_${suite} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu RESOURCE_LOCK gpu)
  list(APPEND python_tests gpu_${suite})
endforeach()
add_test(NAME test_verify_python COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_python_module.py")
set_tests_properties(test_verify_python PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/lib/tpverify")
if(TPCHECK_SANITIZE OR NOT Python3_FOUND)
  set_tests_properties(${python_tests} test_verify_python PROPERTIES DISABLED ON)
endif()
