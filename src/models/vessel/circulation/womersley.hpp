// Developed flow in a round pipe with a periodic flow rate (Womersley 1955).
//
// Each harmonic obeys  i alpha^2 u = 1 + (r u')' / r  with u(1) = 0, which is solved on a fine radial
// grid and scaled to the harmonic's flow.
#pragma once

#include "case/waveform.hpp"

namespace bruit::vessel {

// The speed less that of a parabola with the same flow, times the pipe's area.
struct WomersleyTable {
  static constexpr int phases = 1024;  // equally spaced in the period
  static constexpr int radii = 129;    // from the axis to the wall, both included
  std::vector<float> values;           // [phase][radius]
};

// `alpha` is Womersley's number for the waveform's period, R sqrt(omega / nu).
WomersleyTable womersley_table(const Waveform& flow, double alpha);

}  // namespace bruit::vessel
