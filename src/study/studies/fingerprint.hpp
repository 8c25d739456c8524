// A short text that changes with a case's settings and its files' contents, but not with where they lie.
#pragma once

#include <string>

#include "case/read_case.hpp"

namespace bruit::study {

// Limits on wall time are left out, since they do not change results.
std::string fingerprint(const AnyCase& setup);

}  // namespace bruit::study
