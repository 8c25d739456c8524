// Runs a case inside the test program, on any device.
#pragma once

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

}  // namespace bruit::test
