// The fluid, and what holds at each opening of a vessel. Everything is in SI.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <variant>

#include "blood/waveform.hpp"
#include "lbm/rheology/carreau_yasuda.hpp"

namespace bruit::blood {

struct Fluid {
  double density = 1060;
  double viscosity = 0.004;  // dynamic; at infinite shear if the fluid thins
  std::optional<lbm::CarreauYasuda> thinning = std::nullopt;

  double kinematic_viscosity() const { return viscosity / density; }
};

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

}  // namespace bruit::blood
