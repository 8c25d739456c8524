#include "lbm/measure/points.hpp"

#include <cmath>

namespace bruit::lbm {

Points::Points(const geometry::Voxels& voxels, const parallel::Team& team, const std::vector<Vec3>& places,
               const WallVelocity& wall_velocity, const std::vector<bool>& hidden)
    : team_(team), count_(places.size()) {
  const geometry::Grid& grid = voxels.grid();
  for (std::size_t point = 0; point < places.size(); ++point) {
    const double layer =
        std::clamp(grid.to_grid(places[point])[grid.layer_axis()] + 1e-4, 0.0, grid.layers() - 1.0);
    if (layer < voxels.owned().first || layer >= voxels.owned().end) {
      continue;
    }
    const std::optional<Interpolation> weights = interpolation_at(voxels, places[point], wall_velocity);
    if (!weights ||
        std::ranges::all_of(weights->terms, [&](const auto& term) { return hidden[term.node]; })) {
      continue;
    }
    for (const Interpolation::Term& term : weights->terms) {
      terms_.push_back(
          {point, voxels.place(term.node), term.velocity_weight, term.density_weight, weights->from_walls});
    }
  }
  terms_ = team.joined(terms_);
  for (std::size_t k = 0; k < terms_.size(); ++k) {
    if (const NodeId node = voxels.find(terms_[k].place); voxels.owns(node)) {
      nodes_.push_back(node);
      read_terms_.push_back(k);
    }
  }
  read_terms_ = team.joined(read_terms_);
}

std::vector<std::optional<NodeFlow>> Points::values(const std::vector<NodeFlow>& flows) const {
  const std::vector<NodeFlow> read = team_.joined(flows);
  std::vector<NodeFlow> at_terms(terms_.size());
  for (std::size_t k = 0; k < read.size(); ++k) {
    at_terms[read_terms_[k]] = read[k];
  }
  std::vector<std::optional<NodeFlow>> values(count_);
  for (std::size_t k = 0; k < terms_.size(); ++k) {
    const Term& term = terms_[k];
    const NodeFlow sum = values[term.point].value_or(NodeFlow{0, term.from_walls});
    values[term.point] = {sum.density + term.density_weight * at_terms[k].density,
                          sum.velocity + at_terms[k].velocity * term.velocity_weight};
  }
  return values;
}

}  // namespace bruit::lbm
