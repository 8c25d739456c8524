// Runs a case inside the test program, on any device.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "case/read_case.hpp"
#include "study/solve.hpp"
#include "study/validate/validator.hpp"

namespace bruit::test {

inline study::Solved solve_text(const std::string& text, const std::vector<std::string>& overrides = {},
                                const compute::Device& device = compute::Device::cpu()) {
  return study::solve_case(parse_case(text, "case.toml", overrides), {device});
}

// The largest difference in any velocity or pressure, over the largest value of its kind.
inline double gap(const study::Solved& a, const study::Solved& b) {
  const std::vector<io::Field> first = a.recorder->fields();
  const std::vector<io::Field> second = b.recorder->fields();
  double largest = 0;
  for (std::size_t field = 0; field < first.size(); ++field) {
    const auto [low, high] = std::ranges::minmax(first[field].values);
    EXPECT_GT(high - low, 0) << first[field].name;
    for (std::size_t k = 0; k < first[field].values.size(); ++k) {
      const double difference =
          std::abs(first[field].values[k] - second[field].values[k]) / std::max(-low, high);
      largest = difference <= largest ? largest : difference;
    }
  }
  return largest;
}

}  // namespace bruit::test
