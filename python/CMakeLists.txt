# The extension module. In the build folder, python/ is the whole package, for PYTHONPATH.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
  OUTPUT_VARIABLE pybind11_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(pybind11 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/bruit)
pybind11_add_module(bruit_python NO_EXTRAS module.cpp)
target_link_libraries(bruit_python PRIVATE bruit::bruit)
target_compile_options(bruit_python PRIVATE -O1)
set_target_properties(bruit_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})

if(SKBUILD)
  install(TARGETS bruit_python DESTINATION .)
else()
  file(MAKE_DIRECTORY ${package}/bin)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/bruit ${package}/bin/bruit SYMBOLIC)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/bruit bruit/*.py)
  foreach(script ${scripts})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/bruit/${script} ${package}/${script} SYMBOLIC)
  endforeach()
endif()
