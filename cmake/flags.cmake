# The compiler's flags for every C target: warnings, sanitizers and the fuzzer's coverage.

add_compile_definitions(_GNU_SOURCE TPCHECK_VERSION="${PROJECT_VERSION}")

set(c_flags -Wall -Wextra)
if(TPCHECK_WERROR)
  list(APPEND c_flags -Werror)
endif()
if(TPCHECK_SANITIZE)
  list(APPEND c_flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options("$<$<LINK_LANGUAGE:C>:-fsanitize=address$<COMMA>undefined>")
endif()
if(TPCHECK_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang" OR NOT TPCHECK_SANITIZE)
    message(FATAL_ERROR "TPCHECK_FUZZ needs -DCMAKE_C_COMPILER=clang and -DTPCHECK_SANITIZE=ON.")
  endif()
  list(APPEND c_flags -fsanitize=fuzzer-no-link)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_flags}>")
