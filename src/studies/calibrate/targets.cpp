#include "studies/calibrate/targets.hpp"

#include <fmt/format.h>

#include <numeric>
#include <variant>

#include "case/text.hpp"
#include "studies/calibrate/shares.hpp"

namespace bruit::studies {
namespace {

using State = Calibration::State;
using Level = Targets::Level;

void require(bool holds, const std::string& message) {
  if (!holds) {
    throw InputError(message);
  }
}

double read_pressure(const std::string& option, const std::string& text) {
  return blaming(option, [&] { return parse_quantity(text, dimension::pressure); });
}

int read_cuff(const std::string& name, const vessel::Vessel& vessel) {
  std::vector<int> openings(vessel.opening_count());
  std::iota(openings.begin(), openings.end(), 0);
  const auto found = std::ranges::find(openings, name, [&](int k) { return vessel.name(k); });
  if (!name.empty() && found == openings.end()) {
    throw InputError(
        fmt::format("--at {}: no opening has this name; use one of {}", name, names_of(vessel, openings)));
  }
  return name.empty() ? vessel.main_inlet() : *found;
}

// The case's own inflows will not do, since some may be speeds.
double mean_inflow(const vessel::Case& setup, const vessel::Vessel& vessel) {
  double mean = 0;
  double peak = 0;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (const auto* inflow = vessel.rule<vessel::GivenFlow>(k)) {
      mean += inflow->flow.mean();
      peak += inflow->flow.peak();
    }
  }
  require(
      mean > 0.02 * peak,
      setup.where("inlets") +
          ": the inflow's mean is about zero, so no resistance can hold up a pressure; check the waveform");
  return mean;
}

void add_pressure(Targets& targets, double State::*value, double wanted, const std::string& key,
                  const std::string& opening, const std::string& part) {
  targets.state.*value = wanted;
  targets.goals.push_back({value,
                           key + "_pa",
                           fmt::format("{} at {}, mmHg", replaced(key, "second_", ""), opening),
                           mmhg,
                           targets.pressure_tolerance,
                           {"openings", opening, "pressure_pa", part}});
}

void read_pressures(const CalibrateOptions& options, const vessel::Case& setup, const std::string& at,
                    Targets& targets) {
  const auto read = [&](double State::*value, const std::string& key, const std::string& text,
                        const char* part) {
    add_pressure(targets, value, read_pressure("--" + key, text), key, at, part);
    require(targets.state.*value > targets.distal_pressure,
            fmt::format("--{}: {} is not above the distal pressure of {}, into which the outlets drain", key,
                        text, options.distal_pressure));
  };
  if (!options.mean.empty()) {
    require(options.systolic.empty() && options.diastolic.empty(),
            "--mean: systolic and diastolic pressures set the mean already; give either those or this");
    targets.level = Level::mean;
    return read(&State::mean, "mean", options.mean, "mean");
  }
  require(setup.period > 0,
          setup.where("inlets") +
              ": the inflow is steady, so it has no systole or diastole; give it a waveform, or give --mean");
  require(!options.systolic.empty() && !options.diastolic.empty(),
          "the pressures are missing; give --systolic and --diastolic, or --mean");
  read(&State::systolic, "systolic", options.systolic, "max");
  read(&State::diastolic, "diastolic", options.diastolic, "min");
  require(targets.state.diastolic < targets.state.systolic,
          fmt::format("--diastolic: {} is not below the systolic {}; check that they are not swapped",
                      options.diastolic, options.systolic));
}

void read_second_cuff(const CalibrateOptions& options, const vessel::Vessel& vessel, Targets& targets) {
  const std::string option = "--cuff " + options.cuff;
  const std::size_t sign = options.cuff.rfind('=');
  require(sign != std::string::npos, option + ": write NAME=95 mmHg, or NAME=95/70 mmHg");
  require(targets.level == Level::pulse,
          option + ": a second cuff needs the first one's --systolic and --diastolic");
  const std::vector<int> behind =
      outlets_named(std::string(trimmed(options.cuff.substr(0, sign))), vessel, targets.outlets);
  require(!behind.empty(), fmt::format("{}: no outlet has this name; use one of {}", option,
                                       names_of(vessel, targets.outlets)));
  require(behind.size() < targets.outlets.size() && std::ranges::count(behind, targets.cuff) == 0,
          option +
              ": the first cuff and some outlet must lie elsewhere; name the outlet or the group beyond the "
              "narrowing");
  for (const NamedShare& share : options.shares) {
    require(outlets_named(share.name, vessel, targets.outlets) != behind,
            option + ": its pressure sets the flow there; remove that --share");
  }
  targets.second_cuff = std::ranges::max(behind, {}, [&](int k) { return vessel.opening(k).area; });
  std::transform(targets.outlets.begin(), targets.outlets.end(), targets.are_behind.begin(),
                 [&](int k) { return std::ranges::count(behind, k) > 0; });
  const std::string text = options.cuff.substr(sign + 1);
  constexpr std::string_view both = R"(^\s*([\d.]+)\s*/\s*([\d.]+)(.*)$)";
  const std::string& name = vessel.name(*targets.second_cuff);
  add_pressure(targets, &State::second_systolic, read_pressure(option, rewritten(text, both, "$1$3")),
               "second_systolic", name, "max");
  if (matches(text, both)) {
    add_pressure(targets, &State::second_diastolic, read_pressure(option, rewritten(text, both, "$2$3")),
                 "second_diastolic", name, "min");
  }
  require(targets.state.second_diastolic < targets.state.second_systolic &&
              targets.state.second_systolic > targets.distal_pressure,
          option + ": the systolic pressure comes first, and must be above the diastolic and the distal one");
  require(targets.state.systolic - targets.state.second_systolic > 2 * targets.pressure_tolerance,
          option +
              ": this is not clearly below the first cuff's systolic pressure, so it does not tell the flow "
              "there; give a --share in its place");
}

void check_options(const CalibrateOptions& options, const Targets& targets) {
  require(options.proximal.value_or(0.1) > 0 && options.proximal.value_or(0.1) < 1,
          "--proximal: this is a fraction of an outlet's resistance, between 0 and 1, such as 0.09");
  require(targets.pressure_tolerance > 0, "--pressure-tolerance: this must be above zero");
  require(targets.share_tolerance > 0 && targets.share_tolerance < 0.5,
          "--share-tolerance: this is a fraction of the flow, such as 0.01 for one point");
  require(options.most_runs >= 1 && options.most_runs <= 100, "--runs: this must be from 1 to 100");
  require(
      options.hyperaemia.value_or(1) > 0 && options.hyperaemia.value_or(1) <= 1,
      "--hyperaemia: this is the factor on the coronary resistances, above 0 and at most 1, such as 0.24");
  require(!options.hyperaemia || std::ranges::count(targets.are_coronary, true) > 0,
          "--hyperaemia: the case has no coronary outlets; give them coronary = { ... } first");
}

}  // namespace

double Targets::part_behind(const State& other) const {
  return std::inner_product(other.shares.begin(), other.shares.end(), are_behind.begin(), 0.0);
}

State Targets::with_part_behind(State other, double part) const {
  const double own = part_behind(other);
  for (std::size_t k = 0; k < other.shares.size() && second_cuff; ++k) {
    other.shares[k] *= are_behind[k] ? part / own : (1 - part) / (1 - own);
  }
  return other;
}

vessel::Case case_to_fit(const AnyCase& given, const CalibrateOptions& options) {
  require(std::holds_alternative<vessel::Case>(given),
          fmt::format("{}: only a vessel has Windkessels to calibrate, and this is {}",
                      common_part(given).file.string(),
                      std::holds_alternative<box::Case>(given) ? "a box" : "a compressible case"));
  vessel::Case setup = std::get<vessel::Case>(given);
  if (setup.circuit) {
    setup.refuse(
        "circuit",
        "the values in this file cannot be calibrated; give the outlets Windkessels, or tune the file");
  }
  setup.heart.hyperaemia.reset();
  setup.period = setup.heart.period.value_or(0);
  int scaled_inlets = 0;
  const auto prepare = [&](vessel::Condition& condition) {
    const auto* bed = std::get_if<vessel::Coronary>(&condition.rule);
    auto* held = std::get_if<vessel::Windkessel>(&condition.rule);
    if (bed != nullptr && bed->ventricle && !setup.heart.systolic && !options.systolic.empty()) {
      setup.heart.systolic = read_pressure("--systolic", options.systolic);
    } else if (bed == nullptr && !condition.inlet) {
      condition.rule = vessel::Windkessel{};
    } else if (held != nullptr && !options.mean.empty()) {
      require(++scaled_inlets == 1,
              "--mean: several inlets have pressures, whose differences this would lose; change them in the "
              "case");
      const double mean = read_pressure("--mean", options.mean);
      Waveform& pressure = held->distal_pressure;
      require(pressure.steady() || pressure.mean() > 0,
              "--mean: the inlet's waveform has no mean to scale; check it");
      pressure = pressure.steady() ? mean : pressure.scaled(mean / pressure.mean());
    }
    for (const Waveform* waveform : vessel::waveforms_of(condition.rule)) {
      setup.period = std::max(setup.period, waveform->period());
    }
  };
  std::ranges::for_each(setup.boundaries, prepare, &vessel::Case::Boundary::condition);
  std::ranges::for_each(setup.groups, prepare, &vessel::Group::condition);
  const double length = setup.time.length(setup.period);
  require(setup.period == 0 || (!setup.time.steps && (length == 0 || length >= 2 * setup.period)),
          setup.where("time") +
              ": a calibration needs a periodic flow; give time.cycles of 2 or more, or no length at all");
  return setup;
}

Targets read_targets(const CalibrateOptions& options, const vessel::Case& setup,
                     const vessel::Vessel& vessel) {
  require(vessel.is_one_lumen(),
          setup.where("geometry") +
              ": the vessel is in separate lumens, which have no pressure in common; calibrate each alone");
  Targets targets;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (!vessel.inlet(k)) {
      targets.outlets.push_back(k);
      targets.are_coronary.push_back(vessel.rule<vessel::Coronary>(k) != nullptr);
    }
  }
  targets.are_behind.resize(targets.outlets.size());
  targets.distal_pressure = read_pressure("--distal-pressure", options.distal_pressure);
  targets.pressure_tolerance = read_pressure("--pressure-tolerance", options.pressure_tolerance);
  targets.share_tolerance = options.share_tolerance;
  targets.proximal = options.proximal;
  check_options(options, targets);
  targets.cuff = read_cuff(options.at, vessel);
  const double flow = options.flow.empty()
                          ? 0
                          : blaming("--flow", [&] { return parse_quantity(options.flow, dimension::flow); });
  require(options.flow.empty() || flow > 0, "--flow: this must be above zero");
  std::optional<double> coronary;
  if (vessel.is_driven_by_flow()) {
    targets.state.flow = mean_inflow(setup, vessel);
    read_pressures(options, setup, vessel.name(targets.cuff), targets);
    const auto beds = std::ranges::count(targets.are_coronary, true);
    require(flow == 0 || (beds > 0 && beds < std::ssize(targets.outlets)),
            "--flow: the case's inflow sets the flow already; remove this, or give the inlet a pressure");
    coronary = flow > 0 ? std::optional(flow / targets.state.flow) : std::nullopt;
  } else {
    require(flow > 0 && options.systolic.empty() && options.diastolic.empty() && options.at.empty(),
            "the inlet has its pressure already, so give the mean flow that it drives, as in --flow '200 "
            "mL/min', "
            "and no --systolic, --diastolic or --at");
    targets.level = Level::flow;
    targets.state.flow = flow;
    targets.state.mean = vessel.rule<vessel::Windkessel>(targets.cuff)->distal_pressure.mean();
    require(targets.state.mean > targets.distal_pressure,
            "the inlet's mean pressure is not above the distal pressure, into which the outlets drain; give "
            "--mean");
    targets.goals.push_back(
        {&State::flow, "flow_m3_s", "flow, mL/min", 1e-6 / 60, 2 * targets.share_tolerance * flow});
  }
  if (!options.cuff.empty()) {
    read_second_cuff(options, vessel, targets);
  }
  targets.state.shares = read_shares(options.shares, coronary, setup, vessel, targets.outlets);
  return targets;
}

}  // namespace bruit::studies
