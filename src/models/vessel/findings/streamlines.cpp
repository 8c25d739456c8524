#include "models/vessel/findings/streamlines.hpp"

#include <cmath>
#include <numbers>

#include "geometry/cap.hpp"

namespace bruit::vessel {
namespace {

// On each inlet a sunflower's spiral, which covers it evenly, a little way inside.
std::vector<Vec3> seeds_of(const Vessel& vessel, int count, const lattice::Flow& flow) {
  double area = 0;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    area += !vessel.inlet(k) ? 0 : vessel.opening(k).area;
  }
  std::vector<Vec3> seeds;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const geometry::Opening& inlet = vessel.opening(k);
    const geometry::Cap cap(inlet);
    const Vec3 across = perpendicular(inlet.normal);
    const double wanted = !vessel.inlet(k) ? 0 : std::ceil(count * inlet.area / area - 1e-9);
    // The spiral goes on past the circle of equal area, to fill a cap of another shape.
    for (int turn = 0, found = 0; found < wanted && turn < 20 * wanted; ++turn) {
      const double angle = turn * 2 * std::numbers::pi * (2 - std::numbers::phi);
      const Vec3 offset = (across * std::cos(angle) + cross(inlet.normal, across) * std::sin(angle)) *
                          (0.95 * inlet.radius() * std::sqrt((turn + 0.5) / wanted));
      if (cap.covers(inlet.centre + offset)) {
        seeds.push_back(inlet.centre + offset -
                        inlet.normal * (flow.resolution_at(inlet.centre) + cap.raggedness()));
        ++found;
      }
    }
  }
  return seeds;
}

}  // namespace

Streamlines::Streamlines(const lattice::Flow& flow, const Vessel& vessel, const Forecast& forecast, int count)
    : flow_(flow), vessel_(vessel), count_(count), schedule_(vessel.period(), flow) {
  const auto inflow = [&](std::int64_t sample) {
    const double time =
        vessel.period() * static_cast<double>(sample) / static_cast<double>(schedule_.per_cycle());
    double total = 0;
    for (int k = 0; k < vessel.opening_count(); ++k) {
      total -= vessel.inlet(k) ? forecast.outflows[k].at(time) : 0;
    }
    return total;
  };
  for (std::int64_t sample = 1; sample < schedule_.per_cycle(); ++sample) {
    systole_ = inflow(sample) > inflow(systole_) ? sample : systole_;
  }
}

std::int64_t Streamlines::next_sample(std::int64_t step) const {
  return vessel_.period() > 0 ? schedule_.first_after(step, systole_) : never;
}

void Streamlines::sample() {
  lines_ = flow_.streamlines(seeds_of(vessel_, count_, flow_), 6 * norm(vessel_.shape().bounds().size()));
  time_ = flow_.time();
}

void Streamlines::keep(parallel::Archive& archive) {
  if (archive.restores && !archive.numbers.contains("streamlines")) {
    return;
  }
  // For each point its line, its place and its speed.
  std::vector<double> numbers;
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    for (std::size_t k = 0; k < lines_[line].points.size(); ++k) {
      const Vec3& point = lines_[line].points[k];
      numbers.insert(numbers.end(),
                     {static_cast<double>(line), point.x, point.y, point.z, lines_[line].speeds[k]});
    }
  }
  archive.keep("streamlines", numbers);
  archive.keep("streamlines.time", time_);
  for (std::size_t k = 0; archive.restores && k + 4 < numbers.size(); k += 5) {
    if (k == 0 || numbers[k] != numbers[k - 5]) {
      lines_.emplace_back();
    }
    lines_.back().points.push_back({numbers[k + 1], numbers[k + 2], numbers[k + 3]});
    lines_.back().speeds.push_back(numbers[k + 4]);
  }
}

void Streamlines::add_to(Findings& findings) {
  if (lines_.empty()) {
    sample();
  }
  findings.streamlines = lines_;
  std::erase_if(findings.streamlines, [](const lattice::Streamline& line) { return line.points.size() < 2; });
  findings.streamlines_time = time_;
}

}  // namespace bruit::vessel
