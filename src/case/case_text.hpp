// A case as TOML, for the record of a run.
#pragma once

#include <string>

#include "case/case.hpp"

namespace bruit {

// read_case gives the same values back from any folder: paths are absolute, and waveforms are inline.
std::string case_text(const Case& setup);

}  // namespace bruit
