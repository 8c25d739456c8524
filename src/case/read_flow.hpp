// An inlet's `flow`: a steady quantity, or one cycle of samples from a file or from the case itself.
#pragma once

#include "blood/waveform.hpp"
#include "case/table.hpp"

namespace bruit {

blood::Waveform read_flow(const Value& flow);

}  // namespace bruit
