// A receiver's weights on its donors. The velocity is a parabola in all directions, fitted by least squares
// to the donors and to the places where their links meet the wall. The density is a plane.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "lbm/node/border.hpp"

namespace bruit::lbm {

// A node of either level, as every part knows it.
struct BorderNode {
  Int3 place;
  std::uint32_t cut = 0;                       // bit i: link i is cut
  std::array<float, most_links> to_wall = {};  // the part of each link before the wall; zero if there is none
  bool compares = false;
};

// How the donors' grid lies to the receivers'.
struct DonorGrid {
  bool is_finer = false;

  // In the donors' cells.
  double receiver_cell() const { return is_finer ? 2 : 0.5; }
  Vec3 point_of(const Int3& receiver) const {
    return (receiver.as<double>() + Vec3{0.5, 0.5, 0.5}) * receiver_cell() - Vec3{0.5, 0.5, 0.5};
  }
  // The places whose nodes may be a receiver's donors.
  std::vector<Int3> places_near(const BorderNode& receiver) const;
};

// The index of the node at a place among nodes in the grid's order, or -1.
int find_place(std::span<const BorderNode> nodes, const Int3& place);

// None for a receiver in a crevice that the other level lacks.
std::vector<BorderTerm> fit_receiver(const BorderNode& receiver, std::span<const BorderNode> donors,
                                     const DonorGrid& grid);

}  // namespace bruit::lbm
