#include "geometry/cutting/stub.hpp"

#include <algorithm>

namespace bruit::geometry::cutting {

// A tube keeps its width until a diameter behind its end. A bump widens all the way, a shallow sac has met
// its parent by then, and a deep one narrows to a neck.
std::optional<Opening> section_of_stub(const CrossCuts& cross_cuts, const Opening& across, double height) {
  const double radius = across.radius();
  const double step = 0.2 * radius;
  Vec3 centre = across.centre + across.normal * (height - radius);
  std::optional<Opening> first;
  double widest = 0;
  for (int steps = 5; steps <= 15; ++steps) {
    const std::optional<Loop> loop = cross_cuts.section_in({centre, across.normal}, 2 * radius);
    if (!loop || (first && loop->section.radius() > 1.25 * first->radius())) {
      return steps > 10 ? first : std::nullopt;
    }
    widest = std::max(widest, loop->section.radius());
    if (loop->section.radius() < 0.87 * widest) {
      return std::nullopt;
    }
    first = first.value_or(loop->section);
    centre = loop->section.centre - across.normal * step;
  }
  return first;
}

}  // namespace bruit::geometry::cutting
