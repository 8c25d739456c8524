// Tables of time and flow, as people, spreadsheets and other solvers save them.
#pragma once

#include "case/table.hpp"
#include "case/waveform_headings.hpp"

namespace bruit {

// In the file's own units. There are two values or more.
struct Samples {
  std::vector<double> times;  // rising, or none
  std::vector<double> values;
  WaveformHeadings headings;
  bool spans_cycle = false;  // its last time is known to be the end of the cycle
};

// From the `file` and `columns` of a waveform's table. `wanted` is a flow, a speed or a pressure.
Samples read_waveform(const Table& flow, Holding wanted);

}  // namespace bruit
