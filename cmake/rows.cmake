if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(BRUIT_IS_X86 true)
else()
  set(BRUIT_IS_X86 false)
endif()
set(BRUIT_SWEEP_FLAGS "" CACHE STRING "Further flags for the CPU's unrolled kernels")
configure_file(cmake/built_with.hpp.in rows/generated/compute/built_with.hpp)

# Sets RESULT to an include path that shows src/NAME and nothing else.
function(bruit_view name result)
  cmake_path(GET name FILENAME last)
  cmake_path(GET name PARENT_PATH parent)
  set(view ${PROJECT_BINARY_DIR}/rows/${last})
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${view}/${name} SYMBOLIC)
  set(${result} ${view} PARENT_SCOPE)
endfunction()

# Compiles a target's .cpp files as one, which takes a fraction of the time, since their headers are read once.
# A file with options of its own stays apart.
function(bruit_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# bruit_folder(PATH [WITHOUT_SUBFOLDERS] USES targets... [HIDES targets...]) makes a library from src/PATH. It is
# named after the last part of that, such as bruit_vessel for models/vessel.
#
# Its include path holds a link to its own folder and those of the targets it uses, and never src/
# itself, so an include that runs against the rows in docs/architecture.md does not compile.
# X.cu is built only when there is CUDA; X.avx2.cpp and X.avx512.cpp only on x86, for that instruction set.
function(bruit_folder path)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WITHOUT_SUBFOLDERS" "" "USES;HIDES")
  cmake_path(GET path FILENAME name)
  set(folder ${PROJECT_SOURCE_DIR}/src/${path})
  bruit_view(${path} view)

  set(glob GLOB_RECURSE)
  if(arg_WITHOUT_SUBFOLDERS)
    set(glob GLOB)
  endif()
  file(${glob} sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  if(NOT BRUIT_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  if(NOT BRUIT_IS_X86)
    list(FILTER sources EXCLUDE REGEX "\\.avx[0-9]+\\.cpp$")
  endif()
  foreach(source ${sources})
    if(BRUIT_SWEEP_FLAGS AND source MATCHES "/(sweep|stage)(\\.avx[0-9]+)?\\.cpp$")
      set_source_files_properties(${source} PROPERTIES COMPILE_FLAGS ${BRUIT_SWEEP_FLAGS})
    endif()
    if(source MATCHES "\\.avx2\\.cpp$")
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-march=x86-64-v3")
    elseif(source MATCHES "\\.avx512\\.cpp$")
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-march=x86-64-v4")
    elseif(source MATCHES "\\.cu$")
      # CMake 3.31 and later would compile these as one too, on a single core.
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()

  if(sources)
    add_library(bruit_${name} STATIC ${sources})
    bruit_compile_together(bruit_${name})
    target_include_directories(bruit_${name} PUBLIC ${view})
    target_link_libraries(bruit_${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
  else()
    add_library(bruit_${name} INTERFACE)
    target_include_directories(bruit_${name} INTERFACE ${view})
    target_link_libraries(bruit_${name} INTERFACE ${arg_USES})
  endif()
endfunction()
