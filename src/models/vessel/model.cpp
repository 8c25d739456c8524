#include "models/vessel/model.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "run/json.hpp"

namespace bruit::vessel {

void Model::start() {
  const Vessel& vessel = plan_.vessel;
  solver_.emplace(vessel, plan_.forecast, plan_.grid, plan_.method, timing().step, context().device,
                  context().team);
  std::map<int, std::string> patches;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    patches[geometry::patch_of_opening(k)] = vessel.name(k);
  }
  const auto wall_velocity = [](const geometry::Cut& cut) {
    return cut.patch == geometry::wall_patch ? std::optional(Vec3{}) : std::nullopt;
  };
  start_monitors({solver_->lattice(), plan_.grid.voxels, plan_.scales, plan_.grid.in_extension, wall_velocity,
                  [this] { return solver_->gauge(); }},
                 patches);
  sections_.emplace(flow(), vessel, plan_.sections);
  if (!plan_.wall.triangles.empty()) {
    wall_shear_.emplace(flow(), plan_.wall, plan_.period);
  }
  if (setup().streamlines > 0) {
    streamlines_.emplace(flow(), vessel, setup().streamlines);
  }
}

std::vector<Monitor*> Model::monitors() {
  std::vector<Monitor*> all = lattice::Model::monitors();
  all.insert(all.end(),
             {&*sections_, wall_shear_ ? &*wall_shear_ : nullptr, streamlines_ ? &*streamlines_ : nullptr});
  std::erase(all, nullptr);
  return all;
}

std::size_t Model::device_bytes() const {
  const std::size_t of_monitors = sections_->device_bytes() + (wall_shear_ ? wall_shear_->device_bytes() : 0);
  return lattice::Model::device_bytes() + context().team.sum(std::vector{of_monitors});
}

lattice::Convergence Model::convergence() const {
  const Vessel& vessel = plan_.vessel;
  const lattice::History& history = solver_->history();
  lattice::Quantities drops;
  lattice::Quantities levels;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    drops.series.push_back(history.pressures[vessel.main_inlet()] - history.pressures[k]);
    if (const Windkessel* outlet = vessel.windkessel(k); outlet != nullptr && outlet->compliance > 0) {
      for (double& value : levels.series.emplace_back(history.pressures[k]).values) {
        value -= outlet->distal_pressure;
      }
    }
  }
  std::vector<lattice::Quantities> groups = {drops, levels, {history.flows}};
  if (plan().period == 0) {
    groups.push_back({{history.rms_speed}});
  }

  return lattice::judge_convergence(groups, solver_->failure() ? history.end() : flow().time(), plan().period,
                                    plan().developed);
}

const Summary& Model::finish(const Performance& performance) {
  summary_ = {};
  summarise(
      summary_, performance, [&] { solver_->finish(); }, [&](double flow) { gather_findings(flow); });
  return summary_;
}

void Model::gather_findings(double flow) {
  const Window& window = summary_.window;
  const Series& leaked = history().leaked;
  const double to = leaked.times.back();
  const double from = std::max(0.0, to - std::max(window.to - window.from, plan_.period > 0 ? 0 : to / 4));
  if (flow > 0 && to > from) {
    summary_.wall_leak = (leaked.at(to) - leaked.at(from)) / (to - from) / flow;
  }
  Findings& findings = findings_.emplace();
  sections_->add_to(findings, window, history());
  if (wall_shear_) {
    wall_shear_->add_to(findings, window);
  }
  if (streamlines_) {
    streamlines_->add_to(findings);
  }
  add_findings(summary_, setup(), findings, history());
}

std::vector<std::string> Model::result_names() const {
  std::vector<std::string> names = lattice::Model::result_names();
  std::ranges::copy(path_files(plan_.sections.paths), std::back_inserter(names));
  for (const auto& [is_written, name] : {std::pair(!setup().sections.empty(), "sections.csv"),
                                         {setup().wall, "wall.vtp"},
                                         {setup().streamlines > 0, "streamlines.vtp"}}) {
    if (is_written) {
      names.emplace_back(name);
    }
  }
  return names;
}

void Model::write_results(OutputFolder& folder) const {
  lattice::Model::write_results(folder);
  if (findings_) {
    write_findings(folder, *findings_, setup().geometry.unit);
  }
  folder.write("summary.json", summary_json(summary_));
}

}  // namespace bruit::vessel
