// Gives each link of a Womersley inlet its flow for the steps until the next update.
#pragma once

#include "models/vessel/circulation/coupling.hpp"
#include "models/vessel/circulation/womersley.hpp"

namespace bruit::vessel {

struct ShapedLink {
  std::int32_t slot = 0;  // in Ports::pushes
  float parabolic = 0;    // its part of a parabolic flow
  float area = 0;         // its part of the cap
  float radius = 0;       // in steps of the table
};

struct ShapeInlet {
  const ShapedLink* links;
  const float* table;   // of WomersleyTable, in lattice units
  const float* excess;  // for each phase, the flow that the table's values would add over all links
  const Terminal* terminal;
  const Junction* junction;
  const double* inputs;
  int input_length;
  double phases_per_update;
  float* pushes;
  int pace;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    const ShapedLink link = links[i];
    const std::int64_t update = junction->updates - pace;
    const int inner = static_cast<int>(link.radius);
    const auto at = [&](std::int64_t row) {
      row %= WomersleyTable::phases;
      const float* values = table + row * WomersleyTable::radii + inner;
      const double speed = values[0] + (double{values[1]} - values[0]) * (double{link.radius} - inner);
      return link.area * speed - double{link.parabolic} * excess[row];
    };
    const double fade = inputs[update % Coupling::ring * input_length + fade_input];
    const auto push = [&](std::int64_t updates, double outflow) {
      const double phase = static_cast<double>(updates) * phases_per_update;
      const auto whole = static_cast<std::int64_t>(phase);
      const double departure = at(whole) + (at(whole + 1) - at(whole)) * (phase - static_cast<double>(whole));
      return pace * terminal->cells * ((1 - fade) * departure - link.parabolic * outflow);
    };
    const lbm::Drive drive = lbm::Drive::ramp(push(update, terminal->last_flow),
                                              push(update + pace, terminal->flow), terminal->substeps);
    pushes[link.slot] = static_cast<float>(drive.flow[0]);
    pushes[link.slot + 1] = static_cast<float>(drive.flow[1]);
  }
};

}  // namespace bruit::vessel
