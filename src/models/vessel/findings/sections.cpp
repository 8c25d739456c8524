#include "models/vessel/findings/sections.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace bruit::vessel {

Sections::Sections(const lattice::Flow& flow, const Vessel& vessel, const SectionPlan& plan)
    : flow_(flow),
      vessel_(vessel),
      plan_(plan),
      schedule_(vessel.period(), flow),
      reader_(flow.through(plan.figures)) {}

void Sections::read() {
  if (times_.empty() || times_.back() != flow_.time()) {
    times_.push_back(flow_.time());
    for (const auto& [flow, pressure] : reader_.read()) {
      values_.insert(values_.end(), {flow, pressure});
    }
  }
}

void Sections::sample() {
  read();
  const double kept_from = vessel_.period() > 0 ? flow_.time() - vessel_.period() : flow_.time() / 2;
  const std::ptrdiff_t old =
      std::max<std::ptrdiff_t>(std::ranges::upper_bound(times_, kept_from) - times_.begin() - 1, 0);
  times_.erase(times_.begin(), times_.begin() + old);
  values_.erase(values_.begin(), values_.begin() + old * 2 * std::ssize(plan_.figures));
}

void Sections::keep(parallel::Archive& archive) {
  std::vector<double> places;
  for (const geometry::Opening& figure : plan_.figures) {
    for (const Vec3& point : {figure.centre, figure.centre + figure.normal * figure.radius()}) {
      places.insert(places.end(), {point.x, point.y, point.z});
    }
  }
  const auto is_near = [&](double a, double b) { return std::abs(a - b) < 0.01 * flow_.resolution_at({}); };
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

void Sections::add_to(Findings& findings, const Window& window, const lattice::History& history) {
  read();
  std::vector<Section>& sections = findings.sections;
  for (const geometry::Opening& figure : plan_.figures) {
    Section section = {figure.name, figure.centre, figure.normal, figure.area, {}, {}};
    for (std::size_t row = 0; row < times_.size(); ++row) {
      const double* values = &values_.at(2 * (row * plan_.figures.size() + sections.size()));
      section.flow.add(times_[row], values[0]);
      section.pressure.add(times_[row], values[1]);
    }
    sections.push_back(section);
  }
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    const geometry::Opening& cap = vessel_.opening(k);
    sections.push_back({"", cap.centre, !vessel_.inlet(k) ? cap.normal : -cap.normal, cap.area,
                        history.flows[k], history.pressures[k]});
  }
  std::vector<double> times = {std::max(window.from, times_.front())};
  std::ranges::copy_if(times_, std::back_inserter(times), [&](double time) { return time > times[0]; });
  for (Section& section : sections) {
    section.flow = section.flow.resampled(times);
    section.pressure = section.pressure.resampled(times);
  }
  findings.paths = plan_.paths;
  const bool starts_late =
      times_.front() > window.from + 0.02 * (window.to - window.from) + flow_.time_step();
  findings.is_partial = findings.is_partial || (!plan_.figures.empty() && starts_late);
}

}  // namespace bruit::vessel
