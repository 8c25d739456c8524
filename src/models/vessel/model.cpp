#include "models/vessel/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>

#include "models/vessel/choose_grid.hpp"
#include "models/vessel/circulation/placement.hpp"
#include "models/vessel/findings/region_measures.hpp"
#include "models/vessel/findings/wall_motion_output.hpp"
#include "models/vessel/least_errors.hpp"
#include "models/vessel/next_levels.hpp"
#include "run/json.hpp"
#include "run/page.hpp"

namespace bruit::vessel {

std::string Model::plan_text() const {
  const Vessel& vessel = plan_.vessel;
  if (!setup().ladder || follows_results() || setup().ladder->failures > 0) {
    return lattice::Model::plan_text();
  }
  const std::vector<double>& drops = plan_.forecast.mean_drops;
  const auto weight = [&](int k) {
    return lattice::drop_weight(drops[k], plan_.forecast.outflows[k].mean(),
                                plan_.forecast.outflows[k].peak());
  };
  int outlet = -1;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    outlet = !vessel.inlet(k) && (outlet < 0 || weight(k) > weight(outlet)) ? k : outlet;
  }
  // A flow that only sloshes has no mean drop.
  if (drops[outlet] < 1e-6 * plan_.forecast.peak_demand().drop) {
    return lattice::Model::plan_text();
  }
  const bool in_mmhg = drops[outlet] > 0.1 * mmhg;
  return fmt::format("Expected   drop to {} about {} {}, by the lumped model\n{}", vessel.name(outlet),
                     figure(drops[outlet] / (in_mmhg ? mmhg : 1), 2), in_mmhg ? "mmHg" : "Pa",
                     lattice::Model::plan_text());
}

// A start from a coarser grid's flow takes about two thirds of the steps of one from rest. An implicit
// solution takes about as many steps on any grid.
double Model::cost_of_next_grid() const {
  const auto updates = [&](const lattice::Ladder& ladder) {
    return step_work(plan_.vessel.lines().stations, levels_of(ladder, plan_.vessel), ladder.in_lockstep);
  };
  return lattice::Model::cost_of_next_grid() *
         (summary_.next ? updates(*summary_.next) / updates(*setup().ladder) : 1) *
         (plan_.forecast.starts_from_rest && !timing().steps ? 0.65 : 1) /
         (plan_.shortcut == Shortcut::implicit ? next_refinement() : 1);
}

std::function<std::unique_ptr<bruit::Model>()> Model::next_grid() const {
  Case next = next_case();
  next.loaded = std::make_shared<Vessel>(plan_.vessel);
  next.found_regions = setup().found_regions;
  next.notes = setup().notes;
  next.warnings = setup().warnings;
  next.warnings.resize(plan_.warnings_of_input);
  if (!next.ladder->starts_from_rest) {
    next.start =
        std::make_shared<Start>(Start{lattice::CoarseFlow(on_grid()), solver_->terminals().state(history())});
  }
  return [next, context = context()] { return std::make_unique<Model>(next, context); };
}

void Model::start() {
  const Vessel& vessel = plan_.vessel;
  solver_.emplace(vessel, plan_.forecast, plan_.grid, plan_.method, timing().step, context().device,
                  context().team, setup().start.get(), plan_.pacing, plan_.shortcut);
  plan_.resolved.start.reset();
  asked_.start.reset();
  std::map<int, std::string> patches;
  std::vector<lattice::GridFlow::Port> ports;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    ports.push_back(
        {geometry::Cap(vessel.opening(k)), vessel.opening(k).centre, plan_.grid.extensions[k] > 0});
    patches[geometry::patch_of_opening(k)] = vessel.name(k);
  }
  const auto wall_velocity = [](const geometry::Cut& cut) {
    return cut.patch == geometry::wall_patch ? std::optional(Vec3{}) : std::nullopt;
  };
  std::vector<std::vector<bool>> hidden;
  std::ranges::transform(plan_.grid.levels, std::back_inserter(hidden), &Grid::Level::in_extension);
  start_monitors({solver_->lattice(), plan_.grid.nest, plan_.scales, hidden, wall_velocity,
                  [this] { return solver_->gauge(); }, plan_.most_pace, ports},
                 patches);
  start_findings();
}

void Model::start_findings() {
  constexpr int usual_frames = 16;
  const Vessel& vessel = plan_.vessel;
  sections_.emplace(flow(), vessel, plan_.sections);
  if (!plan_.wall.triangles.empty()) {
    wall_shear_.emplace(flow(), vessel, plan_.wall);
  }
  if (setup().ladder && !setup().ladder->zones.empty()) {
    peak_speeds_.emplace(flow(), vessel);
  }
  if (vessel.wall_moves()) {
    panel_pressures_.emplace(flow(), vessel.period(),
                             [this] { return solver_->terminals().wall()->state().pressures; });
  }
  if (setup().streamlines > 0) {
    streamlines_.emplace(flow(), vessel, plan_.forecast, setup().streamlines);
  }
  const std::vector<Region>& regions = setup().found_regions;
  const Requests& requests = setup().requests;
  energy_.emplace(flow(), vessel, regions);
  if (std::ranges::any_of(regions, [](const Region& region) { return region.sac.has_value(); })) {
    necks_.emplace(flow(), vessel.period(), regions);
  }
  if (requests.need_transport()) {
    tracers_.emplace(flow(), vessel, requests, regions);
  }
  if (setup().output.report || requests.wall_frames) {
    film_.emplace(flow(), vessel.period(), requests.wall_frames.value_or(usual_frames),
                  wall_shear_ ? &*wall_shear_ : nullptr, setup().output.report);
  }
}

std::vector<Monitor*> Model::monitors() {
  std::vector<Monitor*> all = lattice::Model::monitors();
  const auto add = [&](auto&... own) {
    all.insert(all.end(), {static_cast<Monitor*>(own ? &*own : nullptr)...});
  };
  add(sections_, wall_shear_, streamlines_, peak_speeds_, panel_pressures_, energy_, necks_, tracers_, film_);
  std::erase(all, nullptr);
  return all;
}

std::size_t Model::device_bytes() const {
  const std::size_t of_monitors =
      sections_->device_bytes() + energy_->device_bytes() + (wall_shear_ ? wall_shear_->device_bytes() : 0);
  return lattice::Model::device_bytes() + context().team.sum(std::vector{of_monitors});
}

lattice::Convergence Model::convergence() const {
  const Vessel& vessel = plan_.vessel;
  const lattice::History& history = solver_->history();
  lattice::Quantities drops;
  lattice::Quantities levels;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    drops.series.push_back(history.pressures[vessel.main_inlet()] - history.pressures[k]);
    const auto* own = vessel.rule<Windkessel>(k);
    if (vessel.port(k) && plan().period > 0 && (own == nullptr || own->compliance > 0)) {
      for (double& value : levels.series.emplace_back(history.pressures[k]).values) {
        value -= own != nullptr ? own->distal_pressure.mean() : 0;
      }
    }
  }
  std::vector<lattice::Quantities> groups = {drops, levels, {history.flows}};
  if (plan().period == 0) {
    groups.push_back({{history.rms_speed}});
  }
  lattice::Settling limits = settling();
  const std::optional<double> distance = solver_->distance();
  if (distance) {
    limits.developed = std::numeric_limits<double>::infinity();
  } else if (const double start = solver_->marches_from(); start > 0) {
    // The half of the run that is judged must lie after that start.
    limits.developed += 2 * start;
    limits.drift = {2 * start + plan_.marching_drift.from, plan_.marching_drift.slowest};
  }
  lattice::Convergence state =
      lattice::judge_convergence(groups, solver_->failure() ? history.end() : flow().time(), limits);
  // Rounds that end far from their limit, as a loose tolerance would allow, may hide a flow that swings.
  constexpr double farthest = 0.02;
  state.converged = state.converged && distance.value_or(0) < std::min(2 * limits.unsteady_limit, farthest);
  return state;
}

void Model::list_figures(lattice::FigureList& list) const {
  vessel::list_figures(list, summary_, findings_.value(), history());
  list.set_least_error(lattice::Figure::Kind::shear,
                       std::max(error_of(wall_layers(plan_, findings_->wall_pieces)),
                                plan_.most_pace > 1 ? Pacing::shear_error : 0));
  const auto error_before = [&](const std::string& name) {
    return throat_error(plan_, static_cast<int>(history().index_of(name)));
  };
  for (const Summary::Drop& drop : summary_.drops) {
    list.set_least_error(drop, error_before(drop.name));
  }
  for (const Summary::Drop& drop : summary_.named_drops) {
    list.set_least_error(drop, error_before(std::ranges::max(summary_.drops, {}, &Summary::Drop::mean).name));
  }
}

const Summary& Model::finish(const Performance& performance) {
  summary_ = {};
  summarise(
      summary_, performance, [&] { solver_->finish(); }, [&](double flow) { gather_findings(flow); });
  if (summary_.next && summary_.believable() && may_have_levels(setup())) {
    place_next_levels(
        *summary_.next, next_refinement(), plan_,
        {findings_.value().wall_pieces, peak_speeds_ ? peak_speeds_->read() : std::vector<double>(), room()});
  }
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
  gather_measures();
  add_findings(summary_, setup(), findings, history());
  const std::optional<CoupledCircuit>& circuit = solver_->terminals().circuit();
  add_circulation(summary_, setup(), plan_.vessel, findings, history(),
                  circuit ? circuit->history() : CircuitHistory());
  if (has_motion()) {
    gather_motion();
  }
}

void Model::gather_measures() {
  Findings& findings = *findings_;
  findings.regions.resize(setup().found_regions.size());
  energy_->add_to(findings, summary_.window, history());
  if (necks_) {
    necks_->add_to(findings, summary_.window);
  }
  findings.tables = region_measures(findings, setup().found_regions, plan_.vessel, summary_);
  // A run that is told to stop does not wait for them.
  if (tracers_ && has_ended()) {
    tracers_->add_to(findings, summary_, history());
  }
  findings.tables.push_back(
      energy_measures(findings, summary_, setup().fluid.density, setup().requests.body_surface_area));
  summary_.tables = std::move(findings.tables);
  if (film_) {
    film_->add_to(findings, summary_.window);
  }
  if (setup().requests.wall_frames && findings.frame_times.empty()) {
    findings.is_partial = true;
  }
}

std::vector<io::Field> Model::more_fields(int level) const {
  std::vector<io::Field> fields = lattice::derived_fields(on_grid(), level, setup().requests.derived);
  for (std::size_t k = 0; findings_ && k < findings_->carried.size(); ++k) {
    fields.push_back({findings_->carried[k].name, 1, findings_->carried[k].levels[level]});
  }
  return fields;
}

void Model::gather_motion() {
  const Vessel& vessel = plan_.vessel;
  const WallMotion& motion = summary_.motion.emplace(find_wall_motion(
      vessel,
      panel_pressures_ ? panel_pressures_->series() : steady_panel_pressures(*vessel.wall(), findings_->wall),
      plan_.sections, *findings_, history(), summary_.window));
  check_strain(summary_, motion, setup().geometry.unit);
  for (std::size_t k = 0; k < motion.routes.size(); ++k) {
    findings_->paths[k].more_columns = motion_columns(motion.routes[k]);
  }
}

std::vector<std::string> Model::result_names() const {
  std::vector<std::string> names = lattice::Model::result_names();
  const bool has_chambers = std::ranges::any_of(plan_.vessel.circuit().storages,
                                                [](const auto& storage) { return !storage.name.empty(); });
  std::ranges::copy(path_files(plan_.sections.paths), std::back_inserter(names));
  for (const TracerRequest& tracer : setup().requests.tracers) {
    names.insert(names.end(), tracer.region ? 1 : 0, washout_file(tracer.name));
  }
  if (const std::optional<int> frames = setup().requests.wall_frames) {
    std::ranges::copy(wall_frame_files(*frames), std::back_inserter(names));
  }
  for (const auto& [is_written, name] : {std::pair(!setup().sections.empty(), "sections.csv"),
                                         {setup().wall, "wall.vtp"},
                                         {setup().streamlines > 0, "streamlines.vtp"},
                                         {has_chambers, "circuit.csv"},
                                         {has_motion(), motion_files[0]},
                                         {has_motion(), motion_files[1]}}) {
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
  if (findings_ && setup().requests.wall_frames) {
    write_wall_frames(folder, *findings_, setup().geometry.unit);
  }
  if (summary_.motion) {
    write_motion(folder, *summary_.motion, *plan_.vessel.wall(), setup().geometry.unit);
  }
  if (!summary_.chambers.empty()) {
    folder.write("circuit.csv", circuit_table(solver_->terminals().circuit()->history()));
  }
  folder.write("summary.json", summary_json(summary_));
}

}  // namespace bruit::vessel
