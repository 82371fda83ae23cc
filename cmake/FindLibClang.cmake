# Finds libclang and the resource directory that belongs to it, which holds clang's own CUDA headers.
#
# Looks under LibClang_ROOT alone if that is set, as a variable or in the environment; otherwise under
# CMAKE_PREFIX_PATH, the active conda environment and the distributions' folders, the newest first.
# Sets LibClang_VERSION (the major version), LibClang_LIBRARY, LibClang_INCLUDE_DIR and
# LibClang_RESOURCE_DIR, and defines the target LibClang::LibClang.

function(libclang_prefixes result)
  if(LibClang_ROOT OR DEFINED ENV{LibClang_ROOT})
    set(${result} ${LibClang_ROOT} $ENV{LibClang_ROOT} PARENT_SCOPE)
    return()
  endif()
  file(TO_CMAKE_PATH "$ENV{CMAKE_PREFIX_PATH}" from_environment)
  file(GLOB versioned /usr/lib/llvm-* /usr/lib/llvm[0-9]* /usr/lib/llvm/* /usr/lib64/llvm[0-9]*)
  list(SORT versioned COMPARE NATURAL ORDER DESCENDING)
  set(${result} ${CMAKE_PREFIX_PATH} ${from_environment} $ENV{CONDA_PREFIX} ${versioned} /usr/local /usr
      PARENT_SCOPE)
endfunction()

# Takes the header, the library and the resource directory from one prefix, so that their versions agree.
function(libclang_search)
  libclang_prefixes(prefixes)
  set(too_old "")
  foreach(prefix IN LISTS prefixes)
    file(GLOB libraries "${prefix}/lib/libclang.so" "${prefix}/lib64/libclang.so")
    file(GLOB wrappers "${prefix}/lib*/clang/*/include/__clang_cuda_runtime_wrapper.h")
    if(NOT libraries OR NOT wrappers OR NOT EXISTS "${prefix}/include/clang-c/Index.h")
      continue()
    endif()
    list(GET libraries 0 library)
    file(REAL_PATH "${library}" real_library)
    list(SORT wrappers COMPARE NATURAL ORDER DESCENDING)
    # Several versions' resources can share a prefix; the library's file name usually tells which is its own.
    if(real_library MATCHES "/libclang(-|\\.so\\.)([0-9]+)[^/]*$")
      set(own_wrappers ${wrappers})
      list(FILTER own_wrappers INCLUDE REGEX "/clang/${CMAKE_MATCH_2}[./]")
      list(PREPEND wrappers ${own_wrappers})
    endif()
    list(GET wrappers 0 wrapper)
    string(REGEX MATCH "^(.*/clang/([0-9]+)[^/]*)/include/[^/]*$" matched "${wrapper}")
    if(CMAKE_MATCH_2 VERSION_LESS LibClang_FIND_VERSION)
      string(APPEND too_old " The libclang in ${prefix} is version ${CMAKE_MATCH_2}, which is too old.")
      continue()
    endif()
    set(LibClang_VERSION "${CMAKE_MATCH_2}" PARENT_SCOPE)
    set(LibClang_RESOURCE_DIR "${CMAKE_MATCH_1}" PARENT_SCOPE)
    set(LibClang_LIBRARY "${library}" PARENT_SCOPE)
    set(LibClang_INCLUDE_DIR "${prefix}/include" PARENT_SCOPE)
    return()
  endforeach()
  message(
    FATAL_ERROR
      "tpcheck needs libclang ${LibClang_FIND_VERSION} or later, with its headers.${too_old}\n"
      "Install libclang-22-dev (apt) or clangdev (conda-forge), or run scripts/setup, which does that. "
      "If it is in an unusual place, pass -DLibClang_ROOT=PREFIX.")
endfunction()

libclang_search()
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibClang REQUIRED_VARS LibClang_LIBRARY LibClang_RESOURCE_DIR
                                  VERSION_VAR LibClang_VERSION)

if(NOT TARGET LibClang::LibClang)
  add_library(LibClang::LibClang UNKNOWN IMPORTED)
  set_target_properties(LibClang::LibClang PROPERTIES IMPORTED_LOCATION "${LibClang_LIBRARY}"
                                                      INTERFACE_INCLUDE_DIRECTORIES "${LibClang_INCLUDE_DIR}")
endif()
