// What a finished grid means for its ladder: the error bars, the verdict, and the next grid if there is one.
#pragma once

#include <functional>

#include "lattice/summary.hpp"

namespace bruit::lattice {

// For a summary that has its figures and its grid's own verdict. `room` gives the largest ratio by which
// memory would let the spacing shrink.
void judge_ladder(Summary& summary, const Case& setup, const std::function<double()>& room);

// Such as "drop to outlet 11.2 ± 0.5 mmHg, wall shear 3.9 ± 0.2 Pa".
std::string brief_answer(const Summary& summary);

}  // namespace bruit::lattice
