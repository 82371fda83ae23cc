cmake_minimum_required(VERSION 3.20)
project(tpcheck VERSION 0.1.0 DESCRIPTION "Finds synchronization bugs in CUDA code" LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The build type" FORCE)
endif()

option(TPCHECK_TESTS "Build the tests, which need Check" ON)
option(TPCHECK_VERIFY "Build tpverify and its library" ON)
option(TPCHECK_BUNDLE "Install private copies of libclang, its headers, Z3 and the other libraries" OFF)
option(TPCHECK_WERROR "Treat the compiler's warnings as errors" OFF)
option(TPCHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TPCHECK_FUZZ "Build the libFuzzer programs in tests/fuzz; needs clang and TPCHECK_SANITIZE" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/flags.cmake)
include(cmake/rpath.cmake)

file(GLOB support_sources CONFIGURE_DEPENDS analyzer/support/*.c)
add_library(tpcheck_support STATIC ${support_sources})
target_include_directories(tpcheck_support PUBLIC analyzer)
target_link_libraries(tpcheck_support PUBLIC Dependency::xxHash Dependency::Jansson)

file(GLOB analyzer_sources CONFIGURE_DEPENDS analyzer/*/*.c analyzer/*/*/*.c analyzer/*/*/*/*.c
     rules/*.c)
list(FILTER analyzer_sources EXCLUDE REGEX "analyzer/(support/[^/]*|cli/main\\.c|project/engine\\.c)$")
add_library(tpcheck_analyzer STATIC ${analyzer_sources})
target_include_directories(tpcheck_analyzer PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(tpcheck_analyzer PRIVATE CLANG_RESOURCE_DIR="${LibClang_RESOURCE_DIR}")
target_link_libraries(tpcheck_analyzer PUBLIC tpcheck_support LibClang::LibClang Dependency::Z3
                                              Dependency::LibYAML Threads::Threads ${CMAKE_DL_LIBS})
tpcheck_embed(tpcheck_analyzer rule_pages "${PROJECT_SOURCE_DIR}/rules" "*.md")
tpcheck_embed(tpcheck_analyzer stand_in_headers "${PROJECT_SOURCE_DIR}/analyzer/cuda/headers" "*")

# The program loads libclang, through this module, only when it has to parse (analyzer/project/engine.h).
add_library(tpcheck_engine MODULE analyzer/project/engine.c)
target_link_libraries(tpcheck_engine PRIVATE tpcheck_analyzer)
target_link_options(tpcheck_engine PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(tpcheck_engine PROPERTIES OUTPUT_NAME tpcheck-engine PREFIX ""
                                                LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(tpcheck analyzer/cli/main.c)
target_link_libraries(tpcheck PRIVATE tpcheck_analyzer)
target_link_options(tpcheck PRIVATE LINKER:--as-needed)
add_dependencies(tpcheck tpcheck_engine)
if(TPCHECK_SANITIZE)
  # ASan looks for the C++ runtime once, at the start, and aborts when Z3 throws from one loaded later.
  target_link_libraries(tpcheck PRIVATE -Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state)
endif()

if(TPCHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TPCHECK_VERIFY)
  add_subdirectory(runtime-verify)
endif()
add_subdirectory(packaging)

tpcheck_link_with_final_rpath(tpcheck "${CMAKE_INSTALL_BINDIR}/tpcheck")
tpcheck_link_with_final_rpath(tpcheck_engine "${TPCHECK_PRIVATE_DIR}/tpcheck-engine.so")
tpcheck_link_with_final_rpath(tpverify "${CMAKE_INSTALL_LIBDIR}/libtpverify.so.1")
tpcheck_link_with_final_rpath(tpverify_command "${CMAKE_INSTALL_BINDIR}/tpverify" "$ORIGIN/lib")
