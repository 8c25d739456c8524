#include "blood/sections/section_meter.hpp"

#include <limits>

#include "blood/plane_probes.hpp"

namespace bruit::blood {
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

SectionMeter::SectionMeter(VesselFlow& flow, const geometry::Voxels& voxels,
                           const std::vector<geometry::Opening>& figures)
    : flow_(flow),
      figures_(figures),
      probes_(flow.solver().device(), probes_of(voxels, flow.solver().team(), figures, is_read_)),
      readings_(flow.solver().device(), flow.solver().team(), figures.size(), probes_.size() > 0) {}

void SectionMeter::sample(double kept_from) {
  if (!times_.empty() && times_.back() == flow_.time()) {
    return;
  }
  times_.push_back(flow_.time());
  if (!figures_.empty()) {
    const lbm::Solver& solver = flow_.solver();
    compute::tally(solver.device(), probes_.size(),
                   lbm::ReadProbes{solver.reader(), probes_.items(), probes_.owners()}, readings_.data());
    const std::vector<compute::Tally> readings = readings_.take();
    for (std::size_t k = 0; k < figures_.size(); ++k) {
      const double density =
          is_read_[k] ? readings[k].sum(lbm::density_reading) : std::numeric_limits<double>::quiet_NaN();
      values_.push_back(readings[k].sum(lbm::flow_reading) * figures_[k].area * flow_.scales().velocity());
      values_.push_back(flow_.gauge() + density / 3 * flow_.scales().pressure());
    }
  }
  const std::ptrdiff_t old =
      std::max<std::ptrdiff_t>(std::ranges::upper_bound(times_, kept_from) - times_.begin() - 1, 0);
  times_.erase(times_.begin(), times_.begin() + old);
  values_.erase(values_.begin(), values_.begin() + old * 2 * std::ssize(figures_));
}

void SectionMeter::keep(parallel::Archive& archive) {
  std::vector<double> places;
  for (const geometry::Opening& figure : figures_) {
    for (const Vec3& point : {figure.centre, figure.centre + figure.normal * figure.radius()}) {
      places.insert(places.end(), {point.x, point.y, point.z});
    }
  }
  const auto is_near = [&](double a, double b) { return std::abs(a - b) < 0.01 * flow_.scales().spacing; };
  if (!archive.restores || (archive.numbers.contains("sections.places") &&
                            std::ranges::equal(places, archive.numbers["sections.places"], is_near))) {
    archive.keep("sections.places", places);
    archive.keep("sections.times", times_);
    archive.keep("sections.values", values_);
  } else {
    times_.clear();
    values_.clear();
  }
}

std::vector<Section> SectionMeter::sections() const {
  std::vector<Section> sections;
  for (const geometry::Opening& figure : figures_) {
    Section section = {figure.name, figure.centre, figure.normal, figure.area, {}, {}};
    for (std::size_t row = 0; row < times_.size(); ++row) {
      const double* values = &values_.at(2 * (row * figures_.size() + sections.size()));
      section.flow.add(times_[row], values[0]);
      section.pressure.add(times_[row], values[1]);
    }
    sections.push_back(section);
  }
  return sections;
}

}  // namespace bruit::blood
