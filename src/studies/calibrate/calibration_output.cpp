// A calibration as JSON, and for the terminal.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "run/json.hpp"
#include "studies/calibrate/calibrate.hpp"
#include "studies/runs/text_table.hpp"

namespace bruit::studies {
namespace {

using State = Calibration::State;

Json state_json(const State& state, const std::vector<std::string>& outlets) {
  Json json = {{"systolic_pa", state.systolic}, {"diastolic_pa", state.diastolic}};
  for (std::size_t k = 0; k < outlets.size(); ++k) {
    json["shares"][outlets[k]] = state.shares[k];
  }
  return json;
}

State mismatch_of(const Calibration& calibration) {
  State state = calibration.runs[*calibration.best].found;
  state.systolic -= calibration.target.systolic;
  state.diastolic -= calibration.target.diastolic;
  std::ranges::transform(state.shares, calibration.target.shares, state.shares.begin(), std::minus());
  return state;
}

std::string headline_of(const Calibration& calibration) {
  const std::size_t count = calibration.runs.size();
  const std::string runs = fmt::format("{} run{}", count, count == 1 ? "" : "s");
  switch (calibration.status) {
    case Status::converged:
      return fmt::format("Calibrated in {}.", runs);
    case Status::not_converged:
      return fmt::format("NOT CALIBRATED after {}; see the warnings. This is the nearest.", runs);
    case Status::interrupted:
      return fmt::format("INTERRUPTED after {}. Repeat the command to carry on from there.", runs);
    default:
      return fmt::format("FAILED in run {}; see the warnings.", count + 1);
  }
}

std::string mismatch_table(const Calibration& calibration) {
  const Calibration::Run& best = calibration.runs[*calibration.best];
  TextTable rows = {{"", "target", "found", "mismatch", best.error_bars ? "error bar" : ""}};
  const auto add = [&](const std::string& what, auto value_in) {
    const double target = value_in(calibration.target);
    const double found = value_in(best.found);
    rows.push_back({what, fmt::format("{:.2f}", target), fmt::format("{:.2f}", found),
                    fmt::format("{:+.2f}", found - target),
                    best.error_bars ? fmt::format("{:.2f}", value_in(*best.error_bars)) : ""});
  };
  add("systolic at " + calibration.at + ", mmHg", [](const State& state) { return state.systolic / mmhg; });
  add("diastolic at " + calibration.at + ", mmHg", [](const State& state) { return state.diastolic / mmhg; });
  for (std::size_t k = 0; k < calibration.outlets.size(); ++k) {
    add("share of " + calibration.outlets[k] + ", %",
        [&](const State& state) { return 100 * state.shares[k]; });
  }
  return aligned(rows);
}

std::string windkessel_table(const Calibration& calibration) {
  const auto heading = [](std::string_view what, const Dimension& dimension) {
    return fmt::format("{}, {}", what, dimension.spoken[0]);
  };
  const auto cell = [](double value, const Dimension& dimension) {
    return fmt::format("{:.5g}", value / unit_in_si(dimension.spoken[0], dimension));
  };
  TextTable rows = {{"outlet", heading("proximal", dimension::resistance),
                     heading("compliance", dimension::compliance), heading("distal", dimension::resistance)}};
  for (std::size_t k = 0; k < calibration.outlets.size(); ++k) {
    const vessel::Windkessel& outlet = calibration.runs[*calibration.best].windkessels[k];
    rows.push_back({calibration.outlets[k], cell(outlet.proximal, dimension::resistance),
                    cell(outlet.compliance, dimension::compliance),
                    cell(outlet.distal, dimension::resistance)});
  }
  const vessel::Windkessel& any = calibration.runs[*calibration.best].windkessels[0];
  return aligned(rows) + fmt::format("Each is {:.2g}% proximal, with a time constant of {:.3g} s.\n",
                                     100 * any.proximal / (any.proximal + any.distal),
                                     any.distal * any.compliance);
}

}  // namespace

std::string calibration_json(const Calibration& calibration) {
  Json json = {{"format", 1},
               {"status", name(calibration.status)},
               {"warnings", calibration.warnings},
               {"at", calibration.at},
               {"tolerance",
                {{"pressure_pa", calibration.pressure_tolerance}, {"share", calibration.share_tolerance}}},
               {"target", state_json(calibration.target, calibration.outlets)}};
  Json runs = Json::array();
  for (const Calibration::Run& run : calibration.runs) {
    Json entry = {{"folder", run.folder.filename().string()},
                  {"found", state_json(run.found, calibration.outlets)},
                  {"uncertainty", run.error_bars ? state_json(*run.error_bars, calibration.outlets) : Json()},
                  {"coarse", run.is_coarse}};
    for (std::size_t k = 0; k < calibration.outlets.size(); ++k) {
      entry["rcr"][calibration.outlets[k]] = {{"proximal_pa_s_m3", run.windkessels[k].proximal},
                                              {"compliance_m3_pa", run.windkessels[k].compliance},
                                              {"distal_pa_s_m3", run.windkessels[k].distal},
                                              {"distal_pressure_pa", run.windkessels[k].distal_pressure}};
    }
    runs.push_back(entry);
  }
  if (calibration.best) {
    json["mismatch"] = state_json(mismatch_of(calibration), calibration.outlets);
    json.update(runs[*calibration.best]);
  }
  json["runs"] = runs;
  return json_text(json);
}

std::string calibration_text(const Calibration& calibration) {
  if (!calibration.best) {
    return headline_of(calibration) + '\n';
  }
  return fmt::format("{}\n\n{}\n{}{}\nThe case is {}, and its run is in {}\n", headline_of(calibration),
                     mismatch_table(calibration), windkessel_table(calibration),
                     verdict_line(calibration.warnings.size()), calibration.case_file.string(),
                     calibration.runs[*calibration.best].folder.string());
}

}  // namespace bruit::studies
