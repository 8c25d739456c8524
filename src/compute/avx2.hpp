// The AVX2 instruction set, for Pack. Only a file named *.avx2.cpp can include this.
#pragma once

#include <immintrin.h>

#include "compute/pack.hpp"

namespace bruit::compute {

template <class Number>
struct Avx2;

template <>
struct Avx2<double> : VectorMasks<double, 32> {
  BRUIT_INLINE static std::uint32_t bits_of(Mask mask) { return _mm256_movemask_pd(__m256d(mask)); }
  BRUIT_INLINE static Lanes load(Mask mask, const double* address, Lanes other) {
    return select(mask, _mm256_maskload_pd(address, __m256i(mask)), other);
  }
  BRUIT_INLINE static void store(Mask mask, double* address, Lanes values) {
    _mm256_maskstore_pd(address, __m256i(mask), values);
  }
  BRUIT_INLINE static Lanes root(Lanes a) { return _mm256_sqrt_pd(a); }
  BRUIT_INLINE static Lanes from_shorts(Vector<std::int16_t, width> values) {
    return _mm256_cvtepi32_pd(_mm_cvtepi16_epi32(_mm_loadu_si64(&values)));
  }
};

template <>
struct Avx2<float> : VectorMasks<float, 32> {
  BRUIT_INLINE static std::uint32_t bits_of(Mask mask) { return _mm256_movemask_ps(__m256(mask)); }
  BRUIT_INLINE static Lanes load(Mask mask, const float* address, Lanes other) {
    return select(mask, _mm256_maskload_ps(address, __m256i(mask)), other);
  }
  BRUIT_INLINE static void store(Mask mask, float* address, Lanes values) {
    _mm256_maskstore_ps(address, __m256i(mask), values);
  }
  BRUIT_INLINE static Lanes root(Lanes a) { return _mm256_sqrt_ps(a); }
  BRUIT_INLINE static Lanes from_shorts(Vector<std::int16_t, width> values) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(__m128i(values)));
  }
};

}  // namespace bruit::compute
