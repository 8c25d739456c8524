#include "models/vessel/circulation/circuit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lattice/plan.hpp"
#include "models/vessel/circulation/periodic.hpp"

namespace bruit::vessel {
namespace {

// Sound rings in an extension as a quarter wave. Friction holds the fluid back from the piston, and a stiff
// outlet's steering then feeds that wave, at up to a third of the Stokes layer's rate of friction. Braking at
// twice that rate damps it without feeding the overtones. A proximal resistance does the same by itself.
double braking_for(const Terminal& terminal, double length, double viscosity) {
  const double frequency = std::numbers::pi / 2 * lbm::sound_speed / length;
  const double friction = std::sqrt(2 * std::numbers::pi * viscosity * frequency / terminal.area);
  const double by_resistance = terminal.proximal * terminal.area / lbm::sound_speed * frequency;
  // Updates must be frequent enough to follow the wave.
  return lbm::hook_interval * frequency > 1
             ? 0
             : lbm::hook_interval * std::clamp(2 * friction - by_resistance, 0.0, 0.3 * frequency);
}

Junction make_junction(const std::vector<Terminal>& terminals, double transit_steps) {
  Junction junction;
  double impedance = 0;
  for (const Terminal& terminal : terminals) {
    junction.total_admittance += terminal.admittance;
    impedance += terminal.admittance * terminal.admittance * lbm::sound_speed / terminal.area;
  }
  // Filters as quick as one transit would turn the lowest resonance's phase too far to damp it. Slower ones
  // let more of the pulse itself through, which an admittance a little under a pipe's makes up for.
  junction.sound_admittance = 0.7 * junction.total_admittance * junction.total_admittance / impedance;
  junction.smoothing = -std::expm1(-lbm::hook_interval / (2 * transit_steps));
  return junction;
}

}  // namespace

Circuit::Circuit(const Vessel& vessel, const Forecast& forecast, const Grid& grid,
                 const lattice::Scales& scales, lbm::Solver& solver)
    : vessel_(vessel),
      scales_(scales),
      solver_(solver),
      terminals_(solver.device(), vessel.opening_count()),
      junction_(solver.device(), 1),
      inputs_(solver.device(), Coupling::ring * (first_flow_input + vessel.opening_count())),
      records_(solver.device(), Coupling::ring * (first_opening_record + 2 * vessel.opening_count())) {
  const double sound = scales.sound();
  start_time_ = start_time(vessel, forecast, sound);

  double compliance = 0;
  double shared = 0;
  for (int k = vessel.opening_count() - 1; k >= 0; --k) {
    if (const Windkessel* outlet = vessel.windkessel(k)) {
      base_pressure_ = outlet->distal_pressure;
      compliance += outlet->compliance;
    }
    shared += vessel.share(k) == nullptr ? 0 : vessel.share(k)->fraction;
  }
  std::vector<Terminal> terminals;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    terminals.push_back(make_terminal(k, forecast, grid));
    last_capacitors_.push_back(terminals[k].capacitor);
    if (terminals[k].decay > 0) {
      // The volume that the gentle start holds back is in the capacitors already.
      const double held_back = (1 - shared) * vessel.total_inflow(0) * start_time_ / 2;
      terminals[k].capacitor += held_back / compliance / scales.pressure();
    }
    terminals[k].start_pressure = terminals[k].capacitor + terminals[k].distal_pressure;
    if (terminals[k].kind == Terminal::shaped_inlet) {
      womersley_inlets_.emplace_back(vessel, k, grid.cap_links[k], scales,
                                     solver.level(grid.opening_levels[k]));
    }
  }
  terminals_.write(terminals);
  junction_.write(std::vector{make_junction(terminals, forecast.crossing_length / sound / scales.step)});
}

Terminal Circuit::make_terminal(int opening, const Forecast& forecast, const Grid& grid) const {
  Terminal terminal;
  const int level = grid.opening_levels[opening];
  terminal.substeps = grid.steps_on(level);
  terminal.cells = 1 << 2 * level;
  terminal.area = vessel_.opening(opening).area / (scales_.spacing * scales_.spacing);
  terminal.direction = grid.nest.grid(0).along_grid(vessel_.opening(opening).normal) /
                       (terminal.area * lbm::hook_interval * terminal.substeps);
  if (const Inflow* in = vessel_.inflow(opening)) {
    terminal.kind =
        in->profile == Profile::womersley && !in->flow.steady() ? Terminal::shaped_inlet : Terminal::inlet;
    // In full once a parabola of the reverse flow reaches the peak speed.
    terminal.sponge =
        forecast.peak_speed > 0 ? 2 * scales_.velocity() / (terminal.area * forecast.peak_speed) : 0;
    return terminal;
  }
  terminal.kind = Terminal::share;
  // On any grid, a jet must be smoothed out before it reaches the profile that the far end imposes.
  const double cells = vessel_.opening(opening).radius() / grid.spacing_of(opening);
  terminal.sponge = grid.outlets == Outlets::free ? std::max(1.5, cells / 8) : 1;
  if (const Windkessel* outlet = vessel_.windkessel(opening)) {
    terminal.kind = Terminal::windkessel;
    // In an extension only a few cells wide, friction stops the piston before sound has crossed it. The cap
    // then answers late, and the integral part of the steering must be slower not to swing.
    const double viscosity = std::max(vessel_.fluid().kinematic_viscosity(),
                                      terminal.sponge * sponge_viscosity(forecast, grid.spacing_of(opening)));
    const double friction = 8 * std::numbers::pi * viscosity / vessel_.opening(opening).area;
    const double lateness = friction * grid.extensions[opening] / scales_.sound();
    constexpr double gain = Coupling::proportional_gain + Coupling::integral_gain;
    terminal.integration = Coupling::integral_gain / gain / (1 + 2 * lateness * lateness);
    // A finer level answers in full within one update, and would overshoot at the same gain.
    terminal.impedance = lbm::sound_speed / terminal.area / gain * std::sqrt(terminal.substeps);
    terminal.proximal = outlet->proximal / scales_.resistance();
    terminal.braking =
        braking_for(terminal, grid.extensions[opening] / scales_.spacing, viscosity / scales_.viscosity()) /
        grid.slowness_of(level);
    terminal.decay = outlet->decay_over(lbm::hook_interval * scales_.step);
    terminal.charging = (1 - terminal.decay) * outlet->distal / scales_.resistance();
    terminal.admittance = 1 / (terminal.impedance + terminal.proximal + terminal.charging);
    terminal.distal_pressure = (outlet->distal_pressure - base_pressure_) / scales_.pressure();
    terminal.capacitor = forecast.capacitor_pressures[opening] / scales_.pressure();
  }
  return terminal;
}

double Circuit::inflow(int opening, double time) const {
  const Inflow* in = vessel_.inflow(opening);
  return in == nullptr ? 0 : in->flow.at(time) - in->flow.at(0) * lattice::fade(time / start_time_);
}

void Circuit::prepare(double surplus) {
  const int count = vessel_.opening_count();
  std::vector<double> inputs(inputs_.size());
  for (std::int64_t update = queued_; update < queued_ + Coupling::ring; ++update) {
    const double time = static_cast<double>(update + 1) * lbm::hook_interval * scales_.step;
    double* input = &inputs[update % Coupling::ring * (first_flow_input + count)];
    input[fade_input] = lattice::fade(time / start_time_);
    input[surplus_input] = surplus;
    double total = 0;
    for (int k = 0; k < count; ++k) {
      input[first_flow_input + k] = -inflow(k, time) / scales_.flow();
      total -= input[first_flow_input + k];
    }
    for (int k = 0; k < count; ++k) {
      if (const Share* share = vessel_.share(k)) {
        input[first_flow_input + k] = share->fraction * total;
      }
    }
  }
  inputs_.write(inputs);
}

Coupling Circuit::coupling() const {
  return {solver_.ports(),  terminals_.data(), vessel_.opening_count(),
          junction_.data(), inputs_.data(),    records_.data()};
}

void Circuit::queue_update() {
  compute::for_each(solver_.device(), 1, coupling());
  for (const WomersleyInlet& inlet : womersley_inlets_) {
    inlet.queue(solver_.device(), coupling());
  }
  ++queued_;
}

std::vector<Sample> Circuit::collect() {
  const int count = vessel_.opening_count();
  const std::vector<double> records = records_.read();
  std::vector<Sample> samples;
  for (; collected_ < queued_; ++collected_) {
    const double* record = &records[collected_ % Coupling::ring * (first_opening_record + 2 * count)];
    gauge_ = base_pressure_ + record[gauge_record] * scales_.pressure();
    Sample& sample = samples.emplace_back();
    sample.time = static_cast<double>(collected_ * lbm::hook_interval) * scales_.step;
    for (int k = 0; k < count; ++k) {
      sample.pressures.push_back(gauge_ + record[first_opening_record + 2 * k] * scales_.pressure());
      sample.flows.push_back(record[first_opening_record + 2 * k + 1] * scales_.flow());
    }
  }
  return samples;
}

Sample Circuit::sample() {
  const std::vector<compute::Tally> readings = solver_.read_openings();
  Sample sample;
  sample.time = static_cast<double>(solver_.steps()) * scales_.step;
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    const double outflow = readings[k].sum(lbm::flow_reading) * vessel_.opening(k).area * scales_.velocity();
    sample.pressures.push_back(gauge_ + readings[k].sum(lbm::density_reading) / 3 * scales_.pressure());
    sample.flows.push_back(vessel_.inflow(k) == nullptr ? outflow : inflow(k, sample.time));
  }
  return sample;
}

std::vector<Terminal> Circuit::charged_terminals() const {
  std::vector<Terminal> terminals = terminals_.read();
  std::vector<double> drift;
  drift.reserve(terminals.size());
  for (std::size_t k = 0; k < terminals.size(); ++k) {
    drift.push_back(terminals[k].capacitor - last_capacitors_[k]);
  }
  const std::vector<double> jump = jump_to_periodic(vessel_, drift);
  for (std::size_t k = 0; k < terminals.size(); ++k) {
    terminals[k].capacitor += jump[k];
  }
  return terminals;
}

void Circuit::skip_charging() {
  const std::vector<Terminal> terminals = charged_terminals();
  std::ranges::transform(terminals, last_capacitors_.begin(), &Terminal::capacitor);
  terminals_.write(terminals);
}

std::vector<TerminalState> Circuit::state() const {
  std::vector<TerminalState> state;
  for (const Terminal& terminal : vessel_.period() > 0 ? charged_terminals() : terminals_.read()) {
    state.push_back({terminal.flow * scales_.flow(), terminal.capacitor * scales_.pressure()});
  }
  return state;
}

void Circuit::start_from(const std::vector<TerminalState>& state) {
  std::vector<Terminal> terminals = terminals_.read();
  Junction junction = junction_.read()[0];
  const std::vector<compute::Tally> readings = solver_.read_openings();
  for (std::size_t k = 0; k < terminals.size(); ++k) {
    Terminal& terminal = terminals[k];
    terminal.flow = terminal.last_flow = terminal.steady_flow = state[k].outflow / scales_.flow();
    terminal.capacitor = last_capacitors_[k] = state[k].capacitor / scales_.pressure();
    junction.slow[0] +=
        terminal.admittance / junction.total_admittance * readings[k].sum(lbm::density_reading) / 3;
  }
  junction.net_inflow = solver_.survey().mean_density * solver_.volume();
  terminals_.write(terminals);
  junction_.write(std::vector{junction});
}

void Circuit::keep(parallel::Archive& archive) {
  archive.keep("circuit.gauge", gauge_);
  archive.keep("circuit.last_capacitors", last_capacitors_);
  std::vector<Terminal> terminals = terminals_.read();
  for (std::size_t k = 0; k < terminals.size(); ++k) {
    archive.keep(fmt::format("terminal.{}.flow", k), terminals[k].flow);
    archive.keep(fmt::format("terminal.{}.last_flow", k), terminals[k].last_flow);
    archive.keep(fmt::format("terminal.{}.steady_flow", k), terminals[k].steady_flow);
    archive.keep(fmt::format("terminal.{}.capacitor", k), terminals[k].capacitor);
  }
  Junction junction = junction_.read()[0];
  archive.keep("junction.slow.0", junction.slow[0]);
  archive.keep("junction.slow.1", junction.slow[1]);
  archive.keep("junction.net_inflow", junction.net_inflow);
  archive.keep("junction.updates", junction.updates);
  if (!archive.restores) {
    return;
  }
  terminals_.write(terminals);
  junction_.write(std::vector{junction});
  // The inlets' profiles follow from the last update and its inputs.
  queued_ = junction.updates - 1;
  prepare(0);
  for (const WomersleyInlet& inlet : womersley_inlets_) {
    inlet.queue(solver_.device(), coupling());
  }
  collected_ = ++queued_;
}

}  // namespace bruit::vessel
