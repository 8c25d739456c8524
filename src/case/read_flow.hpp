// A flow, a speed or a pressure: a steady quantity, or one cycle of samples from a file or from the case
// itself.
#pragma once

#include "case/table.hpp"
#include "case/waveform.hpp"

namespace bruit {

// Sampling leaves a zero-mean wave with a small mean of either sign. As a fraction of the peak:
inline constexpr double sampling_error = 0.02;

// A case's waveforms then go to share_one_cycle().
Waveform read_flow(const Value& flow, const Dimension& measure = dimension::flow);

}  // namespace bruit
