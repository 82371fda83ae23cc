# Where installed programs look for their libraries. Our own paths are relative, so an installation can move.

# Bundled libraries sit in a folder named lib, since Debian's libclang looks for its own in ../lib.
set(TPCHECK_PRIVATE_DIR "lib/tpcheck")
set(TPCHECK_BUNDLE_DIR "${TPCHECK_PRIVATE_DIR}/lib")

file(RELATIVE_PATH to_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(CMAKE_INSTALL_RPATH "$ORIGIN/${to_libraries}")
if(TPCHECK_BUNDLE)
  # The first is for programs in bin, the second for what is in the private folder.
  list(PREPEND CMAKE_INSTALL_RPATH "$ORIGIN/../${TPCHECK_BUNDLE_DIR}" "$ORIGIN/lib")
  # Unlike RUNPATH, the older RPATH also serves the libraries' own needs, so they can be copied unchanged.
  add_link_options("$<$<LINK_LANGUAGE:C>:LINKER:--disable-new-dtags>")
else()
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# To make room for the path that it writes when installing, CMake pads a build tree's with empty entries. The
# loader takes those for the working directory, which is the repository being checked. So each target that is
# installed is linked with its final path, followed by the folders that the build tree needs.
function(tpcheck_link_with_final_rpath target installed_file)
  if(NOT TARGET ${target})
    return()
  endif()
  get_target_property(final ${target} INSTALL_RPATH)
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${ARGN})
  if(TPCHECK_BUNDLE)
    cmake_minimum_required(VERSION 3.21)
    # A bundle keeps no folder of the machine that built it.
    string(REPLACE ";" ":" final "${final}")
    install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${installed_file}\"
                       NEW_RPATH [[${final}]])")
  endif()
endfunction()
