# Turns CUDA on when nvcc is found. Kernels are compiled ahead of time and use the static runtime.
if(BRUIT_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()

if(BRUIT_CUDA AND CMAKE_CUDA_COMPILER)
  set(BRUIT_HAS_CUDA true)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    # PTX that the driver compiles for any card from Turing on, and machine code for Hopper from that same PTX.
    set(CMAKE_CUDA_ARCHITECTURES OFF)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_75$<COMMA>code=[sm_90$<COMMA>compute_75]>")
  endif()
  set(CMAKE_CUDA_FLAGS_RELEASE "-O1 -DNDEBUG" CACHE STRING "")  # for the host code, which only launches kernels
  enable_language(CUDA)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  # CMake 3.25 does not know CUDA_STANDARD 20, and would otherwise ask for it because CXX does.
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA17_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA17_EXTENSION_COMPILE_OPTION -std=c++20)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
else()
  set(BRUIT_HAS_CUDA false)
  message(STATUS "Building without CUDA: Bruit will run on the CPU only")
endif()
