// The cases in examples/ and validation/cases/, which are built into the program.
#pragma once

#include <string>
#include <vector>

#include "case/read_case.hpp"

namespace bruit::study {

std::vector<std::string> example_names();
AnyCase any_example(const std::string& name, const std::vector<std::string>& overrides = {});

inline Case example_case(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return std::get<Case>(any_example(name, overrides));
}
inline GasCase gas_example(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return std::get<GasCase>(any_example(name, overrides));
}

}  // namespace bruit::study
