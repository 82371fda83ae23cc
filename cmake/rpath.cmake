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
