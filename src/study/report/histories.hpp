// An incompressible run's tables as charts. Each list is empty if the run has nothing for it.
#pragma once

#include "study/report/run_record.hpp"

namespace bruit::study {

// Over the window of a flow that varies.
std::vector<report::Block> waveform_charts(const RunRecord& run);
std::vector<report::Block> line_charts(const RunRecord& run);
std::vector<report::Block> probe_charts(const RunRecord& run);
std::vector<report::Block> convergence_blocks(const RunRecord& run);

}  // namespace bruit::study
