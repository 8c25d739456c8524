#include "lbm/border/fit_receiver.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "geometry/fit.hpp"

namespace bruit::lbm {
namespace {

using Parabola = geometry::Fit<10>;
using Plane = geometry::Fit<4>;

constexpr double donor_reach = 2;  // in the donors' cells, which takes in 35 at most
// About nine links meet each cell's worth of wall.
constexpr double wall_hit_weight = 0.15;

double nearness_of(const Vec3& offset) {
  return std::pow(std::max(1 - dot(offset, offset) / (donor_reach * donor_reach), 0.0), 2);
}

Parabola::Row parabola_at(const Vec3& at) {
  return {1, at.x, at.y, at.z, at.x * at.x, at.y * at.y, at.z * at.z, at.x * at.y, at.x * at.z, at.y * at.z};
}

const std::vector<Int3>& border_links() {
  static const std::vector<Int3> links = links_of(Lattice::d3q27);
  return links;
}

// Whether the link that points most nearly at an offset, in the node's own cells, meets a wall before it.
bool is_walled_off(const BorderNode& node, const Vec3& offset) {
  const std::vector<Int3>& links = border_links();
  const auto link = std::ranges::max_element(links.begin() + 1, links.end(), {}, [&](const Int3& along) {
    return dot(unit(along.as<double>()), offset);
  });
  const double to_wall = node.to_wall[link - links.begin()];
  return to_wall > 0 && to_wall * norm(link->as<double>()) < norm(offset);
}

// Those that the nearest in the receiver's own lumen leads to. Others lie behind a thin wall.
std::vector<int> donors_in_lumen(const BorderNode& receiver, std::span<const BorderNode> donors,
                                 const DonorGrid& grid) {
  const auto offset = [&](int donor) {
    return donors[donor].place.as<double>() - grid.point_of(receiver.place);
  };
  std::vector<int> near;
  for (const Int3& place : grid.places_near(receiver)) {
    near.push_back(find_place(donors, place));
  }
  std::erase(near, -1);
  std::ranges::stable_sort(near, {}, [&](int donor) { return dot(offset(donor), offset(donor)); });
  const auto seed = std::ranges::find_if(
      near, [&](int donor) { return !is_walled_off(receiver, offset(donor) / grid.receiver_cell()); });
  if (seed == near.end()) {
    return {};
  }
  std::vector<int> joined = {*seed};
  near.erase(seed);
  for (std::size_t k = 0; k < joined.size(); ++k) {
    const BorderNode& from = donors[joined[k]];
    std::erase_if(near, [&](int donor) {
      const Int3 step = donors[donor].place - from.place;
      const bool joins =
          dot(step, step) <= 3 &&
          (from.cut >> (std::ranges::find(border_links(), step) - border_links().begin()) & 1) == 0;
      joined.insert(joined.end(), joins ? 1 : 0, donor);
      return joins;
    });
  }
  std::ranges::sort(joined);
  return joined;
}

}  // namespace

std::vector<Int3> DonorGrid::places_near(const BorderNode& receiver) const {
  const Vec3 point = point_of(receiver.place);
  const Int3 corner = Vec3{std::floor(point.x), std::floor(point.y), std::floor(point.z)}.as<int>();
  std::vector<Int3> places;
  for (int k = 0; k < 64; ++k) {
    const Int3 place = corner + Int3{k % 4 - 1, k / 4 % 4 - 1, k / 16 - 1};
    if (norm(place.as<double>() - point) < (receiver.compares ? 1 : donor_reach)) {
      places.push_back(place);
    }
  }
  return places;
}

int find_place(std::span<const BorderNode> nodes, const Int3& place) {
  const auto found = std::ranges::partition_point(nodes, [&](const BorderNode& node) {
    return std::tie(node.place.z, node.place.y, node.place.x) < std::tie(place.z, place.y, place.x);
  });
  return found != nodes.end() && found->place == place ? static_cast<int>(found - nodes.begin()) : -1;
}

std::vector<BorderTerm> fit_receiver(const BorderNode& receiver, std::span<const BorderNode> donors,
                                     const DonorGrid& grid) {
  std::vector<BorderTerm> terms;
  for (const int donor : donors_in_lumen(receiver, donors, grid)) {
    terms.push_back({donor, 1.0F / 8, 0, {}});
  }
  // A node that compares takes the mean of the eight in its cell.
  if (receiver.compares || terms.empty()) {
    return terms.size() == 8 ? terms : std::vector<BorderTerm>();
  }
  const auto offset = [&](const BorderTerm& term) {
    return donors[term.donor].place.as<double>() - grid.point_of(receiver.place);
  };
  Parabola velocity;
  Plane density;
  for (const BorderTerm& term : terms) {
    const Vec3 at = offset(term);
    velocity.add(parabola_at(at), nearness_of(at));
    density.add({1, at.x, at.y, at.z}, nearness_of(at));
    for (int link = 1; link < most_links; ++link) {
      if (const double to_wall = donors[term.donor].to_wall[link]; to_wall > 0) {
        const Vec3 hit = at + border_links()[link].as<double>() * to_wall;
        velocity.add(parabola_at(hit), wall_hit_weight * nearness_of(hit));
      }
    }
  }
  // A fit to few donors may magnify their differences. It is stiffened until it does not.
  for (double ridge = 1e-4;; ridge *= 4) {
    const Plane::Row of_density = density.influence(0, std::max(ridge, 1e-2));
    std::array<Parabola::Row, 4> of_velocity = {};
    for (int which = 0; which < 4; ++which) {
      of_velocity[which] = velocity.influence(which, ridge);
    }
    double gain = 0;
    for (BorderTerm& term : terms) {
      const Vec3 at = offset(term);
      const auto weight = [&](int which) {
        return nearness_of(at) * Parabola::product(of_velocity[which], parabola_at(at));
      };
      term.density = static_cast<float>(nearness_of(at) * Plane::product(of_density, {1, at.x, at.y, at.z}));
      term.velocity = static_cast<float>(weight(0));
      term.gradient = (Vec3{weight(1), weight(2), weight(3)} * grid.receiver_cell()).as<float>();
      gain += std::max(std::abs(term.density), std::abs(term.velocity));
    }
    if (!(gain > 3)) {
      return terms;
    }
  }
}

}  // namespace bruit::lbm
