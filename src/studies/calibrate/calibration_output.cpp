// A calibration as JSON, and for the terminal.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "run/json.hpp"
#include "studies/calibrate/calibrate.hpp"
#include "studies/runs/text_table.hpp"

namespace bruit::studies {
namespace {

using State = Calibration::State;

Json state_json(const State& state, const Calibration& calibration) {
  Json json;
  for (const Calibration::Goal& goal : calibration.goals) {
    json[goal.key] = state.*goal.value;
  }
  for (std::size_t k = 0; k < calibration.outlets.size(); ++k) {
    json["shares"][calibration.outlets[k]] = state.shares[k];
  }
  return json;
}

State mismatch_of(const Calibration& calibration) {
  State state = calibration.runs[*calibration.best].found;
  for (const Calibration::Goal& goal : calibration.goals) {
    state.*goal.value -= calibration.target.*goal.value;
  }
  std::ranges::transform(state.shares, calibration.target.shares, state.shares.begin(), std::minus());
  return state;
}

void add_rule(Json& run, const std::string& outlet, const vessel::Rule& rule) {
  if (const auto* bed = std::get_if<vessel::Coronary>(&rule)) {
    run["coronary"][outlet] = {{"arterial_pa_s_m3", bed->arterial},
                               {"arterial_compliance_m3_pa", bed->arterial_compliance},
                               {"micro_pa_s_m3", bed->micro},
                               {"myocardial_compliance_m3_pa", bed->myocardial_compliance},
                               {"venous_pa_s_m3", bed->venous}};
  } else {
    const auto& own = std::get<vessel::Windkessel>(rule);
    run["rcr"][outlet] = {{"proximal_pa_s_m3", own.proximal},
                          {"compliance_m3_pa", own.compliance},
                          {"distal_pa_s_m3", own.distal},
                          {"distal_pressure_pa", own.distal_pressure.mean()}};
  }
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
      return fmt::format("FAILED in {}; see the warnings.", calibration.hyperaemic_folder.empty()
                                                                ? fmt::format("run {}", count + 1)
                                                                : "hyperaemia");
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
  for (const Calibration::Goal& goal : calibration.goals) {
    add(goal.label, [&](const State& state) { return state.*goal.value / goal.unit; });
  }
  for (std::size_t k = 0; k < calibration.outlets.size(); ++k) {
    add("share of " + calibration.outlets[k] + ", %",
        [&](const State& state) { return 100 * state.shares[k]; });
  }
  return aligned(rows);
}

std::string outlet_tables(const Calibration& calibration) {
  const auto heading = [](std::string_view what, const Dimension& dimension) {
    return fmt::format("{}, {}", what, dimension.spoken[0]);
  };
  const auto cell = [](double value, const Dimension& dimension) {
    return fmt::format("{:.5g}", value / unit_in_si(dimension.spoken[0], dimension));
  };
  TextTable rows = {{"outlet", heading("proximal", dimension::resistance),
                     heading("compliance", dimension::compliance), heading("distal", dimension::resistance)}};
  TextTable resistances = {{"outlet", heading("resistance", dimension::resistance)}};
  std::set<std::string> shapes;
  for (std::size_t k = 0; k < calibration.outlets.size(); ++k) {
    const vessel::Rule& rule = calibration.runs[*calibration.best].rules[k];
    const auto* own = std::get_if<vessel::Windkessel>(&rule);
    if (own == nullptr || own->compliance == 0) {
      resistances.push_back(
          {calibration.outlets[k],
           cell(own != nullptr ? own->proximal : std::get<vessel::Coronary>(rule).resistance(),
                dimension::resistance)});
      continue;
    }
    rows.push_back({calibration.outlets[k], cell(own->proximal, dimension::resistance),
                    cell(own->compliance, dimension::compliance), cell(own->distal, dimension::resistance)});
    shapes.insert(fmt::format("{:.2g}% proximal, with a time constant of {:.3g} s",
                              100 * own->proximal / (own->proximal + own->distal),
                              own->distal * own->compliance));
  }
  return (rows.size() > 1 ? aligned(rows) + fmt::format("Each is {}.\n", fmt::join(shapes, ", or ")) : "") +
         (resistances.size() > 1 ? aligned(resistances) : "");
}

std::string ffr_table(const Calibration& calibration) {
  TextTable rows = {{"artery", "lowest FFR"}};
  for (const auto& [outlet, lowest] : calibration.ffr) {
    rows.push_back({outlet, fmt::format("{:.3f}", lowest)});
  }
  return calibration.ffr.empty() ? ""
                                 : fmt::format("\n{}The run in hyperaemia is in {}\n", aligned(rows),
                                               calibration.hyperaemic_folder.string());
}

}  // namespace

std::string calibration_json(const Calibration& calibration) {
  Json json = {{"format", 1},
               {"status", name(calibration.status)},
               {"warnings", calibration.warnings},
               {"at", calibration.at},
               {"tolerance",
                {{"pressure_pa", calibration.pressure_tolerance}, {"share", calibration.share_tolerance}}},
               {"target", state_json(calibration.target, calibration)}};
  Json runs = Json::array();
  for (const Calibration::Run& run : calibration.runs) {
    Json entry = {{"folder", run.folder.filename().string()},
                  {"found", state_json(run.found, calibration)},
                  {"uncertainty", run.error_bars ? state_json(*run.error_bars, calibration) : Json()},
                  {"coarse", run.is_coarse}};
    for (std::size_t k = 0; k < calibration.outlets.size(); ++k) {
      add_rule(entry, calibration.outlets[k], run.rules[k]);
    }
    runs.push_back(entry);
  }
  if (calibration.best) {
    json["mismatch"] = state_json(mismatch_of(calibration), calibration);
    json.update(runs[*calibration.best]);
  }
  for (const auto& [outlet, lowest] : calibration.ffr) {
    json["ffr"][outlet] = lowest;
  }
  json["runs"] = runs;
  return json_text(json);
}

std::string calibration_text(const Calibration& calibration) {
  if (!calibration.best) {
    return headline_of(calibration) + '\n';
  }
  return fmt::format("{}\n\n{}\n{}{}\nThe case is {}, and its run is in {}\n", headline_of(calibration),
                     mismatch_table(calibration), outlet_tables(calibration) + ffr_table(calibration),
                     verdict_line(calibration.warnings.size()), calibration.case_file.string(),
                     calibration.runs[*calibration.best].folder.string());
}

}  // namespace bruit::studies
