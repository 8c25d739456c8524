// A vessel's findings as its 3D view and its paths.
#pragma once

#include "study/report/run_record.hpp"

namespace bruit::study {

// Of a run with no answer, only the shape.
report::Scene vessel_scene(const RunRecord& run);
// None unless the run has sections.
std::optional<report::Paths> vessel_paths(const RunRecord& run);

}  // namespace bruit::study
