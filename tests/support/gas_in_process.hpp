// Runs a compressible case inside the test program, on any device.
#pragma once

#include <string>
#include <vector>

#include "models/any_case.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::test {

inline verify::GasSolved solve_gas(const std::string& text, const std::vector<std::string>& overrides = {},
                                   const compute::Device& device = compute::Device::cpu()) {
  return {std::get<aero::Case>(parse_any_case(text, "case.toml", overrides)), {device}};
}

}  // namespace bruit::test
