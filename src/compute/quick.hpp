// Inverses and roots of ordinary positive numbers, to within a few roundings. A GPU's exact forms spend most
// of their time on zeros, infinities and the last bit.
#pragma once

#include "compute/inline.hpp"

namespace bruit::compute {

template <class T>
BRUIT_INLINE T quick_inverse(const T& a) {
#ifdef __CUDA_ARCH__
  T guess;
  if constexpr (sizeof(T) == 4) {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(a));
    return guess;
  } else {
    // The guess has 20 bits, and this step trebles them.
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(a));
    const T error = fma(-a, guess, 1.0);
    return fma(guess, fma(error, error, error), guess);
  }
#else
  return T(1) / a;
#endif
}

template <class T>
BRUIT_INLINE T quick_root(const T& a) {
#ifdef __CUDA_ARCH__
  T guess;
  if constexpr (sizeof(T) == 4) {
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(a));
    return guess;
  } else {
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(a));
    const T rough = a * guess;
    const T error = fma(-rough, guess, 1.0);
    return fma(rough * error, fma(0.375, error, 0.5), rough);
  }
#else
  return root(a);
#endif
}

// Of a number that is at most 1. A GPU has this for free after a product.
template <class T>
BRUIT_INLINE T positive_part(const T& a) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 4) {
    return __saturatef(a);
  }
#endif
  return larger(a, T(0));
}

template <class T>
BRUIT_INLINE T magnitude(const T& a) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::abs(a);
  } else {
    return larger(a, -a);
  }
}

template <class T>
BRUIT_INLINE T smaller(const T& a, const T& b) {
  return select(a < b, a, b);
}

}  // namespace bruit::compute
