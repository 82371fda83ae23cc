# What "cmake --install" installs besides tpverify's files, and the Debian package of it all.
include(CMakePackageConfigHelpers)

install(TARGETS tpcheck EXPORT tpcheckTargets)
install(TARGETS tpcheck_engine LIBRARY DESTINATION "${TPCHECK_PRIVATE_DIR}")
install(PROGRAMS compiler-launcher DESTINATION "${TPCHECK_PRIVATE_DIR}")
install(FILES ../docs/man/tpcheck.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES ../LICENSE ../NOTICE DESTINATION "${CMAKE_INSTALL_DOCDIR}")

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tpcheck")
configure_package_config_file(tpcheckConfig.cmake.in tpcheckConfig.cmake INSTALL_DESTINATION "${package_dir}"
                              PATH_VARS TPCHECK_PRIVATE_DIR)
write_basic_package_version_file(tpcheckConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tpcheckTargets NAMESPACE tpcheck:: DESTINATION "${package_dir}")
install(FILES tpcheckFunctions.cmake "${CMAKE_CURRENT_BINARY_DIR}/tpcheckConfig.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/tpcheckConfigVersion.cmake" DESTINATION "${package_dir}")

if(TARGET tpverify)
  file(RELATIVE_PATH to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
  configure_file(tpverify.pc.in tpverify.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/tpverify.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
  install(FILES ../docs/man/tpverify.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

if(TPCHECK_BUNDLE)
  configure_file(bundle.cmake.in bundle.cmake @ONLY)
  install(SCRIPT "${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tpcheck project" CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION "Reports divergent barriers, missing grid synchronization and unsynchronized
asynchronous copies, with no build, CUDA toolkit or GPU. tpverify confirms
the findings on a GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# clang's resource headers are data, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LibClang_VERSION}-dev")
include(CPack)
