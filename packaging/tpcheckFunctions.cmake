# tpcheck_target(TARGET [OPTION...])
#
# Checks each CUDA source of the target just before it is compiled, with the very same command line.
# The options go to tpcheck. A launcher that the target already has, such as ccache, is kept.
function(tpcheck_target target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "tpcheck_target: there is no target named '${target}'")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "tpcheck_target needs a Makefile or Ninja generator")
  endif()

  get_property(launcher GLOBAL PROPERTY TPCHECK_LAUNCHER)
  get_property(program TARGET tpcheck::tpcheck PROPERTY LOCATION)
  get_property(earlier_launcher TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER)
  set(command "${launcher}" "${program}" --quiet ${ARGN} -- ${earlier_launcher})
  set_property(TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER ${command})

  # Make does not notice a new launcher, and would leave the objects that it has unchecked.
  set(stamp "${CMAKE_BINARY_DIR}/CMakeFiles/tpcheck/${target}")
  file(CONFIGURE OUTPUT "${stamp}" CONTENT "@command@" @ONLY)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS "${stamp}"
                                                                                              "${program}")
  endforeach()
endfunction()
