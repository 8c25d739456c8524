// The cases in examples/ and validation/cases/, which are built into the program.
#pragma once

#include "models/any_case.hpp"

namespace bruit::verify {

AnyCase example(const std::string& name, const std::vector<std::string>& overrides = {});

}  // namespace bruit::verify
