# What keeps a build short: ccache, a precompiled header, and less optimisation outside the solvers.
set(BRUIT_HOST_FLAGS -O1 CACHE STRING "Optimisation of the folders above the solvers, in a Release build")
option(BRUIT_AVX "On x86, also compile the CPU's kernels for AVX2 and AVX-512" ON)
if(NOT BRUIT_AVX)
  set(CMAKE_SYSTEM_PROCESSOR generic)  # which has only the portable kernels
endif()

find_program(BRUIT_CCACHE ccache)
if(BRUIT_CCACHE)
  foreach(language CXX CUDA)
    if(NOT DEFINED CMAKE_${language}_COMPILER_LAUNCHER)
      # Paths relative to the checkout let one checkout use another's objects. The precompiled header needs the rest.
      set(CMAKE_${language}_COMPILER_LAUNCHER
        env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_SLOPPINESS=pch_defines,time_macros ${BRUIT_CCACHE})
    endif()
  endforeach()
endif()

# GCC otherwise collects its garbage many times in each file. The code that it writes is the same.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=786432>")

# From GCC 13 on, a file with less optimisation cannot use the precompiled header, and reads the headers itself.
if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  set(CMAKE_PCH_WARN_INVALID OFF)
endif()

# Call this after the last folder of src/ has its target.
function(bruit_shorten_build)
  set(headers algorithm array chrono cmath filesystem fstream functional map memory mutex numeric optional set span
    string unordered_map variant vector fmt/format.h)
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(bruit_compute PRIVATE ${headers})

  # At -O1, GCC 12 sees an overflow in std::string::resize where there is none.
  target_compile_options(bruit_io PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-stringop-overflow>)

  get_directory_property(targets BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "^bruit_")
  list(REMOVE_ITEM targets bruit_core bruit_compute)
  foreach(target ${targets})
    set(flags ${BRUIT_HOST_FLAGS})
    if(target MATCHES "^bruit_(geometry|surface|parallel|transport|lbm|steady|gas)$")
      set(flags "")
    elseif(target MATCHES "^bruit_(case|run|box|aero|models)$")
      set(flags -Og)  # they have no loop over nodes in each step
    elseif(target MATCHES "^bruit_(studies|verify|api)$")
      set(flags -O0)
    endif()
    target_compile_options(${target} PRIVATE "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:${flags}>")
    # The header serves only optimised files, and none with options of their own.
    if(NOT flags STREQUAL -O0)
      target_precompile_headers(${target} REUSE_FROM bruit_compute)
    endif()
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
      get_source_file_property(options ${source} COMPILE_OPTIONS)
      get_source_file_property(flags ${source} COMPILE_FLAGS)
      if(options OR flags)
        set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
      endif()
    endforeach()
  endforeach()
endfunction()
