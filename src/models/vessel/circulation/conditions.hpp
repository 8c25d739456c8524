// What holds at each opening of a vessel. Everything is in SI.
#pragma once

#include <cmath>
#include <string>
#include <variant>

#include "case/waveform.hpp"

namespace bruit::vessel {

enum class Profile { plug, parabolic, womersley };

struct Inflow {
  Waveform flow;  // positive into the vessel
  Profile profile = Profile::parabolic;
};

// p = p_c + proximal Q, with compliance dp_c/dt = Q - (p_c - distal_pressure) / distal.
// A resistance has only `proximal`, and a fixed pressure only `distal_pressure`.
struct Windkessel {
  double proximal = 0;
  double compliance = 0;
  double distal = 0;
  double distal_pressure = 0;

  // What is left of p_c - distal_pressure after this long with no flow.
  double decay_over(double time) const {
    return distal * compliance > 0 ? std::exp(-time / (distal * compliance)) : 0;
  }
};

// A fixed fraction of the total inflow at each instant.
struct Share {
  double fraction = 0;
};

struct Condition {
  std::string name;  // of the opening, in results
  std::variant<Inflow, Windkessel, Share> rule;
};

// Version 0.1 put the sponge right behind an outlet, and the grids of its checkpoints are tied to that.
enum class Outlets { sponge_at_cap, free };

}  // namespace bruit::vessel
