# Each test_*.c is one Check program; the other files here are the harness that they share.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
add_library(test_harness STATIC ${harness_sources})
target_link_libraries(test_harness PUBLIC tpcheck_analyzer PkgConfig::CHECK)
target_compile_definitions(test_harness PUBLIC SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}"
                                               BUILD_DIRECTORY="${PROJECT_BINARY_DIR}")

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_harness)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endforeach()
