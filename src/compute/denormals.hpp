// While one of these lives, its thread rounds denormal numbers to zero. The front of a wave spreading
// into fluid at rest is full of them, and x86 processors take a hundred times longer over each.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace bruit::compute {

class FlushDenormals {
 public:
#ifdef __x86_64__
  FlushDenormals() {
    _mm_setcsr(saved_ | flush_results | flush_operands);
  }
  ~FlushDenormals() {
    _mm_setcsr(saved_);
  }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  static constexpr unsigned flush_results = 1U << 15;
  static constexpr unsigned flush_operands = 1U << 6;
  unsigned saved_ = _mm_getcsr();
#else
  FlushDenormals() {}
#endif
};

}  // namespace bruit::compute
