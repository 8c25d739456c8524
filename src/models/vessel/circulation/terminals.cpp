#include "models/vessel/circulation/terminals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "lattice/plan.hpp"
#include "models/vessel/circulation/steering.hpp"

namespace bruit::vessel {
namespace {

// The lattice is compressible, so an extension stores fluid while its pressure changes, and its cap does not
// pass what its piston does. Where the pressure answers the flow, it is the piston's flow that it answers.
// A pressure that is held drives the flow on the cap, whatever the piston must do for that.
std::vector<bool> pistons_to_show(const Vessel& vessel) {
  const std::vector<Circuit::Node> wired = vessel.circuit().wired(false);
  std::vector<bool> shown(vessel.opening_count());
  for (int k = 0; k < vessel.opening_count() && vessel.period() > 0; ++k) {
    const std::optional<Circuit::Node> port = vessel.port(k);
    shown[k] = port && std::ranges::none_of(vessel.circuit().pressures, [&](const Circuit::Given& held) {
                 return wired[held.node] == wired[*port];
               });
  }
  return shown;
}

}  // namespace

Terminals::Terminals(const Vessel& vessel, const Forecast& forecast, const Grid& grid,
                     const lattice::Scales& scales, lbm::Solver& solver)
    : vessel_(vessel),
      forecast_(forecast),
      grid_(grid),
      scales_(scales),
      solver_(solver),
      start_time_(start_time(vessel, forecast, scales.sound())),
      shows_piston_(pistons_to_show(vessel)),
      capacitors_(vessel, scales),
      expected_(vessel, forecast, scales.sound()),
      terminals_(solver.device(), vessel.opening_count()),
      junction_(solver.device(), 1),
      inputs_(solver.device(), Coupling::ring * Coupling::inputs_of(vessel.opening_count())),
      records_(solver.device(), Coupling::ring * Coupling::records_of(vessel.opening_count())),
      side_queue_(solver.device().with_own_queue()) {
  if (!device_suffices(vessel)) {
    circuit_.emplace(vessel, lbm::hook_interval * scales.step, Coupling::ring)
        .start_from({forecast.circuit.volumes, {}, {}, forecast.circuit.pressures},
                    std::vector<double>(vessel.opening_count()));
  }
  base_pressure_ = vessel.circuit().pressures.empty() ? 0 : vessel.circuit().pressures[0].value.mean();
  std::vector<Terminal> terminals;
  double held_back = 0;  // by the gentle start
  for (int k = 0; k < vessel.opening_count(); ++k) {
    tune(terminals.emplace_back(), k);
    terminals[k].source = terminals[k].is_steered ? source(k, -1) : 0;
    terminals[k].proximal = proximal(k);
    held_back -= vessel.given_outflow(k, 0) * start_time_ / 2;
    if (terminals[k].is_shaped) {
      womersley_inlets_.emplace_back(vessel, k, forecast.outflows[k].scaled(-1), grid.cap_links[k], scales,
                                     solver.level(grid.opening_levels[k]));
    }
  }
  capacitors_.charge(terminals, forecast.circuit.volumes);
  const double rise = rise_to_hold(vessel, held_back);
  if (circuit_) {
    circuit_->precharge(rise);
  }
  for (Terminal& terminal : terminals) {
    terminal.capacitor += terminal.decay > 0 ? rise / scales.pressure() : 0;
    terminal.start_pressure = terminal.capacitor + terminal.source;
  }
  double wall_start = 0;
  if (vessel.wall_moves()) {
    const double pressure = forecast.wall_pressures.values[0];
    wall_.emplace(*vessel.wall(), grid, scales, base_pressure_, solver).start_at_rest(pressure, rise);
    wall_start = (pressure + rise - base_pressure_) / scales.pressure();
  }
  // Filters as quick as one transit would turn the lowest resonance's phase too far to damp it.
  const double transit_steps = forecast.crossing_length / scales.sound() / scales.step;
  write(terminals, {.smoothing = -std::expm1(-lbm::hook_interval / (2 * transit_steps)),
                    .wall_start_pressure = wall_start});
}

void Terminals::tune(Terminal& terminal, int opening) const {
  tune_steering(terminal, opening, vessel_, forecast_, grid_, scales_, solver_.pace());
}

void Terminals::plan_pace(std::int64_t from_tick, int pace) {
  pace_ = solver_.pace();
  next_pace_ = circuit_ ? std::min(pace, circuit_->window()) : pace;
  turn_ = from_tick;
}

void Terminals::change_pace(double shift) {
  std::vector<Terminal> terminals = terminals_.read();
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    tune(terminals[k], k);
  }
  Junction junction = junction_.read()[0];
  junction.slow[0] += shift;
  write(terminals, junction);
}

void Terminals::write(const std::vector<Terminal>& terminals, Junction junction) {
  junction.wall_admittance = wall_ ? wall_->admittance() : 0;
  junction.wall_to_sound = wall_ ? wall_->sound_impedance() : 0;
  terminals_.write(terminals);
  junction_.write(std::vector{junction});
}

// In lattice units.
double Terminals::proximal(int opening) const {
  return !vessel_.port(opening)
             ? 0
             : (circuit_ ? circuit_->resistances()[opening] : vessel_.rule<Windkessel>(opening)->proximal) /
                   scales_.resistance();
}

Jump Terminals::periodic_jump() const {
  const std::vector<double> drift = circuit_ ? circuit_->drift(time()) : capacitors_.drift(terminals_.read());
  return vessel_.period() > 0
             ? jump_to_periodic(vessel_, drift, wall_ ? wall_->stores() : std::vector<WallStore>())
             : Jump();
}

double Terminals::given_outflow(int opening, double time) const {
  const double fade = lattice::fade(time / start_time_);
  return vessel_.given_outflow(opening, time) - (fade != 0 ? vessel_.given_outflow(opening, 0) * fade : 0);
}

// For the flow that this update imposes, in lattice units.
double Terminals::source(int opening, std::int64_t update) const {
  const double time = static_cast<double>(after(update)) * lbm::hook_interval * scales_.step;
  const double pressure = circuit_ ? circuit_->source(opening, update)
                                   : vessel_.rule<Windkessel>(opening)->distal_pressure.at(time);
  return (pressure - base_pressure_) / scales_.pressure();
}

void Terminals::prepare(double surplus) {
  surplus_ = surplus;
  send_inputs(solver_.device());
}

void Terminals::send_inputs(const compute::Device& queue) {
  const int count = vessel_.opening_count();
  const double interval = lbm::hook_interval * scales_.step;
  std::vector<double> inputs(inputs_.size());
  const std::int64_t most = last_queued_ + Coupling::ring;
  const std::int64_t last = circuit_ ? std::min(circuit_->last_update(), most) : most;
  for (std::int64_t update = after(last_queued_); update <= last; update = after(update)) {
    const double time = static_cast<double>(after(update)) * interval;
    double* input = &inputs[update % Coupling::ring * Coupling::inputs_of(count)];
    input[fade_input] = lattice::fade(time / start_time_);
    input[surplus_input] = surplus_;
    for (int k = 0; k < count; ++k) {
      double* own = input + Coupling::inputs_of(k);
      own[given_input] = vessel_.port(k) ? source(k, update) : given_outflow(k, time) / scales_.flow();
      own[resistance_input] = proximal(k);
      own[lead_input] = (1 - input[fade_input]) *
                        expected_.change(k, time, time + pace_at(update) * interval) / scales_.flow();
    }
  }
  queue.upload(inputs_.data(), inputs.data(), inputs_.bytes());
}

Coupling Terminals::coupling() const {
  return {solver_.ports(), terminals_.data(), vessel_.opening_count(), junction_.data(),
          inputs_.data(),  records_.data(),   solver_.pace(),          wall_ ? wall_->sums() : nullptr};
}

// Only the next update needs the circuit's answer, and the lattice's steps before it are queued already. The
// host steps the circuit while those run, and its copies pass them on a queue of their own.
void Terminals::turn_window() {
  side_queue_.follow(window_end_);
  fetch_records(side_queue_);
  send_inputs(side_queue_);
  solver_.device().follow(side_queue_.mark());
}

void Terminals::queue_update(bool is_held) {
  if (window_has_ended()) {
    turn_window();
  }
  if (wall_) {
    wall_->queue_sums();
  }
  Coupling update = coupling();
  update.is_held = is_held;
  compute::in_phases(solver_.device(), vessel_.opening_count(), update);
  if (wall_) {
    wall_->queue_motion(junction_.data());
  }
  for (const WomersleyInlet& inlet : womersley_inlets_) {
    inlet.queue(solver_.device(), coupling());
  }
  last_queued_ = after(last_queued_);
  if (window_has_ended()) {
    window_end_ = solver_.device().mark();
  }
}

std::vector<Sample> Terminals::collect() {
  fetch_records(solver_.device());
  return std::exchange(samples_, {});
}

void Terminals::fetch_records(const compute::Device& queue) {
  const int count = vessel_.opening_count();
  std::vector<double> records(records_.size());
  queue.download(records.data(), records_.data(), records_.bytes());
  std::vector<double> imposed(count);
  while (last_collected_ < last_queued_) {
    const int pace = pace_at(last_collected_);
    last_collected_ += pace;
    const double* record = &records[last_collected_ % Coupling::ring * Coupling::records_of(count)];
    const double before = std::exchange(gauge_, base_pressure_ + record[gauge_record] * scales_.pressure());
    // The gauge jumps where the pace changes.
    if (last_collected_ > 0 && pace_at(last_collected_) == pace) {
      gauge_slope_ = (gauge_ - before) / (pace * lbm::hook_interval);
    }
    wall_record_ = record[wall_record];
    Sample& sample = samples_.emplace_back();
    sample.stored = wall_ ? wall_->stored(wall_record_) : 0;
    sample.time = static_cast<double>(last_collected_ * lbm::hook_interval) * scales_.step;
    for (int k = 0; k < count; ++k) {
      const double* own = record + Coupling::records_of(k);
      sample.pressures.push_back(gauge_ + own[pressure_record] * scales_.pressure());
      const double outflow = own[shows_piston_[k] ? piston_record : flow_record];
      sample.flows.push_back((vessel_.inlet(k) ? -1 : 1) * outflow * scales_.flow());
      in_extensions_ += (own[flow_record] - outflow) * pace * lbm::hook_interval * scales_.volume();
      imposed[k] = own[imposed_record] * scales_.flow();
    }
    sample.in_extensions = in_extensions_;
    if (circuit_) {
      circuit_->add(last_collected_, pace, imposed);
    }
  }
}

Sample Terminals::sample() {
  const std::vector<compute::Tally> readings = solver_.read_openings();
  Sample sample;
  sample.time = time();
  sample.stored = wall_ ? wall_->stored(wall_record_) : 0;
  sample.in_extensions = in_extensions_;
  const std::vector<Terminal> terminals = terminals_.read();
  const double part =
      (static_cast<double>(solver_.ticks()) / lbm::hook_interval - static_cast<double>(last_queued_)) /
      solver_.pace();
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    const double outflow =
        shows_piston_[k] ? std::lerp(terminals[k].last_flow, terminals[k].flow, part) * scales_.flow()
                         : readings[k].sum(lbm::flow_reading) * vessel_.opening(k).area * scales_.velocity();
    sample.pressures.push_back(gauge() + readings[k].sum(lbm::density_reading) / 3 * scales_.pressure());
    sample.flows.push_back(!vessel_.inlet(k) ? outflow
                           : vessel_.port(k) ? -outflow
                                             : -given_outflow(k, time()));
  }
  return sample;
}

void Terminals::end_period(const lattice::History& history) {
  if (start_time_ == 0 || time() > 1.5 * vessel_.period()) {
    expected_.learn(history, time());
  }
  const Jump jump = periodic_jump();
  if (wall_) {
    wall_->jump(jump.wall);
  }
  if (circuit_) {
    return circuit_->skip_charging(time(), jump.circuit);
  }
  std::vector<Terminal> terminals = terminals_.read();
  capacitors_.charge(terminals, capacitors_.volumes_after(terminals, jump.circuit));
  terminals_.write(terminals);
}

TerminalsState Terminals::state(const lattice::History& history) const {
  const Jump jump = periodic_jump();
  TerminalsState state = {
      {},
      circuit_ ? circuit_->state_after(time(), jump.circuit)
               : CircuitState{capacitors_.volumes_after(terminals_.read(), jump.circuit), {}, {}, {}},
      expected_,
      wall_ ? wall_->after_jump(jump.wall) : WallState()};
  state.expected->learn(history, time());
  for (const double outflow : outflows()) {
    state.outflows.push_back(outflow * scales_.flow());
  }
  return state;
}

void Terminals::start_from(const TerminalsState& state) {
  if (circuit_) {
    circuit_->start_from(state.circuit, state.outflows);
  }
  if (wall_) {
    wall_->start_from(state.wall);
  }
  expected_.learn(state.expected.value_or(expected_));
  std::vector<Terminal> terminals = terminals_.read();
  capacitors_.charge(terminals, state.circuit.volumes);
  std::vector<double> flows;
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    flows.push_back(state.outflows[k] / scales_.flow());
    terminals[k].source = terminals[k].is_steered ? source(k, -1) : 0;
    terminals[k].proximal = proximal(k);
  }
  terminals_.write(terminals);
  take_up(flows);
}

std::vector<double> Terminals::outflows() const {
  std::vector<double> flows;
  std::ranges::transform(terminals_.read(), std::back_inserter(flows), &Terminal::flow);
  return flows;
}

std::vector<double> Terminals::sponges() const {
  std::vector<double> factors;
  for (const Terminal& terminal : terminals_.read()) {
    factors.push_back(terminal.is_inlet ? 0 : terminal.sponge);
  }
  return factors;
}

// In a steady flow, a capacitor's pressure is that across the resistance behind it.
std::vector<steady::Port> Terminals::ports() const {
  std::vector<steady::Port> ports;
  for (const Terminal& terminal : terminals_.read()) {
    const double resistance = terminal.proximal + terminal.charging;
    ports.push_back({terminal.flow, terminal.is_steered ? std::optional(resistance) : std::nullopt,
                     terminal.source + resistance * terminal.flow});
  }
  return ports;
}

void Terminals::set_outflows(const std::vector<double>& outflows) {
  std::vector<Terminal> terminals = terminals_.read();
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    terminals[k].flow = outflows[k];
    terminals[k].capacitor = terminals[k].charging * outflows[k];
  }
  terminals_.write(terminals);
}

void Terminals::take_up(const std::vector<double>& outflows) {
  std::vector<Terminal> terminals = terminals_.read();
  Junction junction = junction_.read()[0];
  std::ranges::fill(junction.slow, 0);
  double admittance = junction.wall_admittance;
  double pressure = wall_ ? admittance * wall_->mean_reading() : 0;
  const std::vector<compute::Tally> readings = solver_.read_openings();
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    Terminal& terminal = terminals[k];
    terminal.flow = terminal.last_flow = terminal.steady_flow = outflows[k];
    admittance += terminal.admittance_with(terminal.proximal);
    pressure += terminal.admittance_with(terminal.proximal) * readings[k].sum(lbm::density_reading) / 3;
  }
  junction.slow[0] = pressure / admittance;
  junction.net_inflow = solver_.survey().mean_density * solver_.volume();
  terminals_.write(terminals);
  junction_.write(std::vector{junction});
}

void Terminals::keep(parallel::Archive& archive) {
  archive.keep("circuit.gauge", gauge_);
  if (!archive.restores || archive.numbers.contains("circuit.gauge_slope")) {
    archive.keep("circuit.gauge_slope", gauge_slope_);
  }
  if (!archive.restores || archive.numbers.contains("circuit.in_extensions")) {
    archive.keep("circuit.in_extensions", in_extensions_);
  }
  capacitors_.keep(archive);
  expected_.keep(archive);
  if (circuit_) {
    circuit_->keep(archive);
  }
  if (wall_) {
    wall_->keep(archive);
    archive.keep("elastic.record", wall_record_);
  }
  Junction junction = junction_.read()[0];
  archive.keep("junction.slow.0", junction.slow[0]);
  archive.keep("junction.slow.1", junction.slow[1]);
  archive.keep("junction.net_inflow", junction.net_inflow);
  archive.keep("junction.updates", junction.updates);
  if (archive.restores ? archive.numbers.contains("junction.next_pace") : next_pace_ * pace_ > 1) {
    archive.keep("junction.pace", pace_);
    archive.keep("junction.next_pace", next_pace_);
    archive.keep("junction.turn", turn_);
  }
  const std::int64_t last = junction.updates - solver_.pace();
  std::vector<Terminal> terminals = terminals_.read();
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    Terminal& terminal = terminals[k];
    tune(terminal, k);
    archive.keep(fmt::format("terminal.{}.flow", k), terminal.flow);
    archive.keep(fmt::format("terminal.{}.last_flow", k), terminal.last_flow);
    archive.keep(fmt::format("terminal.{}.steady_flow", k), terminal.steady_flow);
    archive.keep(fmt::format("terminal.{}.capacitor", k), terminal.capacitor);
    if (circuit_) {
      archive.keep(fmt::format("terminal.{}.source", k), terminal.source);
      archive.keep(fmt::format("terminal.{}.resistance", k), terminal.proximal);
    } else if (terminal.is_steered) {
      terminal.source = source(k, last);
    }
  }
  if (!archive.restores) {
    return;
  }
  write(terminals, junction);
  // The inlets' profiles follow from the last update and its inputs.
  last_queued_ = last - solver_.pace();
  prepare(0);
  for (const WomersleyInlet& inlet : womersley_inlets_) {
    inlet.queue(solver_.device(), coupling());
  }
  last_collected_ = last_queued_ = last;
}

}  // namespace bruit::vessel
