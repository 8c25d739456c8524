// What lies behind the public Case.
//
// From here on `Case` is ambiguous outside bruit::v1, so this is the last header of any file that includes
// it.
#pragma once

#include "case/read_case.hpp"

// Last, for the same reason.
#include "bruit/bruit.hpp"

namespace bruit::inline v1 {

struct Case::State {
  std::filesystem::path file;
  std::string text;
  std::vector<std::string> overrides;
  AnyCase checked;
};

}  // namespace bruit::inline v1
