#include "geometry/blocks/pair_periodic.hpp"

#include <algorithm>

namespace bruit::geometry {
namespace {

// The right translation takes the end of some stretch to the end of another.
std::vector<Vec3> likely_shifts(const std::vector<SideEdge>& edges, const std::vector<int>& chosen) {
  std::vector<int> ends;
  for (const std::vector<int>& run : runs_of(edges, chosen)) {
    ends.insert(ends.end(), {run.front(), run.back()});
  }
  std::vector<Vec3> shifts;
  for (std::size_t k = 0; k < ends.size(); ++k) {
    for (std::size_t l = k + 1; l < ends.size(); ++l) {
      const SideEdge& a = edges[ends[k]];
      const SideEdge& b = edges[ends[l]];
      const auto fits = [&](const Vec3& shift) { return coincide(a, b, shift); };
      if (fits(b.end - a.start) && std::none_of(shifts.begin(), shifts.end(), fits)) {
        shifts.push_back(b.end - a.start);
      }
    }
  }
  return shifts;
}

}  // namespace

std::vector<int> pair_periodic(const std::vector<SideEdge>& edges, const std::vector<int>& periodic,
                               std::vector<Partner>& partners) {
  for (std::vector<int> left = periodic; !left.empty();) {
    // On evenly spaced sides a sheared translation also pairs some edges, but fewer.
    std::vector<std::array<int, 2>> best;
    Vec3 best_shift;
    for (const Vec3& shift : likely_shifts(edges, left)) {
      if (auto pairs = coinciding(edges, left, shift); pairs.size() > best.size()) {
        best = std::move(pairs);
        best_shift = shift;
      }
    }
    if (best.empty()) {
      break;
    }
    for (const std::array<int, 2>& pair : best) {
      partners[pair[0]] = {pair[1], best_shift};
      partners[pair[1]] = {pair[0], -best_shift};
    }
    std::erase_if(left, [&](int edge) { return partners[edge].edge != no_edge; });
  }
  std::vector<int> unpaired;
  for (const std::vector<int>& run : runs_of(edges, periodic)) {
    if (std::any_of(run.begin(), run.end(), [&](int edge) {
          return partners[edge].edge == no_edge || partners[edge].shift != partners[run[0]].shift;
        })) {
      unpaired.insert(unpaired.end(), run.begin(), run.end());
    }
  }
  return unpaired;
}

}  // namespace bruit::geometry
