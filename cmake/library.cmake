# libbruit.so, which holds every folder. src/api and src/cli are its two ways in.
file(GLOB api CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/api/*.cpp)
file(GLOB cli CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/*.cpp)

add_library(bruit_api SHARED ${api} ${cli})
bruit_compile_together(bruit_api)
add_library(bruit::bruit ALIAS bruit_api)
bruit_view(api view)
bruit_view(cli cli_view)
target_include_directories(bruit_api
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/rows/core>
  PRIVATE ${view} ${cli_view})
target_compile_features(bruit_api PUBLIC cxx_std_20)
target_link_libraries(bruit_api PRIVATE bruit_studies bruit_verify CLI11::CLI11 nlohmann_json::nlohmann_json)

set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(bruit_api PRIVATE LINKER:--version-script=${exports})
set_target_properties(bruit_api PROPERTIES OUTPUT_NAME bruit EXPORT_NAME bruit LINK_DEPENDS ${exports})
# A wheel cannot hold links, and would get a copy of the library for each.
if(NOT SKBUILD)
  set_target_properties(bruit_api PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
