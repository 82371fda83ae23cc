# Finds the libraries that tpcheck is built on, and says how to install one that is missing.

# Where scripts/setup puts what it takes from conda-forge.
if("$ENV{XDG_DATA_HOME}" STREQUAL "")
  list(APPEND CMAKE_PREFIX_PATH "$ENV{HOME}/.local/share/tpcheck/dependencies")
else()
  list(APPEND CMAKE_PREFIX_PATH "$ENV{XDG_DATA_HOME}/tpcheck/dependencies")
endif()
list(APPEND CMAKE_SYSTEM_PREFIX_PATH $ENV{CONDA_PREFIX})

# Defines the target Dependency::NAME.
function(tpcheck_find_library name header library debian_package conda_package)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${library})
  find_library(${name}_LIBRARY ${library})
  mark_as_advanced(${name}_INCLUDE_DIR ${name}_LIBRARY)
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "tpcheck needs ${name} with its headers. Install ${debian_package} (apt) or "
                        "${conda_package} (conda-forge), or run scripts/setup, which does that.")
  endif()
  add_library(Dependency::${name} UNKNOWN IMPORTED)
  set_target_properties(Dependency::${name} PROPERTIES IMPORTED_LOCATION "${${name}_LIBRARY}"
                                                       INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
  # A conda prefix has GNU libiconv's header beside this one, and it hides glibc's.
  get_filename_component(folder "${${name}_LIBRARY}" DIRECTORY)
  if(EXISTS "${${name}_INCLUDE_DIR}/iconv.h" AND EXISTS "${folder}/libiconv.so")
    target_link_libraries(Dependency::${name} INTERFACE "${folder}/libiconv.so")
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(LibClang 21 REQUIRED)
tpcheck_find_library(Z3 z3.h z3 libz3-dev libz3)
tpcheck_find_library(Jansson jansson.h jansson libjansson-dev jansson)
tpcheck_find_library(LibYAML yaml.h yaml libyaml-dev yaml)
tpcheck_find_library(xxHash xxhash.h xxhash libxxhash-dev xxhash)
