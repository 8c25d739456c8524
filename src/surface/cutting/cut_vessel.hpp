// Openings that planes cut into a closed vessel.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "geometry/surface.hpp"

namespace bruit::surface {

struct PlaneCut {
  std::string name;
  Vec3 at;                     // in the lumen or on its wall
  std::optional<Vec3> normal;  // towards what is cut off; without it, that of the smallest section
};

// The message gives the cause and the remedy, but not the cut's name.
class CutError : public InputError {
 public:
  CutError(const PlaneCut& cut, const std::string& message) : InputError(message), name(cut.name) {}

  std::string name;
};

// A cut parts only the section around its point. What lies between the cuts is kept, and each opening takes
// its cut's name. docs/surfaces.md gives the rules.
geometry::VesselSurface cut_vessel(geometry::VesselSurface vessel, const std::vector<PlaneCut>& cuts);

}  // namespace bruit::surface
