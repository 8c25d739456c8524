cmake_minimum_required(VERSION 3.25)
project(bruit VERSION 0.1.0 LANGUAGES C CXX)

option(BRUIT_CUDA "Use CUDA when nvcc is found" ON)
option(BRUIT_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=fast;-fno-math-errno>")

include(cmake/cuda.cmake)
include(cmake/rows.cmake)

find_package(OpenMP REQUIRED COMPONENTS CXX)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel IOGeometry IOXML IOXMLParser)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)
find_library(CGNS_LIBRARY cgns REQUIRED)

bruit_folder(core USES fmt::fmt OpenMP::OpenMP_CXX)
bruit_folder(compute USES bruit_core)
target_include_directories(bruit_compute PUBLIC ${PROJECT_BINARY_DIR}/rows/generated)
bruit_folder(geometry USES bruit_core)
bruit_folder(parallel USES bruit_compute HIDES MPI::MPI_CXX)
bruit_folder(lbm USES bruit_parallel bruit_geometry)
# The assembler would fuse a few more products and sums, and other ones in each kernel, so schedules would differ in
# their last bits.
target_compile_options(bruit_lbm PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=-fmad=false>")
bruit_folder(gas USES bruit_parallel bruit_geometry)
bruit_folder(io USES bruit_parallel bruit_geometry
  HIDES ${CGNS_LIBRARY} ZLIB::ZLIB nlohmann_json::nlohmann_json
        VTK::CommonCore VTK::CommonDataModel VTK::IOGeometry VTK::IOXML VTK::IOXMLParser)
bruit_folder(blood USES bruit_lbm)
bruit_folder(case USES bruit_blood bruit_gas bruit_io HIDES tomlplusplus::tomlplusplus ${UDUNITS_LIBRARY})
bruit_folder(study USES bruit_case HIDES nlohmann_json::nlohmann_json)
include(cmake/examples.cmake)

add_executable(bruit src/cli/main.cpp)
target_link_libraries(bruit PRIVATE bruit_study CLI11::CLI11)
target_compile_definitions(bruit PRIVATE BRUIT_VERSION="${PROJECT_VERSION}")
target_compile_options(bruit PRIVATE -O0)  # it only parses arguments, and CLI11 is slow to optimise

if(BRUIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

add_subdirectory(bench)
