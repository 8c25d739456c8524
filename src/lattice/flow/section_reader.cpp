#include "lattice/flow/section_reader.hpp"

#include <algorithm>
#include <iterator>

#include "lattice/flow/plane_probes.hpp"

namespace bruit::lattice {
namespace {

using ProbeList = std::vector<lbm::ProbeNode>;

// The part of a figure's area that each level reads.
std::vector<double> level_shares(const geometry::Nest& nest, const geometry::Opening& figure) {
  constexpr int rings = 8;
  std::vector<double> shares(nest.levels());
  std::vector<bool> holds_all(nest.levels(), true);
  double area = 0;
  for (std::size_t k = 0; k < figure.rim.size(); ++k) {
    const Vec3 from = figure.rim[k] - figure.centre;
    const Vec3 to = figure.rim[(k + 1) % figure.rim.size()] - figure.centre;
    for (int ring = 0; ring <= rings; ++ring) {
      const Vec3 point = figure.centre + (from + to) * (ring / 2.0 / rings);
      const double weight = norm(cross(from, to)) * ring;
      shares[nest.level_at(point)] += weight;
      area += weight;
      for (int level = 0; level < nest.levels(); ++level) {
        holds_all[level] = holds_all[level] && nest.is_well_inside(level, point);
      }
    }
  }
  // Only one level's links carry a flow exactly.
  const auto whole = std::find(holds_all.rbegin(), holds_all.rend(), true);
  for (int level = 0; level < nest.levels(); ++level) {
    shares[level] = whole == holds_all.rend()               ? shares[level] / area
                    : whole == holds_all.rend() - 1 - level ? 1
                                                            : 0;
  }
  return shares;
}

// A node is read once for both.
void add_pressures(ProbeList& probes, const ProbeList& pressures) {
  const std::ptrdiff_t flows = std::ssize(probes);
  for (const lbm::ProbeNode& probe : pressures) {
    const auto end = probes.begin() + flows;
    const auto same = std::ranges::lower_bound(probes.begin(), end, probe.node, {}, &lbm::ProbeNode::node);
    (same != end && same->node == probe.node ? *same : probes.emplace_back(probe)).density_weight =
        probe.density_weight;
  }
}

}  // namespace

SectionReader::SectionReader(const GridFlow& flow, const std::vector<geometry::Opening>& figures)
    : flow_(flow),
      read_shares_(figures.size()),
      readings_(flow.solver.device(), flow.solver.team(), figures.size(), true) {
  const parallel::Team& team = flow.solver.team();
  std::vector<std::vector<double>> shares(figures.size(), {1});
  for (std::size_t k = 0; k < figures.size() && flow.levels() > 1; ++k) {
    shares[k] = level_shares(flow.nest, figures[k]);
  }
  std::ranges::transform(figures, std::back_inserter(areas_), &geometry::Opening::area);
  for (int level = 0; level < flow.levels(); ++level) {
    const geometry::Voxels& voxels = flow.voxels(level);
    const auto counts = [&](std::size_t k) {
      return shares[k][level] == 1 ? Counts()
                                   : [&](const Vec3& point) { return flow.nest.level_at(point) == level; };
    };
    const double cell = voxels.grid().spacing * voxels.grid().spacing;
    std::vector<ProbeList> lists(figures.size());
#pragma omp parallel for schedule(dynamic)
    for (std::size_t k = 0; k < figures.size(); ++k) {
      if (shares[k][level] > 0) {
        lists[k] = flow_probes(voxels, geometry::Cap(figures[k]), areas_[k] / cell, counts(k));
      }
    }
    for (std::size_t k = 0; k < figures.size(); ++k) {
      if (shares[k][level] > 0) {
        ProbeList pressures = pressure_probes(voxels, team, geometry::Cap(figures[k]), -1, 1, counts(k));
        for (lbm::ProbeNode& probe : pressures) {
          probe.density_weight *= shares[k][level];
        }
        read_shares_[k] += team.any(!pressures.empty()) ? shares[k][level] : 0;
        add_pressures(lists[k], pressures);
      }
    }
    probes_.emplace_back(flow.solver.device(), lists);
  }
}

std::size_t SectionReader::device_bytes() const {
  std::size_t bytes = 0;
  for (const compute::Grouped<lbm::ProbeNode>& probes : probes_) {
    bytes += probes.bytes();
  }
  return bytes;
}

std::vector<SectionReader::Value> SectionReader::read() {
  if (areas_.empty()) {
    return {};
  }
  for (int level = 0; level < flow_.levels(); ++level) {
    const lbm::ReadProbes task = {flow_.solver.level(level).reader(), probes_[level].items(),
                                  probes_[level].owners()};
    compute::tally(flow_.solver.device(), probes_[level].size(), task, readings_.data());
  }
  const std::vector<compute::Tally> readings = readings_.take();
  std::vector<Value> values;
  for (std::size_t k = 0; k < areas_.size(); ++k) {
    const double density =
        read_shares_[k] > 0 ? readings[k].sum(lbm::density_reading) / read_shares_[k] : PointValue::none;
    values.push_back({readings[k].sum(lbm::flow_reading) * areas_[k] * flow_.scales.velocity(),
                      flow_.gauge() + density / 3 * flow_.scales.pressure()});
  }
  return values;
}

}  // namespace bruit::lattice
