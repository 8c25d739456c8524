// What code needs in order to serve a CUDA thread and a CPU pack from one source.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#ifdef __CUDACC__
#define BRUIT_INLINE __host__ __device__ __forceinline__
#else
#define BRUIT_INLINE [[gnu::always_inline]] inline
#endif

namespace bruit::compute {

template <class Body, int... index>
BRUIT_INLINE void each_of(Body& body, std::integer_sequence<int, index...>) {
  (body.template operator()<index>(), ...);
}

// A loop whose index is a template argument, so that arrays stay in registers and zero terms drop out.
template <int count, class Body>
BRUIT_INLINE void each(Body body) {
  each_of(body, std::make_integer_sequence<int, count>{});
}

// The start of a sum. Compilers remove an addition of minus zero, but must keep one of plus zero.
template <class T>
BRUIT_INLINE T empty_sum() {
  return T(-0.0);
}

template <int sign, class T>
BRUIT_INLINE void add_signed(T& sum, const T& term) {
  if constexpr (sign > 0) {
    sum += term;
  } else if constexpr (sign < 0) {
    sum -= term;
  }
}

// Scalar forms of the operations that Pack has as friends.
template <class T>
BRUIT_INLINE T select(bool condition, T yes, T no) {
  return condition ? yes : no;
}

template <class T>
BRUIT_INLINE T larger(T a, T b) {
  return a > b ? a : b;
}

BRUIT_INLINE float root(float a) {
  return sqrtf(a);
}

BRUIT_INLINE double root(double a) {
  return sqrt(a);
}

template <class T, class Function>
BRUIT_INLINE T map_lanes(T a, Function function) {
  return function(a);
}

BRUIT_INLINE int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

// Reads data that no thread changes while the kernel runs.
template <class T>
BRUIT_INLINE T read_constant(const T* address) {
#ifdef __CUDA_ARCH__
  return __ldg(address);
#else
  return *address;
#endif
}

// A GPU has other threads to run while one waits for the memory.
BRUIT_INLINE void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

// Stores `value` only if no thread has changed the word from zero.
BRUIT_INLINE void store_first(std::uint32_t* word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  atomicCAS(word, 0, value);
#else
  std::uint32_t zero = 0;
  __atomic_compare_exchange_n(word, &zero, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

}  // namespace bruit::compute
