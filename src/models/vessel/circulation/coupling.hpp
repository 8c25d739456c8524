// One update of everything outside the lattice. It runs on the device every few steps, in cells and ticks.
//
// Every opening imposes a flow, which cannot go unstable in backflow as an imposed pressure does. A
// flow that is not given is steered until the pressure read on its true cap is its circuit's. The fluid in
// its extension is accelerated along with that flow, so the extension is a massless piston: it adds no
// inertia or delay to be compensated. What the cap passes beyond the piston's flow is sound sloshing in the
// extension, and is braked.
//
// Only differences in pressure reach the lattice. The `gauge` between the two is whatever makes the
// outflows sum to the inflow, plus a term that answers fast swings of pressure as an endless pipe would,
// and so lets the lattice's artificial sound out.
//
// An elastic wall takes part as one more outlet, which is the sum of its panels.
#pragma once

#include "lbm/layout/openings.hpp"

namespace bruit::vessel {

struct Terminal {
  bool is_inlet = false;
  bool is_shaped = false;  // by ShapeInlet
  bool is_steered = false;
  // Its level's steps to one of level 0, and its cells to the face of one. All else is in level 0's units.
  int substeps = 1;
  int cells = 1;
  double area = 0;
  Vec3 direction;          // of the acceleration, for a unit change of flow between two updates
  double impedance = 0;    // the change of pressure that steering expects from a unit change of flow
  double to_sound = 0;     // the impedance of an endless pipe
  double integration = 0;  // how much of its way to the flow steady_flow goes in one update
  double braking = 0;      // the part of the slosh in its extension that one update takes away
  double sponge = 0;       // Drive::sponge; of an inlet, for a unit flow out of the vessel
  double proximal = 0;
  double decay = 0;           // of the capacitor's pressure over one update
  double charging = 0;        // its rise over one update for a unit flow
  double start_pressure = 0;  // by which the opening starts above the lattice; faded in

  double admittance = 0;
  double flow = 0;         // out of the vessel
  double last_flow = 0;    // at the update before
  double steady_flow = 0;  // the integral part of the steering
  double capacitor = 0;
  double source = 0;  // the pressure behind the capacitor

  // A flow that is given has none.
  BRUIT_INLINE double admittance_with(double resistance) const {
    return is_steered ? 1 / (impedance + resistance + charging) : 0;
  }
};

struct Junction {
  double smoothing = 0;  // of the two filters that keep slow changes out of the sound term
  double wall_admittance = 0;
  double wall_to_sound = 0;  // the sum of each panel's, times its admittance squared
  double wall_start_pressure = 0;

  double gauge = 0;       // of the update under way
  double wall_gauge = 0;  // the same, with what is left of the wall's start
  double slow[2] = {};
  double net_inflow = 0;     // the volume that has entered and not left
  std::int64_t updates = 0;  // each counts as its pace
};

// The means over an elastic wall's panels. They count in a unit that keeps them within a Tally's range.
enum WallSum { wall_reading, wall_pressure, wall_head, wall_stored };
inline constexpr double wall_sum_unit = 4096;

// What the host knows in advance of each update. Those of each opening follow: its flow if that is given and
// otherwise its source, the change that is expected in its flow, and its proximal resistance.
enum Input { fade_input, surplus_input, first_opening_input };
enum OpeningInput { given_input, lead_input, resistance_input, inputs_per_opening };
// What each update leaves for the host. Those of each opening follow. Flows are out of the vessel:
// that on the cap, that which the piston has reached, and that which it is to reach by the next update.
enum Record { gauge_record, wall_record, first_opening_record };
enum OpeningRecord { pressure_record, flow_record, piston_record, imposed_record, records_per_opening };

struct Coupling {
  static constexpr int ring = 64;  // rows of inputs and of records
  static constexpr double proportional_gain = 0.7;
  static constexpr double integral_gain = 0.4;

  lbm::Ports ports;
  Terminal* terminals;
  int count;
  Junction* junction;
  const double* inputs;
  double* records;
  int pace = 1;
  compute::Tally* wall = nullptr;
  bool is_held = false;  // no flow is steered, and the host changes them

  BRUIT_INLINE double of_wall(WallSum sum) const {
    return wall == nullptr ? 0 : wall->sum(sum) * wall_sum_unit;
  }
  // Where an opening's own start in a row. With the count of openings, the row's length.
  BRUIT_INLINE static int inputs_of(int opening) {
    return first_opening_input + inputs_per_opening * opening;
  }
  BRUIT_INLINE static int records_of(int opening) {
    return first_opening_record + records_per_opening * opening;
  }

  // For compute::in_phases, whose items are the openings.
  static constexpr int phases = 4;
  BRUIT_INLINE void operator()(int phase, int k) const {
    const double* input = inputs + junction->updates % ring * inputs_of(count);
    double* record = records + junction->updates % ring * records_of(count);
    if (phase % 2 == 0) {
      phase == 0 ? read(k, input, record + records_of(k)) : impose(k, input, record + records_of(k));
    } else if (k == 0) {
      phase == 1 ? find_gauge(input, record) : count_volume();
    }
  }

  // For now, the imposed flow is that at a gauge of zero.
  BRUIT_INLINE void read(int k, const double* input, double* own) const {
    Terminal terminal = terminals[k];
    // A new resistance leaves the opening's pressure as it is.
    const double resistance = input[inputs_of(k) + resistance_input];
    terminal.source += (terminal.proximal - resistance) * terminal.flow;
    terminal.proximal = resistance;
    terminal.admittance = terminal.admittance_with(resistance);
    terminals[k] = terminal;
    const compute::Tally reading = ports.readings[k];
    const double pressure = reading.sum(lbm::density_reading) * (1.0 / 3);
    own[imposed_record] = wanted_flow(terminal, pressure, input, k);
    own[pressure_record] = pressure;
    own[piston_record] = terminal.flow;
    own[flow_record] = terminal.is_steered || !terminal.is_inlet
                           ? reading.sum(lbm::flow_reading) * terminal.area
                           : terminal.flow;
  }

  BRUIT_INLINE void find_gauge(const double* input, double* record) const {
    Junction common = *junction;
    const double wall_start = input[fade_input] * common.wall_start_pressure;
    double mean_pressure = common.wall_admittance * of_wall(wall_reading);
    double mean_circuit_pressure = common.wall_admittance * of_wall(wall_pressure);
    double flow_at_zero_gauge = common.wall_admittance * (of_wall(wall_head) + wall_start);
    double admittance = common.wall_admittance;
    double to_sound = common.wall_to_sound;
    for (int k = 0; k < count; ++k) {
      const Terminal& terminal = terminals[k];
      admittance += terminal.admittance;
      to_sound += terminal.admittance * terminal.admittance * terminal.to_sound;
      mean_pressure += terminal.admittance * record[records_of(k) + pressure_record];
      mean_circuit_pressure +=
          terminal.admittance * (terminal.capacitor + terminal.source + terminal.proximal * terminal.flow);
      flow_at_zero_gauge += record[records_of(k) + imposed_record];
    }
    const double per_admittance = 1 / admittance;
    // The filters let some of the pulse itself through, which an admittance a little under a pipe's makes up
    // for.
    const double sound_admittance = 0.7 * admittance * admittance / to_sound;
    double swing = mean_pressure * per_admittance;
    for (double& slow : common.slow) {
      slow += common.smoothing * (swing - slow);
      swing -= slow;
    }
    common.gauge = (sound_admittance * swing + input[surplus_input] - flow_at_zero_gauge) * per_admittance;
    common.wall_gauge = common.gauge + wall_start;
    record[wall_record] = of_wall(wall_stored);
    record[gauge_record] = (mean_circuit_pressure - mean_pressure) * per_admittance;
    *junction = common;
  }

  BRUIT_INLINE void impose(int k, const double* input, double* own) const {
    Terminal terminal = terminals[k];
    const double flow = is_held && terminal.is_steered
                            ? terminal.flow
                            : wanted_flow(terminal, own[pressure_record] + junction->gauge, input, k);
    const double scale = pace * (terminal.is_inlet ? -terminal.cells : terminal.cells);
    lbm::Drive drive = terminal.is_shaped
                           ? lbm::Drive::ramp(1, 1)
                           : lbm::Drive::ramp(scale * terminal.flow, scale * flow, terminal.substeps);
    const double slosh = own[flow_record] - terminal.flow;
    drive.acceleration = terminal.direction * (pace * (flow - terminal.flow - terminal.braking * slosh));
    drive.sponge = (terminal.is_inlet ? compute::larger(flow, 0.0) : 1) * terminal.sponge;
    terminal.last_flow = terminal.flow;
    terminal.steady_flow += (flow - terminal.steady_flow) * terminal.integration;
    terminal.steady_flow += input[inputs_of(k) + lead_input];
    terminal.source = input[inputs_of(k) + given_input];
    terminal.capacitor = terminal.decay * terminal.capacitor + terminal.charging * flow;
    terminal.flow = flow;
    terminals[k] = terminal;
    own[imposed_record] = flow;
    ports.drives[k] = drive;
    ports.readings[k] = {};
  }

  BRUIT_INLINE void count_volume() const {
    double net_inflow = junction->net_inflow;
    for (int k = 0; k < count; ++k) {
      net_inflow -= (terminals[k].last_flow + terminals[k].flow) / 2 * lbm::hook_interval * pace;
    }
    if (wall != nullptr) {
      net_inflow -=
          junction->wall_admittance * (of_wall(wall_head) + junction->wall_gauge) * lbm::hook_interval * pace;
      *wall = {};
    }
    junction->net_inflow = net_inflow;
    junction->updates += pace;
  }

  // The outflow at the next update, if the cap's pressure is `pressure`. Implicit in the circuit.
  BRUIT_INLINE static double wanted_flow(const Terminal& terminal, double pressure, const double* input,
                                         int k) {
    const double given = input[inputs_of(k) + given_input];
    if (!terminal.is_steered) {
      return given;
    }
    const double behind =
        terminal.decay * terminal.capacitor + given - input[fade_input] * terminal.start_pressure;
    return terminal.admittance * (terminal.impedance * terminal.steady_flow + pressure - behind);
  }
};

}  // namespace bruit::vessel
