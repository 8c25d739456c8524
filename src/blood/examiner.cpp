#include "blood/examiner.hpp"

#include <numbers>

#include "lbm/measure/streamlines.hpp"

namespace bruit::blood {
namespace {

// On each inlet a sunflower's spiral, which covers it evenly, a little way inside.
std::vector<Vec3> seeds_of(const Vessel& vessel, int count, double spacing) {
  double area = 0;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    area += vessel.inflow(k) == nullptr ? 0 : vessel.opening(k).area;
  }
  std::vector<Vec3> seeds;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const geometry::Opening& inlet = vessel.opening(k);
    const geometry::Cap cap(inlet);
    const Vec3 across = perpendicular(inlet.normal);
    const double wanted = vessel.inflow(k) == nullptr ? 0 : std::ceil(count * inlet.area / area - 1e-9);
    // The spiral goes on past the circle of equal area, to fill a cap of another shape.
    for (int turn = 0, found = 0; found < wanted && turn < 20 * wanted; ++turn) {
      const double angle = turn * 2 * std::numbers::pi * (2 - std::numbers::phi);
      const Vec3 offset = (across * std::cos(angle) + cross(inlet.normal, across) * std::sin(angle)) *
                          (0.95 * inlet.radius() * std::sqrt((turn + 0.5) / wanted));
      if (cap.covers(inlet.centre + offset)) {
        seeds.push_back(inlet.centre + offset - inlet.normal * (spacing + cap.raggedness()));
        ++found;
      }
    }
  }
  return seeds;
}

}  // namespace

Examiner::Examiner(VesselFlow& flow, const Vessel& vessel, const VesselGrid& grid, const Examination& asked)
    : flow_(flow),
      vessel_(vessel),
      grid_(grid),
      asked_(asked),
      cadence_(vessel.period() / flow.scales().step),
      sections_(flow, grid.voxels, asked.sections.figures) {
  if (!asked.wall.triangles.empty()) {
    wall_.emplace(flow, grid, asked.wall);
  }
  const auto inflow = [&](std::int64_t sample) {
    return vessel.total_inflow(vessel.period() * static_cast<double>(sample) /
                               static_cast<double>(cadence_.per_cycle()));
  };
  for (std::int64_t sample = 1; sample < cadence_.per_cycle(); ++sample) {
    systole_ = inflow(sample) > inflow(systole_) ? sample : systole_;
  }
  sections_.sample(0);
}

std::size_t Examiner::device_bytes() const {
  return flow_.solver().team().sum(
      std::vector{sections_.device_bytes() + (wall_ ? wall_->device_bytes() : 0)});
}

void Examiner::advance(std::int64_t steps) {
  const lbm::Solver& solver = flow_.solver();
  for (const std::int64_t end = solver.steps() + steps; solver.steps() < end && !flow_.failure();) {
    const std::int64_t next = cadence_.first_after(solver.steps());
    flow_.advance(std::min(next, end) - solver.steps());
    if (solver.steps() == next && !flow_.failure()) {
      sample();
    }
  }
}

void Examiner::sample() {
  const std::int64_t step = flow_.solver().steps();
  if (wall_) {
    wall_->sample(static_cast<double>(cadence_.steps_since_last(step)));
    if (cadence_.ends_stretch(step)) {
      wall_->end_stretch();
    }
  }
  sections_.sample(vessel_.period() > 0 ? flow_.time() - vessel_.period() : flow_.time() / 2);
  if (vessel_.period() > 0 && cadence_.place_in_cycle(step) == systole_) {
    trace();
  }
}

void Examiner::trace() {
  streamlines_.clear();
  if (asked_.streamlines == 0) {
    return;
  }
  const double spacing = flow_.scales().spacing;
  const double longest = 6 * norm(vessel_.shape().bounds().size()) / spacing;
  for (const lbm::StreamPoint& point :
       lbm::trace_streamlines(flow_.solver(), grid_.voxels, grid_.in_extension,
                              seeds_of(vessel_, asked_.streamlines, spacing), longest)) {
    streamlines_.insert(streamlines_.end(),
                        {static_cast<double>(point.line), point.position.x, point.position.y,
                         point.position.z, point.speed * flow_.scales().velocity()});
  }
  streamlines_time_ = flow_.time();
}

void Examiner::keep(parallel::Archive& archive) {
  if (wall_) {
    wall_->keep(archive);
  }
  sections_.keep(archive);
  if (asked_.streamlines > 0 && (!archive.restores || archive.numbers.contains("streamlines"))) {
    archive.keep("streamlines", streamlines_);
    archive.keep("streamlines.time", streamlines_time_);
  }
}

std::vector<Section> Examiner::sections(const Window& window) const {
  std::vector<Section> found = sections_.sections();
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    const geometry::Opening& cap = vessel_.opening(k);
    found.push_back({"", cap.centre, vessel_.inflow(k) == nullptr ? cap.normal : -cap.normal, cap.area,
                     flow_.history().flows[k], flow_.history().pressures[k]});
  }
  std::vector<double> times = {std::max(window.from, sections_.times().front())};
  std::ranges::copy_if(sections_.times(), std::back_inserter(times),
                       [&](double time) { return time > times[0]; });
  for (Section& section : found) {
    section.flow = section.flow.resampled(times);
    section.pressure = section.pressure.resampled(times);
  }
  return found;
}

Findings Examiner::finish(const Window& window) {
  const double step = flow_.scales().step;
  const double steps = (window.to - window.from) / step;
  Findings found;
  sections_.sample(0);
  found.sections = sections(window);
  found.paths = asked_.sections.paths;
  found.is_partial = !asked_.sections.figures.empty() &&
                     sections_.times().front() > window.from + 0.02 * steps * step + step;
  if (wall_) {
    const WallRecord::Span span = vessel_.period() > 0 ? WallRecord::Span::last_cycle
                                  : steps > 0          ? WallRecord::Span::both_stretches
                                                       : WallRecord::Span::instant;
    found.wall = wall_->findings(span);
    found.is_partial =
        found.is_partial || wall_->steps_in(span) < (vessel_.period() > 0 ? 0.97 : 0.4) * steps;
  }
  if (streamlines_.empty()) {
    trace();
  }
  for (std::size_t k = 0; k + 4 < streamlines_.size(); k += 5) {
    if (k == 0 || streamlines_[k] != streamlines_[k - 5]) {
      found.streamlines.emplace_back();
    }
    found.streamlines.back().points.push_back(
        {streamlines_[k + 1], streamlines_[k + 2], streamlines_[k + 3]});
    found.streamlines.back().speeds.push_back(streamlines_[k + 4]);
  }
  std::erase_if(found.streamlines, [](const Streamline& line) { return line.points.size() < 2; });
  found.streamlines_time = streamlines_time_;
  return found;
}

}  // namespace bruit::blood
