# libtpverify and the tpverify command. They need the toolkit's headers to build, and load the driver and CUPTI
# only when they run.

file(GLOB ptx_sources CONFIGURE_DEPENDS ptx/*.c)
add_library(tpverify_ptx STATIC EXCLUDE_FROM_ALL ${ptx_sources})
target_include_directories(tpverify_ptx PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(tpverify_ptx PUBLIC tpcheck_support)
if(TARGET fuzzer_ptx)
  target_link_libraries(fuzzer_ptx PRIVATE tpverify_ptx)
endif()

find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(STATUS "No CUDA toolkit (12 or later) was found: building the analyzer alone, without tpverify.")
  return()
endif()
find_path(CUPTI_INCLUDE_DIR cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include")
mark_as_advanced(CUPTI_INCLUDE_DIR)
if(NOT CUPTI_INCLUDE_DIR)
  message(STATUS "The CUDA toolkit has no CUPTI (cupti.h): building the analyzer alone, without tpverify.")
  return()
endif()
find_path(LibDw_INCLUDE_DIR elfutils/libdwfl.h)
find_library(LibDw_LIBRARY dw)
find_library(LibElf_LIBRARY elf)
mark_as_advanced(LibDw_INCLUDE_DIR LibDw_LIBRARY LibElf_LIBRARY)
if(NOT LibDw_INCLUDE_DIR OR NOT LibDw_LIBRARY OR NOT LibElf_LIBRARY)
  message(STATUS "libdw was not found (libdw-dev, or conda-forge's elfutils): building the analyzer alone, without tpverify.")
  return()
endif()
find_package(Threads REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS findings/*.c gpu/*.c inject/*.c program/*.c replay/*.c trace/*.c)
add_library(tpverify_core STATIC ${core_sources})
target_include_directories(tpverify_core SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} "${CUPTI_INCLUDE_DIR}"
                                                       "${LibDw_INCLUDE_DIR}")
target_link_libraries(tpverify_core PUBLIC tpverify_ptx Dependency::Jansson "${LibDw_LIBRARY}" "${LibElf_LIBRARY}"
                                           Threads::Threads ${CMAKE_DL_LIBS})
tpcheck_embed(tpverify_core device_sources "${CMAKE_CURRENT_SOURCE_DIR}/device" "*")

# The library is loaded into other people's programs, so it shows them nothing but its interface. The driver
# keeps pointers into it, so it is never unloaded.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_library(tpverify SHARED commands.c)
target_include_directories(tpverify PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                           "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(tpverify PRIVATE tpverify_core)
target_link_options(tpverify PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,nodelete
                    LINKER:--undefined=InitializeInjection LINKER:--undefined=tpv_set_sync_debug_mode)
set_target_properties(tpverify PROPERTIES SOVERSION 1 LINK_DEPENDS "${exports}" PUBLIC_HEADER include/tpverify.h
                                          LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
configure_file(python/tpverify.py "${PROJECT_BINARY_DIR}/lib/tpverify/tpverify.py" COPYONLY)

add_executable(tpverify_command main.c)
target_link_libraries(tpverify_command PRIVATE tpverify tpcheck_support)
set_target_properties(tpverify_command PROPERTIES OUTPUT_NAME tpverify BUILD_RPATH_USE_ORIGIN ON)

install(TARGETS tpverify EXPORT tpcheckTargets)
install(TARGETS tpverify_command)
install(FILES python/tpverify.py DESTINATION "${CMAKE_INSTALL_LIBDIR}/tpverify")

if(TPCHECK_TESTS)
  add_subdirectory(tests)
endif()
