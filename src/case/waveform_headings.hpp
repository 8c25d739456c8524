// What the text above a waveform's samples says of its two columns.
#pragma once

#include "case/heading.hpp"

namespace bruit {

// `other` is another quantity, or any in a unit that is not understood.
enum class Holding { unstated, time, phase, count, flow, speed, pressure, other };

constexpr std::string_view word_for(Holding values) {
  return values == Holding::flow ? "flow" : values == Holding::speed ? "speed" : "pressure";
}

// What a heading says, if it is taken for that of the times, or for that of the values.
Holding as_times(const Heading& heading);
Holding as_values(const Heading& heading);

struct WaveformHeadings {
  Heading times;
  Heading values;

  // Fills what the headings leave open from a remark, such as "# time in ms, flow in L/min".
  void learn_from(const Delimited::Row& title, Holding wanted);
  // The same from a cell that may hold only the values' unit.
  void learn_from(std::string_view cell, const Delimited::Row& row, Holding wanted);
};

}  // namespace bruit
