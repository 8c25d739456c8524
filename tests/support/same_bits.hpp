// Arrays that must agree to the last bit.
#pragma once

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

namespace bruit::test {

// Arrays that are empty, or that hold a number which is not finite, prove nothing by agreeing, and so fail.
inline testing::AssertionResult same_bits(std::span<const double> a, std::span<const double> b) {
  if (a.empty() || a.size() != b.size()) {
    return testing::AssertionFailure() << "the sizes are " << a.size() << " and " << b.size();
  }
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (!std::isfinite(a[k]) || std::bit_cast<std::uint64_t>(a[k]) != std::bit_cast<std::uint64_t>(b[k])) {
      return testing::AssertionFailure() << "number " << k << " is " << a[k] << " and " << b[k];
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace bruit::test
