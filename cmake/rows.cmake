# bruit_folder(NAME USES targets... [HIDES targets...]) makes the library bruit_NAME from src/NAME.
#
# Its include path holds a link to its own folder and those of the targets it uses, and never src/
# itself, so an include that runs against the rows in docs/architecture.md does not compile.
# X.cu is built when there is CUDA, and X.no_cuda.cpp in its place when there is none.
function(bruit_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HIDES")
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  set(view ${PROJECT_BINARY_DIR}/rows/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${folder} ${view}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  if(BRUIT_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.no_cuda\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()

  if(sources)
    add_library(bruit_${name} STATIC ${sources})
    target_include_directories(bruit_${name} PUBLIC ${view})
    target_link_libraries(bruit_${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
  else()
    add_library(bruit_${name} INTERFACE)
    target_include_directories(bruit_${name} INTERFACE ${view})
    target_link_libraries(bruit_${name} INTERFACE ${arg_USES})
  endif()
endfunction()
