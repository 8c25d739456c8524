# The papers' own experiments, and one of ours. Nothing in the product uses them.
add_executable(bruit-papers
  papers/main.cpp papers/measure.cpp papers/indirect.cpp papers/addressing.cpp papers/problems.cpp
  papers/two_copies.cpp)
if(BRUIT_HAS_CUDA)
  target_sources(bruit-papers PRIVATE papers/kernels.cu)
endif()
bruit_compile_together(bruit-papers)
target_include_directories(bruit-papers PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bruit-papers PRIVATE bruit_verify)
set_target_properties(bruit-papers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_test(NAME Papers.GiveTheFlowOfTheProduct COMMAND bruit-papers --quick)

add_executable(bruit-short-storage short_storage.cpp)
target_link_libraries(bruit-short-storage PRIVATE bruit_verify)
set_target_properties(bruit-short-storage PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
