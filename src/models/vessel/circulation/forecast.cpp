#include "models/vessel/circulation/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "lattice/plan.hpp"
#include "lbm/method/default_method.hpp"
#include "models/vessel/circulation/lumped.hpp"
#include "models/vessel/circulation/periodic.hpp"

namespace bruit::vessel {
namespace {

constexpr int steps_per_period = 500;

void observe(Forecast& forecast, const Vessel& vessel, const LumpedModel& model) {
  const geometry::CentreLines& lines = vessel.lines();
  const auto mean_speed = [&](int station) {
    return std::abs(model.flow(station)) / lines.stations[station].area;
  };
  for (int k = 0; k < std::ssize(lines.stations); ++k) {
    const double reynolds = mean_speed(k) * lines.stations[k].width / vessel.fluid().kinematic_viscosity();
    forecast.speeds[k] = std::max(forecast.speeds[k], peak_over_mean(reynolds) * mean_speed(k));
    forecast.peak_reynolds = std::max(forecast.peak_reynolds, reynolds);
  }
  std::vector<double> pressures;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    // An outlet's sponge makes its flow parabolic.
    if (vessel.inflow(k) == nullptr || vessel.inflow(k)->profile != Profile::plug) {
      forecast.speeds[lines.ends[k]] =
          std::max(forecast.speeds[lines.ends[k]], 2 * mean_speed(lines.ends[k]));
    }
    pressures.push_back(model.pressure_at(k));
    // The model takes the fluid to enter from rest.
    const int root = lines.ends[vessel.main_inlet()];
    const double entering =
        vessel.fluid().density / 2 * std::copysign(std::pow(mean_speed(root), 2), model.flow(root));
    forecast.mean_drops[k] += (model.pressure_at(vessel.main_inlet()) - entering - model.pressure_at(k)) /
                              (vessel.period() > 0 ? steps_per_period : 1);
    forecast.opening_reynolds[k] =
        std::max(forecast.opening_reynolds[k], mean_speed(lines.ends[k]) * 2 * vessel.opening(k).radius() /
                                                   vessel.fluid().kinematic_viscosity());
  }
  const auto [low, high] = std::minmax_element(pressures.begin(), pressures.end());
  forecast.peak_drop = std::max(forecast.peak_drop, *high - *low);
}

// The farthest that a periodic motion goes back on its way, given its moves over one period.
double return_stroke(const std::vector<double>& moves) {
  double behind = 0;
  double farthest = 0;
  for (std::size_t k = 0; k < 2 * moves.size(); ++k) {
    behind = std::max(0.0, behind - moves[k % moves.size()]);
    farthest = std::max(farthest, behind);
  }
  return farthest;
}

void run_to_periodic(Forecast& forecast, const Vessel& vessel, LumpedModel& model) {
  constexpr int periods = 12;
  const double step = vessel.period() / steps_per_period;
  std::vector<std::vector<double>> moves(vessel.opening_count());
  for (int period = 1; period <= periods; ++period) {
    std::vector<double> drift = model.capacitor_pressures();
    for (int k = 1; k <= steps_per_period; ++k) {
      model.advance(k * step, step);
      if (period == periods) {
        observe(forecast, vessel, model);
        for (int opening = 0; opening < vessel.opening_count(); ++opening) {
          const Inflow* in = vessel.inflow(opening);
          const double flow =
              in == nullptr ? model.flow(vessel.lines().ends[opening]) : in->flow.at(k * step);
          moves[opening].push_back(flow * step / vessel.opening(opening).area);
        }
      }
    }
    std::vector<double>& capacitors = model.capacitor_pressures();
    std::transform(capacitors.begin(), capacitors.end(), drift.begin(), drift.begin(), std::minus());
    const std::vector<double> jump = jump_to_periodic(vessel, drift);
    std::transform(capacitors.begin(), capacitors.end(), jump.begin(), capacitors.begin(), std::plus());
  }
  std::ranges::transform(moves, forecast.return_strokes.begin(), return_stroke);
}

double rise_time(const Vessel& vessel) {
  // Slopes are taken over a fiftieth of the period, so that noise in a measured waveform does not count.
  const double span = vessel.period() / 50;
  double shortest = vessel.period();
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (vessel.inflow(k) == nullptr || vessel.inflow(k)->flow.steady()) {
      continue;
    }
    const Waveform& flow = vessel.inflow(k)->flow;
    const auto [low, high] = std::minmax_element(flow.values().begin(), flow.values().end());
    for (const double time : flow.times()) {
      if (const double change = std::abs(flow.at(time + span) - flow.at(time)); change > 0) {
        shortest = std::min(shortest, span * (*high - *low) / change);
      }
    }
  }
  return shortest;
}

struct GridSize {
  double cells;         // across the narrowest place
  double fewest_cells;  // even with more than the most nodes
  double fewest_nodes;
  double most_nodes;
};

double spacing_for(const Vessel& vessel, const GridSize& size, double laminar) {
  const double width = std::ranges::min(vessel.lines().stations, {}, &geometry::Station::width).width;
  const auto for_nodes = [&](double nodes) { return std::cbrt(vessel.shape().volume() / nodes); };
  const double wanted =
      std::clamp(width / size.cells, std::min(for_nodes(size.most_nodes), width / size.fewest_cells),
                 for_nodes(size.fewest_nodes));
  return to_two_digits(std::min(wanted, std::max(laminar, for_nodes(size.most_nodes))));
}

}  // namespace

// A slow flow is parabolic, and a fast one blunt with a contracted jet.
double peak_over_mean(double reynolds) {
  return 1.4 + 0.6 / (1 + std::pow(reynolds / 1000, 2));
}

Forecast make_forecast(const Vessel& vessel) {
  Forecast forecast;
  forecast.opening_reynolds.resize(vessel.opening_count());
  forecast.return_strokes.resize(vessel.opening_count());
  forecast.mean_drops.resize(vessel.opening_count());
  forecast.speeds.resize(vessel.lines().stations.size());
  LumpedModel model(vessel);
  if (vessel.period() > 0) {
    run_to_periodic(forecast, vessel, model);
    forecast.rise_time = rise_time(vessel);
  } else {
    model.settle();
    observe(forecast, vessel, model);
  }
  forecast.peak_speed = std::ranges::max(forecast.speeds);
  set_pace(forecast, vessel, std::vector<double>(forecast.speeds.size(), 1));
  forecast.acoustic_length = forecast.crossing_length;
  forecast.capacitor_pressures = model.capacitor_pressures();
  return forecast;
}

// A section's slowest viscous mode decays at 5.78 nu / R^2, unless it is flushed out first.
void set_pace(Forecast& forecast, const Vessel& vessel, std::span<const double> slowness) {
  double volume = vessel.shape().volume();
  double viscous = 0;
  for (std::size_t k = 0; k < slowness.size(); ++k) {
    const geometry::Station& station = vessel.lines().stations[k];
    volume += (slowness[k] - 1) * station.area * station.length;
    viscous = std::max(viscous, slowness[k] * station.width * station.width /
                                    (4 * 5.78 * vessel.fluid().kinematic_viscosity()));
  }
  forecast.crossing_length = std::sqrt(volume * inertance_of(vessel, slowness) / vessel.fluid().density);
  forecast.settling_time =
      1 / (1 / viscous + std::abs(vessel.inflow(vessel.main_inlet())->flow.mean()) / volume);
}

double laminar_spacing(const Vessel& vessel, const Forecast& forecast) {
  if (forecast.peak_reynolds >= lbm::most_laminar_reynolds || forecast.peak_speed == 0) {
    return std::numeric_limits<double>::infinity();
  }
  const double per_reynolds = vessel.fluid().kinematic_viscosity() / forecast.peak_speed;
  // A parabola peaks at twice its mean speed.
  const double width = 2 * forecast.peak_reynolds * per_reynolds;
  return lbm::most_laminar_cell_reynolds(forecast.acoustic_length / width) * per_reynolds;
}

double to_two_digits(double spacing) {
  const double digit = std::pow(10, std::floor(std::log10(spacing)) - 1);
  return std::round(spacing / digit) * digit;
}

double choose_spacing(const Vessel& vessel, const Forecast& forecast) {
  return spacing_for(vessel, {12, 5, 5e4, 4e6}, 0.9 * laminar_spacing(vessel, forecast));
}

double fewest_first_nodes(double tolerance) {
  return 1.5e4 * std::pow(std::min(lattice::default_tolerance / tolerance, 1.0), 1.5);
}

double choose_first_spacing(const Vessel& vessel, const Forecast& forecast, double tolerance) {
  return spacing_for(vessel, {first_cells_across, 4, fewest_first_nodes(tolerance), most_first_nodes},
                     first_laminar_excess * laminar_spacing(vessel, forecast));
}

double sponge_viscosity(const Forecast& forecast, double spacing) {
  return 0.3 * forecast.peak_speed * spacing;
}

double start_time(const Vessel& vessel, const Forecast& forecast, double sound) {
  const double quiet = forecast.starts_from_rest ? 8 * forecast.crossing_length / sound : 0;
  return vessel.period() > 0 ? std::min(quiet, vessel.period() / 4) : quiet;
}

double choose_step(const Vessel& vessel, const Forecast& forecast, double spacing,
                   lbm::Equilibrium equilibrium, int levels) {
  constexpr double mach = 0.17;
  double sound = forecast.peak_speed / mach;
  // Separate lumens share one gauge, so the difference between their pressures also becomes one of density.
  sound =
      std::max(sound, lattice::sound_for_drop(forecast.peak_drop / vessel.fluid().density,
                                              vessel.period() > 0 || !vessel.is_one_lumen(), equilibrium));
  if (vessel.period() > 0) {
    // Sound crosses the vessel many times while the inflow rises.
    sound = std::max(sound, 12 * forecast.acoustic_length / forecast.rise_time);
  }
  double limit = std::ldexp(lattice::viscous_step(vessel.fluid(), spacing), 1 - levels);
  // The outlets answer a few steps late, which must be under a degree of the cycle.
  limit = vessel.period() > 0 ? std::min(limit, vessel.period() / 1500) : limit;
  return sound > 0 ? std::min(limit, lbm::sound_speed * spacing / sound) : limit;
}

}  // namespace bruit::vessel
