#include "models/vessel/findings/wall_motion.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "geometry/triangle_tree.hpp"

namespace bruit::vessel {
namespace {

constexpr int phases_per_cycle = 16;

// The pressure at which the lumen of this station was imaged.
double imaged_pressure(const Vessel& vessel, int station, const lattice::History& history,
                       const Window& window) {
  double lowest = HUGE_VAL;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (vessel.lines().root_of(k) == vessel.lines().root_above(station)) {
      const Statistics pressure = history.pressures[k].over(window);
      lowest = std::min(lowest, vessel.wall_moves() ? pressure.min : pressure.mean);
    }
  }
  return vessel.wall()->imaged_at().value_or(lowest);
}

// `loads` are the panels' pressures above that.
template <class Read>
std::vector<double> displacements_at(const ElasticWall& wall, const std::vector<Series>& loads, Read read) {
  std::vector<double> on_panels(loads.size());
  std::ranges::transform(loads, on_panels.begin(), read);
  std::vector<double> found(wall.points().size());
  for (std::size_t k = 0; k < found.size(); ++k) {
    found[k] = wall.points()[k].give * wall.layout().blend(on_panels, k);
  }
  return found;
}

void add_displacements(WallMotion& motion, const ElasticWall& wall, const std::vector<Series>& loads,
                       const Window& window, int count) {
  for (int phase = 0; phase < count; ++phase) {
    const double time = std::lerp(window.from, window.to, 1.0 * phase / count);
    motion.phases.push_back(displacements_at(wall, loads, [&](const Series& own) { return own.at(time); }));
  }
  motion.displacements.resize(wall.points().size());
  for (const auto part : {&Statistics::mean, &Statistics::min, &Statistics::max}) {
    const std::vector<double> values =
        displacements_at(wall, loads, [&](const Series& own) { return own.over(window).*part; });
    for (std::size_t k = 0; k < values.size(); ++k) {
      motion.displacements[k].*part = values[k];
      motion.peak_displacement = std::max(motion.peak_displacement, std::abs(values[k]));
      if (const double strain = std::abs(values[k]) / wall.points()[k].radius; strain > motion.peak_strain) {
        motion.peak_strain = strain;
        motion.most_strained = wall.mesh().points[k];
      }
    }
  }
}

// Of a section's area, as shares of it.
struct Widening {
  double for_unit_pressure = 0;
  Statistics found;
};

Widening widening_of(const geometry::Opening& figure, const ElasticWall& wall, const WallMotion& motion) {
  Widening sum;
  for (std::size_t k = 0; k < figure.rim.size(); ++k) {
    const Vec3& next = figure.rim[(k + 1) % figure.rim.size()];
    const std::uint32_t point = wall.nearest((next + figure.rim[k]) / 2).first;
    const double weight = norm(next - figure.rim[k]) / figure.area;
    sum.for_unit_pressure += weight * wall.points()[point].give;
    for (const auto part : {&Statistics::mean, &Statistics::min, &Statistics::max}) {
      sum.found.*part += weight * motion.displacements[point].*part;
    }
  }
  return sum;
}

// Where the tangent at the steepest rise meets the lowest pressure, as clinicians find it.
double foot_of(const Series& pressure, const Window& window) {
  constexpr int samples = 1000;
  const double period = window.to - window.from;
  const double span = period / 100;
  const auto at = [&](double time) { return pressure.at(window.from + std::fmod(time + period, period)); };
  std::pair<double, double> steepest = {0, 0};
  for (int k = 0; k < samples; ++k) {
    const double time = period * k / samples;
    steepest = std::max(steepest, {(at(time + span) - at(time - span)) / (2 * span), time});
  }
  return steepest.second - (at(steepest.second) - pressure.over(window).min) / steepest.first;
}

// None unless a pulse of about the same size arrives.
std::optional<double> delay_between(const Series& from, const Series& to, const Window& window) {
  const Statistics sent = from.over(window);
  const Statistics arrived = to.over(window);
  const double delay = std::remainder(foot_of(to, window) - foot_of(from, window), window.to - window.from);
  return delay > 0 && 3 * (arrived.max - arrived.min) > sent.max - sent.min ? std::optional(delay)
                                                                            : std::nullopt;
}

WallMotion::Route route_of(const Path& path, const Vessel& vessel, const SectionPlan& plan,
                           const WallMotion& motion) {
  WallMotion::Route route = {path.inlet, path.outlet, path.distances};
  double transit = 0;
  for (std::size_t k = 0; k < path.sections.size(); ++k) {
    const int index = path.sections[k];
    const int opening = index - static_cast<int>(plan.figures.size());
    const geometry::Opening& figure = opening < 0 ? plan.figures[index] : vessel.opening(opening);
    const auto [distensibility, change] = widening_of(figure, *vessel.wall(), motion);
    route.area_changes.push_back(change);
    route.wave_speeds.push_back(1 / std::sqrt(vessel.fluid().density * distensibility));
    const double length =
        (path.distances[std::min(k + 1, path.sections.size() - 1)] - path.distances[k > 0 ? k - 1 : 0]) / 2;
    transit += length / route.wave_speeds.back();
  }
  route.wave_speed = path.distances.back() / transit;
  return route;
}

}  // namespace

void PanelPressures::sample() {
  if (!times_.empty() && times_.back() == flow_.time()) {
    return;
  }
  const std::vector<double> now = read_();
  times_.push_back(flow_.time());
  values_.insert(values_.end(), now.begin(), now.end());
  while (times_.size() > 1 && times_[1] <= flow_.time() - period_) {
    times_.erase(times_.begin());
    values_.erase(values_.begin(), values_.begin() + std::ssize(now));
  }
}

void PanelPressures::keep(parallel::Archive& archive) {
  archive.keep("elastic.sample_times", times_);
  archive.keep("elastic.samples", values_);
}

std::vector<Series> PanelPressures::series() const {
  std::vector<Series> all(values_.size() / times_.size());
  for (std::size_t k = 0; k < values_.size(); ++k) {
    all[k % all.size()].add(times_[k / all.size()], values_[k]);
  }
  return all;
}

std::vector<Series> steady_panel_pressures(const ElasticWall& wall, const lattice::WallValues& values) {
  const geometry::TriangleTree tree(values.mesh);
  std::vector<Series> all(wall.panels().size());
  for (int k = 0; k < wall.layout().count(); ++k) {
    all[k].add(0, values.mean_pressure[values.mesh.triangles[tree.nearest(wall.layout().centre(k))][0]]);
  }
  return all;
}

WallMotion find_wall_motion(const Vessel& vessel, std::vector<Series> pressures, const SectionPlan& plan,
                            const Findings& findings, const lattice::History& history, const Window& window) {
  const ElasticWall& wall = *vessel.wall();
  std::map<int, double> of_lumens;
  const auto imaged_at = [&](int station) {
    const auto [lumen, is_new] = of_lumens.try_emplace(vessel.lines().root_above(station));
    return is_new ? lumen->second = imaged_pressure(vessel, station, history, window) : lumen->second;
  };
  WallMotion motion;
  motion.imaged_at = imaged_at(vessel.lines().ends[vessel.main_inlet()]);
  motion.compliance = wall.compliance();
  motion.stored = {pressures[0].times, std::vector<double>(pressures[0].times.size())};
  for (std::size_t k = 0; k < pressures.size(); ++k) {
    const double unloaded = imaged_at(wall.panels()[k].station);
    for (std::size_t row = 0; row < motion.stored.times.size(); ++row) {
      pressures[k].values[row] -= unloaded;
      motion.stored.values[row] += wall.panels()[k].compliance * pressures[k].values[row];
    }
  }
  add_displacements(motion, wall, pressures, window, vessel.wall_moves() ? phases_per_cycle : 0);
  for (const Path& path : findings.paths) {
    const std::size_t inlet = history.index_of(path.inlet);
    WallMotion::Route& route = motion.routes.emplace_back(route_of(path, vessel, plan, motion));
    const Series& at_outlet = history.pressures[history.index_of(path.outlet)];
    if (const auto delay =
            vessel.wall_moves() ? delay_between(history.pressures[inlet], at_outlet, window) : std::nullopt) {
      route.foot_to_foot = path.distances.back() / *delay;
    }
  }
  return motion;
}

}  // namespace bruit::vessel
