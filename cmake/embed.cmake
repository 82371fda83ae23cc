# Compiles files into a target as a table of EmbeddedFile (analyzer/support/embedded.h).
# Included, it defines tpcheck_embed(); run as a script, it writes the table.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(tpcheck_embed target table folder pattern)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/${pattern}")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${table}.c")
    # The list is a dependency too, so that removing a file rewrites the table.
    file(CONFIGURE OUTPUT "${output}.list" CONTENT "${files}" @ONLY)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DTABLE=${table}" "-DFOLDER=${folder}" "-DOUTPUT=${output}" -P
              "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${files} "${output}.list" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endfunction()
  return()
endif()

file(READ "${OUTPUT}.list" files)
string(STRIP "${files}" files)
set(arrays "")
set(rows "")
set(index 0)
foreach(path IN LISTS files)
  file(RELATIVE_PATH name "${FOLDER}" "${path}")
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND arrays "static const char file_${index}[] = \"${bytes}\";\n")
  string(APPEND rows "    {\"${name}\", file_${index}, sizeof file_${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"support/embedded.h\"\n${arrays}const EmbeddedFile ${TABLE}[] = {\n${rows}    {0}};\n")
