// A case as TOML, for the record of a run.
#pragma once

#include <string>

#include "case/case.hpp"

namespace bruit {

// read_case gives the same values back from any folder: paths are absolute, and waveforms are inline.
std::string case_text(const Case& setup);

// Parts of that: keys of [geometry], and the tables that follow it.
std::string lumen_text(const Case::Geometry::Lumen& lumen);
std::string cuts_text(const Case::Geometry& geometry);

}  // namespace bruit
