// The fractional flow reserve: in hyperaemia, the mean pressure at a place over that at the main inlet.
#pragma once

#include "lattice/summary.hpp"
#include "models/vessel/circulation/vessel.hpp"
#include "models/vessel/findings/findings.hpp"

namespace bruit::vessel {

// On the way to one outlet.
struct Artery {
  std::string outlet;
  double at_outlet = 0;
  double lowest = 0;
  Vec3 centre = {};                               // where it is lowest
  std::optional<double> distance = std::nullopt;  // from the inlet, if the paths are known
};

// The coronary outlets, or all outlets if none is coronary. The findings have their aortic pressure.
std::vector<Artery> arteries_of(const Vessel& vessel, const lattice::Summary& summary,
                                const Findings& findings);

}  // namespace bruit::vessel
