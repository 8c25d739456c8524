// What the lumped model expects of a vessel's flow: the basis of every automatic choice.
#pragma once

#include <vector>

#include "blood/vessel.hpp"

namespace bruit::blood {

struct Forecast {
  double peak_speed = 0;
  double peak_reynolds = 0;  // on a section's mean speed and width
  double peak_drop = 0;      // between any two openings
  // How far sound travels in the vessel's longest resonance; a plain pipe's length.
  double acoustic_length = 0;
  // The inflow's range over its steepest slope; zero when steady.
  double rise_time = 0;
  // How long a steady flow takes to develop.
  double settling_time = 0;
  // For each opening, at the start of a period in the periodic state.
  std::vector<double> capacitor_pressures;
};

Forecast make_forecast(const Vessel& vessel);

}  // namespace bruit::blood
