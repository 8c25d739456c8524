// The cases in examples/ and validation/cases/, which are built into the program.
#pragma once

#include <string>
#include <vector>

#include "case/case.hpp"

namespace bruit::study {

std::vector<std::string> example_names();
Case example_case(const std::string& name, const std::vector<std::string>& overrides = {});

}  // namespace bruit::study
