#include "lattice/flow/point_reader.hpp"

#include <algorithm>

namespace bruit::lattice {

void MeanFlow::add(std::int64_t sample) {
  meter_.sample();
  gauge_ += (flow_.gauge() - gauge_) / static_cast<double>(sample);
}

void MeanFlow::copy_from(const MeanFlow& other) {
  meter_.copy_from(other.meter_);
  gauge_ = other.gauge_;
}

void MeanFlow::keep(parallel::Archive& archive, const std::string& name) {
  meter_.keep(archive, name);
  archive.keep(name + ".gauge", gauge_);
}

PointReader::PointReader(const GridFlow& flow, const std::vector<Vec3>& places)
    : flow_(flow), count_(places.size()) {
  const geometry::Voxels& voxels = flow.voxels;
  const parallel::Team& team = flow.solver.team();
  const geometry::Grid& grid = voxels.grid();
  for (std::size_t point = 0; point < places.size(); ++point) {
    const double layer =
        std::clamp(grid.to_grid(places[point])[grid.layer_axis()] + 1e-4, 0.0, grid.layers() - 1.0);
    if (layer < voxels.owned().first || layer >= voxels.owned().end) {
      continue;
    }
    const std::optional<lbm::Interpolation> weights =
        lbm::interpolation_at(voxels, places[point], flow.wall_velocity);
    if (!weights ||
        std::ranges::all_of(weights->terms, [&](const auto& term) { return flow.hidden[term.node]; })) {
      continue;
    }
    for (const lbm::Interpolation::Term& term : weights->terms) {
      terms_.push_back(
          {point, voxels.place(term.node), term.velocity_weight, term.density_weight, weights->from_walls});
    }
  }
  terms_ = team.joined(terms_);
  for (std::size_t k = 0; k < terms_.size(); ++k) {
    if (const lbm::NodeId node = voxels.find(terms_[k].place); voxels.owns(node)) {
      nodes_.push_back(node);
      read_terms_.push_back(k);
    }
  }
  read_terms_ = team.joined(read_terms_);
  meter_.emplace(flow.solver, nodes_);
}

std::vector<PointValue> PointReader::read() const {
  return in_si(meter_->now(), flow_.gauge());
}

std::vector<PointValue> PointReader::read(const MeanFlow& mean) const {
  const std::vector<lbm::NodeFlow> all = mean.nodes();
  std::vector<lbm::NodeFlow> nodes(nodes_.size());
  std::ranges::transform(nodes_, nodes.begin(),
                         [&](lbm::NodeId node) { return all[node - flow_.voxels.first_owned()]; });
  return in_si(nodes, mean.gauge());
}

std::vector<PointValue> PointReader::in_si(const std::vector<lbm::NodeFlow>& nodes, double gauge) const {
  const std::vector<lbm::NodeFlow> read = flow_.solver.team().joined(nodes);
  std::vector<lbm::NodeFlow> at_terms(terms_.size());
  for (std::size_t k = 0; k < read.size(); ++k) {
    at_terms[read_terms_[k]] = read[k];
  }
  std::vector<std::optional<lbm::NodeFlow>> sums(count_);
  for (std::size_t k = 0; k < terms_.size(); ++k) {
    const Term& term = terms_[k];
    const lbm::NodeFlow sum = sums[term.point].value_or(lbm::NodeFlow{0, term.from_walls});
    sums[term.point] = {sum.density + term.density_weight * at_terms[k].density,
                        sum.velocity + at_terms[k].velocity * term.velocity_weight};
  }
  std::vector<PointValue> values(count_);
  std::ranges::transform(sums, values.begin(),
                         [&](const auto& sum) { return sum ? flow_.in_si(*sum, gauge) : PointValue(); });
  return values;
}

std::vector<io::Field> node_fields(const GridFlow& flow, const MeanFlow* mean) {
  std::vector<io::Field> fields;
  const auto add = [&](const std::string& prefix, const std::vector<lbm::NodeFlow>& nodes, double gauge) {
    io::Field velocities = {prefix + "velocity_m_s", 3, {}};
    io::Field pressures = {prefix + "pressure_pa", 1, {}};
    velocities.values.reserve(3 * nodes.size());
    for (const lbm::NodeFlow& node : nodes) {
      const auto [velocity, pressure] = flow.in_si(node, gauge);
      velocities.values.insert(velocities.values.end(), {velocity.x, velocity.y, velocity.z});
      pressures.values.push_back(pressure);
    }
    fields.push_back(std::move(velocities));
    fields.push_back(std::move(pressures));
  };
  add("", flow.solver.flow(flow.voxels.first_owned(), flow.solver.nodes()), flow.gauge());
  if (mean != nullptr) {
    add("mean_", mean->nodes(), mean->gauge());
  }
  return fields;
}

}  // namespace bruit::lattice
