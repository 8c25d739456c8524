# One test program for each folder under tests/, which mirrors src/. It is named after the last part of its path,
# such as test_vessel for models/vessel.
find_package(GTest REQUIRED)
include(GoogleTest)

# Small inputs that once went wrong.
add_compile_definitions(BRUIT_FAULTS="${CMAKE_CURRENT_SOURCE_DIR}/faults")

# For tests that run the built program.
add_library(program_runner STATIC support/program.cpp)
add_dependencies(program_runner bruit)
target_include_directories(program_runner PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(program_runner PRIVATE BRUIT_PROGRAM="$<TARGET_FILE:bruit>")
target_compile_options(program_runner PRIVATE -O0)
target_link_libraries(program_runner
  PUBLIC bruit_geometry GTest::gmock
  PRIVATE bruit_io nlohmann_json::nlohmann_json VTK::CommonCore VTK::CommonDataModel VTK::IOXML VTK::IOXMLParser)

# Tests preload this into the program.
add_library(disk_shim MODULE support/disk_shim.cpp)
target_compile_options(disk_shim PRIVATE -fno-sanitize=all)
target_link_options(disk_shim PRIVATE -fno-sanitize=all)
target_link_libraries(disk_shim PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(program_runner disk_shim)
target_compile_definitions(program_runner PUBLIC BRUIT_DISK_SHIM="$<TARGET_FILE:disk_shim>")

# And this is found in place of NVIDIA's driver.
add_library(old_driver SHARED support/old_driver.cpp)
set_target_properties(old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY old_driver)
add_dependencies(program_runner old_driver)
set_property(SOURCE cli/cards_test.cpp PROPERTY COMPILE_DEFINITIONS BRUIT_OLD_DRIVER="$<TARGET_FILE_DIR:old_driver>")

# These folders test whole cases. The libraries or the program do their work, so they are not optimised.
set(of_whole_cases case cli gas lattice run vessel box aero models studies verify)

# They share one precompiled header, which serves only files with the flags that it was compiled with.
add_library(case_test_flags INTERFACE)
target_compile_definitions(case_test_flags INTERFACE BRUIT_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")
target_compile_options(case_test_flags INTERFACE -O0)
target_link_libraries(case_test_flags INTERFACE program_runner bruit_studies bruit_verify)

file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]+$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  cmake_path(GET folder FILENAME name)
  set(target test_${name})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${target} ${sources})
  bruit_compile_together(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  if(NOT name IN_LIST of_whole_cases)
    target_compile_options(${target} PRIVATE -O1)
    target_link_libraries(${target} PRIVATE bruit_core bruit_${name})
  else()
    target_link_libraries(${target} PRIVATE case_test_flags)
    if(header_owner)
      target_precompile_headers(${target} REUSE_FROM ${header_owner})
    else()
      set(header_owner ${target})
      target_precompile_headers(${target} PRIVATE
        <algorithm> <complex> <filesystem> <fstream> <random> <fmt/format.h> <gmock/gmock.h>)
    endif()
  endif()
  if(name MATCHES "^(geometry|io)$")
    target_link_libraries(${target} PRIVATE bruit_surface)  # to close the vessels that they test on
  endif()
  if(name STREQUAL "io")
    target_link_libraries(test_io PRIVATE ${CGNS_LIBRARY} ZLIB::ZLIB VTK::CommonDataModel VTK::FiltersGeometry VTK::IOXML)
  endif()
  target_link_libraries(${target} PRIVATE GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endforeach()

# Installs Bruit, then builds and runs the example against that copy alone.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME Install.CopiesItsFiles COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
add_test(NAME Install.GivesTheProgram COMMAND ${prefix}/${CMAKE_INSTALL_BINDIR}/bruit --version)
add_test(NAME Install.ServesTheExample COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${prefix}/${CMAKE_INSTALL_DOCDIR}/examples/library ${CMAKE_CURRENT_BINARY_DIR}/consumer
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}
  --test-command poiseuille)
set_tests_properties(Install.CopiesItsFiles PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(Install.GivesTheProgram Install.ServesTheExample PROPERTIES FIXTURES_REQUIRED installed)

# Never built here. It tells clang-tidy how the example compiles.
add_library(example_flags OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/library/poiseuille.cpp)
target_link_libraries(example_flags PRIVATE bruit::bruit)
