// What a vessel's case asks to have measured, checked against its geometry.
#pragma once

#include "blood/examiner.hpp"
#include "case/case.hpp"

namespace bruit::study {

// The case is resolved. Throws InputError for a section outside the fluid, or a drop between unknown places.
blood::Examination plan_examination(const Case& setup, const blood::Vessel& vessel);

}  // namespace bruit::study
