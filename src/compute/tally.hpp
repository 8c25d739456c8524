// Sums and a maximum that do not depend on the order of their terms, so that every number of threads
// and parts gives the same bits.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "compute/inline.hpp"

namespace bruit::compute {

struct Tally {
  static constexpr int sum_count = 5;
  // Sums are in fixed point and must stay below 8 in size, so terms are scaled to make means.
  static constexpr double resolution = 0x1p-60;

  std::int64_t sums[sum_count] = {};
  std::uint64_t peak = 0;  // a float's bits, above the index of the item that had it

  BRUIT_INLINE void set(int which, double term) { sums[which] = llrint(term * (1 / resolution)); }
  BRUIT_INLINE double sum(int which) const { return static_cast<double>(sums[which]) * resolution; }

  // `value` is not negative.
  BRUIT_INLINE void set_peak(float value, std::uint32_t index) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    peak = std::uint64_t{bits} << 32 | index;
  }
  std::uint32_t peak_index() const { return static_cast<std::uint32_t>(peak); }
  float peak_value() const {
    const auto bits = static_cast<std::uint32_t>(peak >> 32);
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }

  BRUIT_INLINE void add(const Tally& other) {
    for (int which = 0; which < sum_count; ++which) {
      // Unsigned, because a diverged flow may overflow.
      sums[which] = static_cast<std::int64_t>(static_cast<std::uint64_t>(sums[which]) + other.sums[which]);
    }
    peak = larger(peak, other.peak);
  }
};

}  // namespace bruit::compute
