#include "study/vessel/vessel_simulation.hpp"

#include <algorithm>

#include "blood/choices.hpp"
#include "study/results/findings.hpp"

namespace bruit::study {

void VesselSimulation::start(const compute::Device& device) {
  flow_ = std::make_unique<blood::VesselFlow>(planned_.vessel, planned_.forecast, planned_.grid,
                                              plan().method, plan().timing.step, device, plan().team);
  examiner_ = std::make_unique<blood::Examiner>(*flow_, planned_.vessel, planned_.grid, planned_.examination);
}

void VesselSimulation::keep(parallel::Archive& archive) {
  flow_->keep(archive);
  examiner_->keep(archive);
}

std::vector<NamedOpening> VesselSimulation::names() const {
  std::vector<NamedOpening> names;
  names.reserve(planned_.vessel.opening_count());
  for (int k = 0; k < planned_.vessel.opening_count(); ++k) {
    names.push_back({planned_.vessel.name(k), planned_.vessel.inflow(k) != nullptr});
  }
  return names;
}

std::map<int, std::string> VesselSimulation::patch_names() const {
  std::map<int, std::string> names;
  for (int k = 0; k < planned_.vessel.opening_count(); ++k) {
    names[geometry::patch_of_opening(k)] = planned_.vessel.name(k);
  }
  return names;
}

Convergence VesselSimulation::convergence() const {
  const blood::Vessel& vessel = planned_.vessel;
  const blood::History& history = flow_->history();
  Monitor drops;
  Monitor levels;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    drops.series.push_back(history.pressures[vessel.main_inlet()] - history.pressures[k]);
    if (const blood::Windkessel* outlet = vessel.windkessel(k); outlet != nullptr && outlet->compliance > 0) {
      for (double& value : levels.series.emplace_back(history.pressures[k]).values) {
        value -= outlet->distal_pressure;
      }
    }
  }
  std::vector<Monitor> monitors = {drops, levels, {history.flows}};
  if (plan().period == 0) {
    monitors.push_back({{history.rms_speed}});
  }

  return judge_convergence(monitors, flow_->failure() ? history.end() : time(), plan().period,
                           plan().developed);
}

Summary VesselSimulation::finish() {
  flow_->finish();
  const blood::History& history = flow_->history();
  Summary summary;
  summary.failure = flow_->failure();
  summary.window = convergence().window;
  summary.peak_mach = history.peak_speed.over(summary.window).max /
                      blood::sound_speed(plan().scales().spacing, plan().timing.step);
  if (summary.failure) {
    return summary;
  }
  const double flow = add_openings(summary, names(), history);
  const double to = history.leaked.times.back();
  const double from =
      std::max(0.0, to - std::max(summary.window.to - summary.window.from, plan().period > 0 ? 0 : to / 4));
  if (flow > 0 && to > from) {
    summary.wall_leak = (history.leaked.at(to) - history.leaked.at(from)) / (to - from) / flow;
  }
  if (summary.window.from < flow_->start_time()) {
    summary.warnings.emplace_back("the results include the start from rest; run for longer");
  }
  findings_ = examiner_->finish(summary.window);
  std::map<std::string, blood::Series> pressures;
  for (int k = 0; k < planned_.vessel.opening_count(); ++k) {
    pressures[planned_.vessel.name(k)] = history.pressures[k];
  }
  add_findings(summary, plan().resolved, *findings_, pressures);
  return summary;
}

std::vector<CsvFile> VesselSimulation::tables() const {
  std::vector<CsvFile> files = findings_ ? findings_tables(*findings_) : std::vector<CsvFile>();
  files.insert(files.begin(), openings_table(names(), flow_->history()));
  return files;
}

}  // namespace bruit::study
