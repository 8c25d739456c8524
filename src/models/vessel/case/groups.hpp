// A table of [outlets] that covers several openings, and how it divides its rule among them.
#pragma once

#include "geometry/centre_lines.hpp"
#include "models/vessel/circulation/conditions.hpp"

namespace bruit::vessel {

enum class Split { outlets, junctions };

constexpr std::array<std::string_view, 2> names(Split) {
  return {"outlets", "junctions"};
}

struct Group {
  Condition condition;  // with the total rule
  // It takes the openings with these names, which may hold *, or those beyond this point. With neither, it
  // takes all that are left.
  std::vector<std::string> openings = {};
  std::optional<Vec3> beyond = std::nullopt;
  double exponent = 2;  // of the diameter
  Split split = Split::outlets;

  bool takes_the_rest() const { return openings.empty() && !beyond; }
  bool needs_lines() const { return beyond || split == Split::junctions; }
};

// Whether each opening's way from the main inlet passes this point. Throws InputError if it is off the
// vessel.
std::vector<bool> openings_beyond(const Vec3& point, const geometry::CentreLines& lines);

// For each of these openings. They sum to 1.
std::vector<double> fractions_of(const Group& group, const std::vector<int>& members,
                                 const std::vector<geometry::Opening>& openings,
                                 const geometry::CentreLines& lines);

}  // namespace bruit::vessel
