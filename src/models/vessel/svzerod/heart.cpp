// svZeroDSolver's chambers, and its whole heart with the lungs (Sankaran and others 2012).
#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <functional>
#include <numbers>

#include "case/text.hpp"
#include "models/vessel/svzerod/document.hpp"

namespace bruit::vessel::svzerod {
namespace {

using Activation = std::function<double(double time)>;

constexpr int samples_per_beat = 2000;

// A ventricle's elastance over its peak, as a Fourier series. The higher modes are under 3e-5 each.
double usual_elastance(double phase) {
  constexpr auto modes = std::to_array<std::complex<double>>({{0.283748803, 0},
                                                              {0.031830626, -0.374299825},
                                                              {-0.2094724, -0.01812777},
                                                              {0.020520047, 0.073971113},
                                                              {0.008316883, -0.047249597},
                                                              {-0.04167766, 0.003212163},
                                                              {0.000867323, 0.019441411},
                                                              {-0.001675379, -0.005565534},
                                                              {-0.011252277, 0.003401432},
                                                              {-0.000414677, 0.008376795},
                                                              {0.000253749, -0.00007188},
                                                              {-0.002584966, 0.001566861},
                                                              {0.000584752, 0.003143555}});
  double sum = 0;
  for (int k = 0; k < std::ssize(modes); ++k) {
    sum += (modes[k] * std::polar(1.0, 2 * std::numbers::pi * k * phase)).real();
  }
  return sum;
}

double wrapped(double time, double period) {
  return time - period * std::floor(time / period);
}

// From 0 to 1 and back, as x goes from 0 to 1.
double twitch(double x) {
  return x >= 0 && x <= 1 ? (1 - std::cos(2 * std::numbers::pi * x)) / 2 : 0;
}

Activation atrial_twitch(Numbers& numbers, double period) {
  const double length = numbers.get("Tsa", period, Range::positive);
  const double end = period / numbers.get("tpwave", 1, Range::positive);
  return [=](double time) { return twitch(wrapped(time - end + length, period) / length); };
}

// So that it peaks at 1, and with `from_zero` also starts at 0.
Activation normalised(const Activation& raw, double period, bool from_zero) {
  const auto [low, high] = std::ranges::minmax(Waveform::sampled(period, samples_per_beat, raw).values());
  return [raw, base = from_zero ? low : 0, peak = high](double time) {
    return (raw(time) - base) / (peak - base);
  };
}

Activation read_activation(const std::string& type, Numbers& numbers, double period) {
  const auto time_of = [&](const char* key) { return numbers.get(key, 1, Range::any); };
  const auto size_of = [&](const char* key) { return numbers.get(key, 1, Range::positive); };
  if (type == "half_cosine") {
    return [start = time_of("t_active"), length = size_of("t_twitch")](double time) {
      return twitch((time - start) / length);
    };
  }
  if (type == "piecewise_cosine") {
    return [period, contracts = time_of("contract_start"), contraction = size_of("contract_duration"),
            relaxes = time_of("relax_start"), relaxation = size_of("relax_duration")](double time) {
      const double rising = wrapped(time - contracts, period) / contraction;
      return twitch(rising < 1 ? rising / 2 : (1 + wrapped(time - relaxes, period) / relaxation) / 2);
    };
  }
  if (type == "two_hill") {
    const auto hills = [period, shift = time_of("t_shift"), rise = size_of("tau_1"), fall = size_of("tau_2"),
                        m1 = size_of("m1"), m2 = size_of("m2")](double time) {
      const double since = wrapped(time - shift, period);
      return 1 / (1 + std::pow(since / rise, -m1)) / (1 + std::pow(since / fall, m2));
    };
    return normalised(hills, period, false);
  }
  if (type == "double_tanh") {
    return [start = time_of("tsys"), end = time_of("tdias"), width = size_of("steepness")](double time) {
      return (1 + std::tanh((time - start) / width)) * (1 - std::tanh((time - end) / width)) / 4;
    };
  }
  if (type == "fourier") {
    return normalised([=](double time) { return usual_elastance(time / period); }, period, true);
  }
  if (type != "wrapping_cosine") {
    numbers.refuse(
        fmt::format("Bruit has no activation function {}; it has half_cosine, piecewise_cosine, "
                    "two_hill, double_tanh, fourier and wrapping_cosine",
                    toml_string(type)));
  }
  return atrial_twitch(numbers, period);
}

// Each of the two goes from its first value to its second as the chamber contracts.
struct Chamber {
  std::array<double, 2> elastance = {};
  std::array<double, 2> unstressed = {};
  double stiffness = 0;  // while it is relaxed
  double stiffening = 0;
};

Chamber read_atrium(Numbers& numbers, const CircuitUnits& units, const std::string& suffix) {
  const double unstressed = numbers.get("Vaso" + suffix, units.volume, Range::any);
  return {{0, numbers.get("Emax" + suffix, units.resistance(), Range::positive)},
          {unstressed, unstressed},
          numbers.get("Kxp" + suffix, units.pressure, Range::positive),
          numbers.get("Kxv" + suffix, 1 / units.volume, Range::positive)};
}

void add_chamber(Document& document, Node node, const std::string& name, const Chamber& chamber,
                 const Activation& activation, double volume) {
  const auto over_beat = [&](auto of_activation) {
    return Waveform::sampled(document.period, samples_per_beat,
                             [&](double time) { return of_activation(activation(time)); });
  };
  const auto elastance = [&](double a) { return std::lerp(chamber.elastance[0], chamber.elastance[1], a); };
  document.circuit.storages.push_back(
      {node, over_beat(elastance), over_beat([&](double a) {
         return -elastance(a) * std::lerp(chamber.unstressed[0], chamber.unstressed[1], a);
       }),
       volume, name, over_beat([&](double a) { return (1 - a) * chamber.stiffness; }), chamber.stiffening,
       chamber.unstressed[0]});
}

void check_period(const Document& document, const Numbers& numbers) {
  if (!(document.period > 1e-6 && document.period < 1e6)) {
    numbers.refuse(R"(it needs the length of a beat; give "cardiac_period" in "simulation_parameters")");
  }
}

}  // namespace

void wire_chamber(Document& document, const Element& element, Numbers& numbers) {
  check_period(document, numbers);
  const CircuitUnits& units = document.units;
  Chamber chamber;
  if (element.type == "LinearElastanceChamber") {
    const double passive = numbers.get("Epass", units.resistance(), Range::positive);
    const double rest = numbers.get("Vrest", units.volume, Range::any);
    chamber = {{passive, passive + numbers.get("Emax", units.resistance())}, {rest, rest}};
  } else if (element.type == "ChamberElastanceInductor") {
    chamber = {{numbers.get("Emin", units.resistance(), Range::positive),
                numbers.get("Emax", units.resistance(), Range::positive)},
               {numbers.get("Vrd", units.volume, Range::any), numbers.get("Vrs", units.volume, Range::any)}};
  } else {
    chamber = read_atrium(numbers, units, "");
  }
  Numbers timing = document.numbers_of(element, element.activation);
  const Node node = document.end_of(element, element.inlets);
  add_chamber(document, node, element.name, chamber,
              read_activation(element.activation.value("type", ""), timing, document.period),
              document.volume("Vc:" + element.name));
  timing.refuse_unread("type");
  document.circuit.branches.push_back({node, document.end_of(element, element.outlets), 0,
                                       numbers.get_or_zero("Impedance", units.resistance())});
}

void wire_heart(Document& document, const Element& element, Numbers& numbers) {
  check_period(document, numbers);
  const CircuitUnits& units = document.units;
  Circuit& circuit = document.circuit;
  const Activation atria = atrial_twitch(numbers, document.period);
  const Activation ventricles = [&](double time) { return usual_elastance(time / document.period); };
  const auto add_valve = [&](Node from, Node to, const char* resistance, const char* inertance) {
    const double open = numbers.get(resistance, units.resistance(), Range::positive);
    circuit.branches.push_back(
        {from, to, open, numbers.get(inertance, units.resistance()), 0, Circuit::Valve{1e8 * open}});
  };
  const auto add_ventricle = [&](const std::string& name, const char* peak, const char* rest,
                                 const char* start) {
    const double unstressed = numbers.get(rest, units.volume, Range::any);
    const Node node = circuit.add_node();
    add_chamber(document, node, name,
                {{0, numbers.get(peak, units.resistance(), Range::positive)}, {unstressed, unstressed}},
                ventricles, document.volume(start));
    return node;
  };
  const Node right_atrium = element.inlets.at(0);
  const Node lungs = circuit.add_node();
  const Node left_atrium = circuit.add_node();
  const Node aorta = element.outlets.at(0);
  add_chamber(document, right_atrium, "right_atrium", read_atrium(numbers, units, "_ra"), atria,
              document.volume("V_RA:CLH"));
  const Node right = add_ventricle("right_ventricle", "Erv_s", "Vrv_u", "V_RV:CLH");
  add_chamber(document, left_atrium, "left_atrium", read_atrium(numbers, units, "_la"), atria,
              document.volume("V_LA:CLH"));
  const Node left = add_ventricle("left_ventricle", "Elv_s", "Vlv_u", "V_LV:CLH");
  add_valve(right_atrium, right, "Rra_v", "Lra_v");
  add_valve(right, lungs, "Rrv_a", "Lrv_a");
  add_valve(left_atrium, left, "Rla_v", "Lla_v");
  add_valve(left, aorta, "Rlv_ao", "Llv_a");
  document.ventricles = {{left, numbers.get("iml", 1)}, {right, numbers.get("imr", 1)}};

  const double of_lungs = numbers.get("Cp", units.compliance(), Range::positive);
  circuit.branches.push_back({lungs, left_atrium, numbers.get("Rpd", units.resistance(), Range::positive)});
  circuit.add_compliance(lungs, of_lungs, 0, of_lungs * document.pressure("P_pul:CLH"));
  circuit.storages.back().passes_to = left_atrium;
  const double of_aorta = numbers.get("Cpa", units.compliance());
  circuit.add_compliance(aorta, of_aorta, 0, of_aorta * document.pressure_behind(aorta, 0));
}

}  // namespace bruit::vessel::svzerod
