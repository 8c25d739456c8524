// SimVascular's solvers do not take a waveform's samples, but the first terms of their Fourier series.
#pragma once

#include "models/vessel/simvascular/job.hpp"

namespace bruit::vessel::simvascular {

inline constexpr int most_modes = 1000;

// Refuses samples that are too few, or whose times do not rise.
void check_samples(const std::string& origin, const Series& samples);

// The mean is the first of the `modes`. The span of the samples is stretched to the period, which is then
// divided into so many intervals.
Waveform fourier_series(const Series& samples, int modes, double period, int intervals);

// What svSolver's presolver makes of a cap's samples. A .sjb file and a .svpre file differ only in the names.
struct PrescribedFlow {
  Setting shape;
  Setting period;
  Setting modes;
  Setting points;
  bool is_flipped = false;

  void apply(const Series& samples, const JobUnits& units, Face& face) const;
};

}  // namespace bruit::vessel::simvascular
