// Where a waveform's cycle starts and ends.
#pragma once

#include "case/table.hpp"
#include "case/waveform.hpp"

namespace bruit {

// A time, or a heart rate such as "75 bpm".
double read_period(const Value& period);

// The `period` of a waveform's table, or else the one that its samples suggest. Their times start at 0.
double find_period(const Table& flow, const Series& samples, bool may_be_frames);

// With a last sample that repeats the first, one period later.
Series closed(Series samples, double period);

// Of another solver's samples, whose times rise from 0 to the period. It is steady if all values are equal,
// and otherwise none if the times are not so.
std::optional<Waveform> whole_cycle(const Series& samples);

struct Drive {
  Value source;
  Waveform* flow = nullptr;
};

// Refuses waveforms whose periods differ. The cycle starts at the earliest sample of any, and the others keep
// their delays.
void share_one_cycle(const std::vector<Drive>& drives);

}  // namespace bruit
