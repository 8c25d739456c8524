# What `cmake --install` copies. The result may be moved as a whole. A wheel takes only what runs.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE to_library)
set_target_properties(bruit PROPERTIES INSTALL_RPATH $ORIGIN/${to_library} BUILD_RPATH_USE_ORIGIN ON)
# For a VTK or an MPI that lies outside the loader's own folders, as on a cluster.
set_target_properties(bruit_api PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS bruit)
install(TARGETS bruit_api EXPORT bruit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(SKBUILD)
  # So that the wheel is whole once `make wheel` has added the libraries. src/case/units.cpp looks here.
  find_path(UDUNITS_DATABASE udunits2.xml PATHS ${CMAKE_SYSTEM_PREFIX_PATH} ${CMAKE_PREFIX_PATH}
    PATH_SUFFIXES share/xml/udunits share/udunits REQUIRED)
  install(DIRECTORY ${UDUNITS_DATABASE}/ DESTINATION share/udunits)
  return()
endif()

install(DIRECTORY include/bruit TYPE INCLUDE)
install(FILES src/core/error.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/bruit/core)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN *.out EXCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/bruit)
write_basic_package_version_file(bruit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT bruit NAMESPACE bruit:: FILE bruit-config.cmake DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/bruit-config-version.cmake DESTINATION ${package})
