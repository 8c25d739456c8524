# One test program for each folder under tests/, which mirrors src/.
find_package(GTest REQUIRED)
include(GoogleTest)

# For tests that run the built program.
add_library(program_runner STATIC support/program.cpp)
add_dependencies(program_runner bruit)
target_include_directories(program_runner PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(program_runner PRIVATE BRUIT_PROGRAM="$<TARGET_FILE:bruit>")
target_compile_options(program_runner PRIVATE -O0)
target_link_libraries(program_runner
  PUBLIC bruit_geometry GTest::gmock
  PRIVATE nlohmann_json::nlohmann_json VTK::CommonCore VTK::CommonDataModel VTK::IOXML VTK::IOXMLParser)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders support)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${folder} ${sources})
  bruit_compile_together(test_${folder})
  target_include_directories(test_${folder} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(test_${folder} PRIVATE -O1)
  target_link_libraries(test_${folder} PRIVATE $<TARGET_NAME_IF_EXISTS:bruit_${folder}> GTest::gmock GTest::gtest_main)
  if(folder STREQUAL "api")
    target_link_libraries(test_api PRIVATE bruit_core)
  endif()
  if(folder STREQUAL "io")
    target_link_libraries(test_io PRIVATE ${CGNS_LIBRARY} ZLIB::ZLIB VTK::CommonDataModel VTK::IOXML)
  endif()
  if(folder MATCHES "^(study|cli)$")
    target_link_libraries(test_${folder} PRIVATE program_runner)
    target_compile_definitions(test_${folder} PRIVATE BRUIT_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")
    target_compile_options(test_${folder} PRIVATE -O0)  # the program does their work
  endif()
  gtest_discover_tests(test_${folder} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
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
