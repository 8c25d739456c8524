// Runs a vessel or a box inside the test program, on any device.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/extremes.hpp"
#include "models/any_case.hpp"
#include "support/same_bits.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::test {

inline verify::SolvedVessel solve_vessel(const std::string& text,
                                         const std::vector<std::string>& overrides = {}) {
  return {std::get<vessel::Case>(parse_any_case(text, "case.toml", overrides)), {compute::Device::cpu()}};
}

inline verify::SolvedBox solve_box(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return {std::get<box::Case>(parse_any_case(text, "case.toml", overrides)), {compute::Device::cpu()}};
}

template <class Model>
verify::Solved<Model> solve_example(const std::string& name, const std::vector<std::string>& overrides = {},
                                    const compute::Device& device = compute::Device::cpu()) {
  return {verify::Validator(device, true), name, overrides};
}

// What a vessel and a box both leave.
struct FinalFlow {
  explicit FinalFlow(const lattice::Model& model)
      : summary(model.summary()), fields(lattice::node_fields(model.on_grid(), nullptr)) {}

  lattice::Summary summary;
  std::vector<io::Field> fields;
};

inline FinalFlow solve_text(const std::string& text, const std::vector<std::string>& overrides = {},
                            const compute::Device& device = compute::Device::cpu()) {
  const AnyCase setup = parse_any_case(text, "case.toml", overrides);
  return std::holds_alternative<box::Case>(setup)
             ? FinalFlow(verify::SolvedBox(std::get<box::Case>(setup), {device}).model)
             : FinalFlow(verify::SolvedVessel(std::get<vessel::Case>(setup), {device}).model);
}

// The largest difference in any velocity or pressure, over the largest value of its kind. It is NaN, and so
// passes no limit, if any number is, or if there is nothing to compare.
inline double gap(const std::vector<io::Field>& first, const std::vector<io::Field>& second) {
  if (first.empty() || first.size() != second.size()) {
    return std::nan("");
  }
  double largest = 0;
  for (std::size_t field = 0; field < first.size(); ++field) {
    const std::vector<double>& one = first[field].values;
    const std::vector<double>& other = second[field].values;
    if (one.empty() || one.size() != other.size()) {
      return std::nan("");
    }
    const auto [low, high] = std::ranges::minmax(one);
    EXPECT_GT(high - low, 0) << first[field].name;
    for (std::size_t k = 0; k < one.size(); ++k) {
      largest = larger_or_nan(largest, std::abs(one[k] - other[k]) / std::max(-low, high));
    }
  }
  return largest;
}

inline double gap(const FinalFlow& a, const FinalFlow& b) {
  return gap(a.fields, b.fields);
}

// Of every velocity and pressure, which must not be uniform.
inline testing::AssertionResult same_bits(const FinalFlow& a, const FinalFlow& b) {
  const std::vector<io::Field>& first = a.fields;
  const std::vector<io::Field>& second = b.fields;
  if (const double found = gap(first, second); found != 0) {
    return testing::AssertionFailure() << "the gap is " << found;
  }
  for (std::size_t field = 0; field < first.size(); ++field) {
    if (testing::AssertionResult same = same_bits(first[field].values, second[field].values); !same) {
      return same << " in " << first[field].name;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace bruit::test
