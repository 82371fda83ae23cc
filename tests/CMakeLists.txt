# Each test_*.c is one Check program; harness/ holds what they share. Each fuzz/*.c is one libFuzzer program.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(CHECK QUIET IMPORTED_TARGET check)
endif()
if(NOT CHECK_FOUND)
  message(FATAL_ERROR "The tests need Check and pkg-config. Run scripts/setup tests, which installs them, "
                      "or pass -DTPCHECK_TESTS=OFF.")
endif()

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
add_library(test_harness STATIC ${harness_sources})
add_dependencies(test_harness tpcheck)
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
  # libclang gives its threads a signal stack of its own, which AddressSanitizer would try to unmap.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=use_sigaltstack=0)
endforeach()

# Each scenarios/test_*.sh runs tpcheck on small projects; scenarios/lib.sh says how to write one.
file(GLOB scripts CONFIGURE_DEPENDS scenarios/test_*.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME ${name} COMMAND bash "${script}" "${PROJECT_BINARY_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=use_sigaltstack=0 SKIP_RETURN_CODE 77)
endforeach()

if(TPCHECK_FUZZ)
  file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
  foreach(source IN LISTS fuzz_sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(fuzzer_${name} "${source}")
    target_link_libraries(fuzzer_${name} PRIVATE tpcheck_analyzer)
    target_link_options(fuzzer_${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzzer_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY
                                                                        "${PROJECT_BINARY_DIR}/fuzz")
  endforeach()
endif()

# Each packaging/test_*.sh tries an installation of this build as a user would.
if(NOT TPCHECK_SANITIZE)
  file(GLOB scripts CONFIGURE_DEPENDS packaging/test_*.sh)
  foreach(script IN LISTS scripts)
    get_filename_component(name "${script}" NAME_WE)
    add_test(NAME ${name} COMMAND "${script}" "${PROJECT_BINARY_DIR}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS packaging)
  endforeach()
endif()
