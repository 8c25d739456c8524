#include "lattice/flow/section_reader.hpp"

#include <algorithm>
#include <iterator>

#include "case/table.hpp"
#include "lattice/flow/plane_probes.hpp"

namespace bruit::lattice {
namespace {

std::vector<std::vector<lbm::ProbeNode>> probes_of(const geometry::Voxels& voxels, const parallel::Team& team,
                                                   const std::vector<geometry::Opening>& figures,
                                                   std::vector<bool>& is_read) {
  const double spacing = voxels.grid().spacing;
  std::vector<std::vector<lbm::ProbeNode>> lists(figures.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t k = 0; k < figures.size(); ++k) {
    lists[k] = flow_probes(voxels, geometry::Cap(figures[k]), figures[k].area / (spacing * spacing));
  }
  for (std::size_t k = 0; k < figures.size(); ++k) {
    const std::vector<lbm::ProbeNode> pressures =
        pressure_probes(voxels, team, geometry::Cap(figures[k]), -1, 1);
    is_read.push_back(team.any(!pressures.empty()));
    // A node is read once for both.
    const std::ptrdiff_t flows = std::ssize(lists[k]);
    for (const lbm::ProbeNode& probe : pressures) {
      const auto end = lists[k].begin() + flows;
      const auto same =
          std::ranges::lower_bound(lists[k].begin(), end, probe.node, {}, &lbm::ProbeNode::node);
      (same != end && same->node == probe.node ? *same : lists[k].emplace_back(probe)).density_weight =
          probe.density_weight;
    }
  }
  return lists;
}

}  // namespace

SectionReader::SectionReader(const GridFlow& flow, const std::vector<geometry::Opening>& figures)
    : flow_(flow),
      probes_(flow.solver.device(), probes_of(flow.voxels, flow.solver.team(), figures, is_read_)),
      readings_(flow.solver.device(), flow.solver.team(), figures.size(), probes_.size() > 0) {
  std::ranges::transform(figures, std::back_inserter(areas_), &geometry::Opening::area);
}

std::vector<SectionReader::Value> SectionReader::read() {
  if (areas_.empty()) {
    return {};
  }
  compute::tally(flow_.solver.device(), probes_.size(),
                 lbm::ReadProbes{flow_.solver.reader(), probes_.items(), probes_.owners()}, readings_.data());
  const std::vector<compute::Tally> readings = readings_.take();
  std::vector<Value> values;
  for (std::size_t k = 0; k < areas_.size(); ++k) {
    const double density = is_read_[k] ? readings[k].sum(lbm::density_reading) : PointValue::none;
    values.push_back({readings[k].sum(lbm::flow_reading) * areas_[k] * flow_.scales.velocity(),
                      flow_.gauge() + density / 3 * flow_.scales.pressure()});
  }
  return values;
}

}  // namespace bruit::lattice
