#include "studies/calibrate/targets.hpp"

#include <fmt/format.h>

#include <iterator>
#include <numeric>
#include <variant>

#include "case/text.hpp"
#include "core/short_list.hpp"

namespace bruit::studies {
namespace {

// Thirds typed as 0.333 still make a whole.
constexpr double rounding = 0.002;

double read_pressure(const std::string& option, const std::string& text) {
  return blaming(option, [&] { return parse_quantity(text, dimension::pressure); });
}

std::string names_of(const vessel::Vessel& vessel, const std::vector<int>& openings) {
  std::vector<std::string> names;
  names.reserve(openings.size());
  for (const int k : openings) {
    names.push_back(toml_string(vessel.name(k)));
  }
  return short_list(names, " (bruit inspect lists them)");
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

// Openings that divide a share by cap area.
struct Group {
  std::vector<int> openings;
  double share = 0;
};

// Moves the openings that it names out of `rest`.
Group take_group(const NamedShare& given, const vessel::Case& setup, const vessel::Vessel& vessel,
                 const std::vector<int>& outlets, std::vector<int>& rest) {
  const std::string& name = given.name;
  const std::string share = fmt::format("{}={}", name, given.fraction);
  if (!(given.fraction > 0 && given.fraction <= 1)) {
    throw InputError(
        fmt::format("--share {}: a share is above 0 and at most 1; write, for example, 0.3 or 30%", share));
  }
  Group group = {{}, given.fraction};
  const auto is_named = [&](int k) {
    const auto owns = [&](const vessel::Case::Boundary& table) {
      return table.condition.name == vessel.name(k);
    };
    return name == "others" ? std::ranges::none_of(setup.boundaries, owns) : vessel.name(k) == name;
  };
  if (std::ranges::none_of(outlets, is_named)) {
    throw InputError(
        fmt::format("--share {}: no outlet has this name; use one of {}", share, names_of(vessel, outlets)));
  }
  std::ranges::copy_if(rest, std::back_inserter(group.openings), is_named);
  if (group.openings.empty()) {
    throw InputError(fmt::format("--share {}: this outlet has a share already; give it once", share));
  }
  std::erase_if(rest, is_named);
  return group;
}

std::vector<double> read_shares(std::vector<NamedShare> shares, const vessel::Case& setup,
                                const vessel::Vessel& vessel, const std::vector<int>& outlets) {
  // "others" takes those of its openings that have no share of their own.
  std::stable_partition(shares.begin(), shares.end(),
                        [](const NamedShare& share) { return share.name != "others"; });
  std::vector<int> rest = outlets;
  std::vector<Group> groups;
  double sum = 0;
  for (const NamedShare& share : shares) {
    groups.push_back(take_group(share, setup, vessel, outlets, rest));
    sum += groups.back().share;
  }
  if (sum > 1 + rounding) {
    throw InputError(fmt::format("--share: the shares sum to {:.4g}, which exceeds 1; lower them", sum));
  }
  if (rest.empty() && sum < 1 - rounding) {
    throw InputError(fmt::format(
        "--share: every outlet has a share, but they sum to {:.4g}; leave one out, and it takes the rest",
        sum));
  }
  if (!rest.empty() && sum > 1 - 1e-6) {
    throw InputError(fmt::format("--share: the shares sum to {:.4g}, which leaves nothing for {}; lower them",
                                 sum, names_of(vessel, rest)));
  }
  groups.push_back({rest, 1 - sum});
  std::vector<double> result(outlets.size());
  for (const auto& [openings, share] : groups) {
    double area = 0;
    for (const int k : openings) {
      area += vessel.opening(k).area;
    }
    for (const int k : openings) {
      result[std::ranges::find(outlets, k) - outlets.begin()] =
          share / (rest.empty() ? sum : 1) * vessel.opening(k).area / area;
    }
  }
  return result;
}

// The case's own inflows will not do, since some may be speeds.
void check_mean_inflow(const vessel::Case& setup, const vessel::Vessel& vessel) {
  double mean = 0;
  double peak = 0;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (const vessel::Inflow* inflow = vessel.inflow(k)) {
      mean += inflow->flow.mean();
      peak += inflow->flow.peak();
    }
  }
  if (mean <= 0.02 * peak) {
    throw InputError(
        setup.where("inlets") +
        ": the inflow's mean is about zero, so no resistance can hold up a pressure; check the waveform");
  }
}

void check_options(const CalibrateOptions& options, const Targets& targets) {
  const auto require = [](bool holds, const std::string& message) {
    if (!holds) {
      throw InputError(message);
    }
  };
  require(targets.state.diastolic < targets.state.systolic,
          fmt::format("--diastolic: {} is not below the systolic {}; check that they are not swapped",
                      options.diastolic, options.systolic));
  require(targets.state.diastolic > targets.distal_pressure,
          fmt::format("--diastolic: {} is not above the distal pressure of {}, into which the outlets drain",
                      options.diastolic, options.distal_pressure));
  require(options.proximal.value_or(0.1) > 0 && options.proximal.value_or(0.1) < 1,
          "--proximal: this is a fraction of an outlet's resistance, between 0 and 1, such as 0.09");
  require(targets.pressure_tolerance > 0, "--pressure-tolerance: this must be above zero");
  require(targets.share_tolerance > 0 && targets.share_tolerance < 0.5,
          "--share-tolerance: this is a fraction of the flow, such as 0.01 for one point");
  require(options.most_runs >= 1 && options.most_runs <= 100, "--runs: this must be from 1 to 100");
}

}  // namespace

NamedShare parse_share(std::string_view text) {
  const std::size_t sign = std::min(text.rfind('='), text.size());
  std::string_view rest = trimmed(text.substr(std::min(sign + 1, text.size())));
  const std::optional<double> number = take_number(rest);
  const bool is_percent = trimmed(rest) == "%";
  if (!number || !(rest.empty() || is_percent)) {
    throw InputError(fmt::format("--share {}: write NAME=0.3 or NAME=30%, with a decimal point", text));
  }
  return {std::string(trimmed(text.substr(0, sign))), *number / (is_percent ? 100 : 1)};
}

const vessel::Case& pulsatile_vessel(const AnyCase& given) {
  const vessel::Case* setup = std::get_if<vessel::Case>(&given);
  if (setup == nullptr) {
    throw InputError(fmt::format("{}: only a vessel has Windkessels to calibrate, and this is {}",
                                 common_part(given).file.string(),
                                 std::holds_alternative<box::Case>(given) ? "a box" : "a compressible case"));
  }
  double period = 0;
  for (const vessel::Case::Boundary& boundary : setup->boundaries) {
    if (const auto* inflow = std::get_if<vessel::Inflow>(&boundary.condition.rule)) {
      period = std::max(period, inflow->flow.period());
    }
  }
  if (period == 0) {
    throw InputError(
        setup->where("inlets") +
        ": the inflow is steady, so it has no systole or diastole; give it a waveform, or split a "
        "steady flow with each outlet's share");
  }
  if (const double length = setup->time.length(period);
      setup->time.steps || (length > 0 && length < 2 * period)) {
    throw InputError(
        setup->where("time") +
        ": a calibration needs a periodic flow; give time.cycles of 2 or more, or no length at all");
  }
  return *setup;
}

Targets read_targets(const CalibrateOptions& options, const vessel::Case& setup,
                     const vessel::Vessel& vessel) {
  if (!vessel.is_one_lumen()) {
    throw InputError(
        setup.where("geometry") +
        ": the vessel is in separate lumens, which have no pressure in common; calibrate each alone");
  }
  check_mean_inflow(setup, vessel);
  Targets targets;
  targets.state.systolic = read_pressure("--systolic", options.systolic);
  targets.state.diastolic = read_pressure("--diastolic", options.diastolic);
  targets.distal_pressure = read_pressure("--distal-pressure", options.distal_pressure);
  targets.pressure_tolerance = read_pressure("--pressure-tolerance", options.pressure_tolerance);
  targets.share_tolerance = options.share_tolerance;
  targets.proximal = options.proximal;
  check_options(options, targets);
  targets.cuff = read_cuff(options.at, vessel);
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (vessel.inflow(k) == nullptr) {
      targets.outlets.push_back(k);
    }
  }
  targets.state.shares = read_shares(options.shares, setup, vessel, targets.outlets);
  return targets;
}

}  // namespace bruit::studies
