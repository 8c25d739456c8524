#include "lattice/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lattice/climb.hpp"

namespace bruit::lattice {

std::string Model::plan_text() const {
  const Plan& plan = this->plan();
  const std::size_t levels = plan.levels.size();
  return fmt::format(
      "Grid       {} fluid nodes{}, {:.4g}{} mm apart{}; {:.1f} across the narrowest place\n"
      "Time step  {:.4g}{} us (Mach {:.2f} expected); {}{} steps\n"
      "Method     {}\n",
      plan.fluid_nodes,
      plan.extension_nodes > 0 ? fmt::format(" and {} in extensions", plan.extension_nodes) : "",
      plan.finest_spacing() * 1e3, levels > 1 ? fmt::format(" to {:.4g}", plan.scales.spacing * 1e3) : "",
      levels > 1 ? fmt::format(" on {} levels", levels) : "", plan.cells_across_narrowest,
      plan.timing.step * 1e6,
      plan.most_pace > 1 ? fmt::format(" to {:.4g}", plan.most_pace * plan.timing.step * 1e6) : "",
      plan.expected_mach, plan.timing.steps ? "" : "about ",
      std::llround(plan.share_of_steps * static_cast<double>(expected_steps())), method_text(plan.method));
}

void Model::start_monitors(GridFlow on_grid, const std::map<int, std::string>& patches) {
  on_grid_.emplace(std::move(on_grid));
  fingerprint_.emplace(on_grid_->solver, patches);
  probes_.emplace(flow(), setup(), plan());
  means_.emplace(flow(), setup(), plan());
  check_lines(flow(), setup());
}

// A guess, if the run stops by itself.
std::int64_t Model::expected_steps() const {
  const double period = plan().period;
  const double steady = plan().drift
                            ? plan().drift->usual_end.value_or(plan().first_judged() + plan().developed / 3)
                            : 1.5 * plan().developed;
  const double cycles = settling().needs_one_cycle() ? 1
                                                     : std::max(plan().start_time > 0 ? 3.0 : 2.0,
                                                                std::ceil(plan().developed / period));
  const double time = period > 0 ? cycles * period : steady;
  return timing().steps.value_or(steps_in(time));
}

// The next step at which to ask whether the run may stop: after each cycle, or at steps that grow apart.
std::int64_t Model::judgement_after(std::int64_t step) const {
  if (timing().steps) {
    return *timing().steps;
  }
  if (plan().period > 0) {
    return (step / steps_in(plan().period) + 1) * steps_in(plan().period);
  }
  constexpr std::int64_t batch = 256;
  std::int64_t next = 0;
  do {
    next = (std::max(steps_in(plan().first_judged()), next + next / 16) / batch + 1) * batch;
  } while (next <= step);
  return next;
}

Completion Model::completion() const {
  return {steps(), std::max(judgement_after(steps()), expected_steps()), !timing().steps};
}

std::int64_t Model::next_pause(std::int64_t stride) const {
  return std::min((steps() / stride + 1) * stride, judgement_after(steps()));
}

bool Model::has_ended() const {
  constexpr int most_cycles = 30;
  constexpr int most_developments = 30;
  if (timing().steps) {
    return steps() >= *timing().steps;
  }
  // A mean needs as long again as it waited, and a whole cycle.
  const double period = plan().period;
  const std::optional<double> from = setup().output.average_from;
  const bool has_mean = !from || steps() >= steps_in(*from + std::max(*from, period));
  const double limit = period > 0 ? std::max(most_cycles * period, 2 * plan().developed)
                                  : most_developments * plan().developed;
  return steps() == judgement_after(steps() - 1) && has_mean &&
         (convergence().converged || steps() >= steps_in(limit));
}

void Model::keep(parallel::Archive& archive) {
  archive.numbers["grid.spacing"] = {setup().spacing.value()};
  fingerprint_->keep(archive, setup());
  if (std::optional<Ladder> ladder = setup().ladder; ladder && !archive.restores) {
    ladder->keep(archive);
  }
}

Settling Model::settling() const {
  Settling settling = {plan().period, plan().developed};
  settling.drift = plan().drift;
  if (setup().ladder) {
    const double tolerance = setup().ladder->settling_tolerance;
    settling.starts_from_rest = setup().ladder->starts_from_rest;
    settling.first_cycle = settling.starts_from_rest ? std::nullopt : setup().ladder->first_cycle;
    settling.developments = settling.starts_from_rest ? 3 : setup().ladder->follows_coarser_flow() ? 1 : 2;
    settling.steady_limit = tolerance / 20;
    settling.unsteady_limit = tolerance / 5;
  }
  return settling;
}

double Model::next_refinement() const {
  return summary().next ? setup().ladder->series_spacing(setup().spacing.value()) /
                              summary().next->wanted_spacing.value()
                        : Ladder::usual_ratio;
}

// A coarse grid's wall and index take a larger share than a fine one's, which leaves a margin.
double Model::room() const {
  const double excess =
      memory_excess(setup(), plan().method, plan().nodes(), context_, static_cast<double>(device_bytes()));
  return std::pow(1.25 * context_.team.largest(excess), -1.0 / setup().dimensions);
}

double Model::cost_of_next_grid() const {
  if (!setup().ladder) {
    return 0;
  }
  Settling next = settling();
  next.first_cycle = summary().first_cycle;
  const double fewer = next.needs_one_cycle() ? plan().period / flow().time() : 1;
  return fewer * std::pow(next_refinement(), setup().dimensions + 1);
}

std::string Model::early_answer() const {
  const Summary& found = summary();
  if (!found.goes_on) {
    return fmt::format("The results are those of the last finished grid: {}\n", setup().ladder->answer);
  }
  if (!found.believable()) {
    return "This grid has failed, so a finer one is tried.\n";
  }
  return fmt::format("Found      {}\n", found.next.value().answer);
}

std::string Model::write_fields(const std::filesystem::path& folder, const std::string& stem) {
  const parallel::Team& team = context_.team;
  if (!mesh_) {
    mesh_.emplace(shown_voxels(*on_grid_), team, setup().geometry.unit.metres,
                  plan().method.precision == Precision::f32);
  }
  std::vector<std::string> pieces(team.parts());
  for (int part = 0; part < team.parts(); ++part) {
    pieces[part] = team.parts() == 1 ? stem + ".vtu" : fmt::format("{}_part_{}.vtu", stem, part);
  }
  std::vector<std::vector<io::Field>> fields(on_grid_->levels());
  for (int level = 0; level < on_grid_->levels(); ++level) {
    fields[level] = node_fields(*on_grid_, means_->mean(), level);
    std::ranges::move(more_fields(level), std::back_inserter(fields[level]));
  }
  mesh_->write(folder / pieces[team.part()], std::move(fields));
  if (team.parts() > 1 && team.leads()) {
    io::write_text(folder / (stem + ".pvtu"), mesh_->index_text(pieces));
  }
  return team.parts() > 1 ? ".pvtu" : ".vtu";
}

std::vector<Figure> Model::figures_of(const Summary& summary, Convergence state) const {
  const auto listed = [&] {
    FigureList list(summary, history(), state);
    list_figures(list);
    return list.figures();
  };
  std::vector<Figure> figures = listed();
  if (state.first_cycle && state.compared) {
    state.compared = {{0, plan().period}, state.window};
    state.to_come = 1;
    const std::vector<Figure> from_first = listed();
    for (std::size_t k = 0; k < figures.size(); ++k) {
      figures[k].first_cycle = from_first[k].unsettled;
    }
  }
  return figures;
}

void Model::summarise(Summary& summary, const Performance& performance, const std::function<void()>& catch_up,
                      const std::function<void(double)>& add_own) {
  const bool is_interrupted = !has_failed() && !has_ended();
  if (!has_failed()) {
    probes_->sample();
    catch_up();
  }
  const Convergence state = convergence();
  summary.plan = plan();
  summary.plan.method.schedule = on_grid_->solver.schedule();
  summary.steps = steps();
  summary.performance = performance;
  const lbm::Solver& solver = on_grid_->solver;
  summary.performance.updates =
      plan().updates_per_step() * static_cast<double>(solver.steps() - solver.steps_before_resuming());
  summary.warnings = setup().warnings;
  summary.notes = setup().notes;
  summary.failure = failure();
  summary.window = state.window;
  summary.peak_mach = history().peak_speed.over(state.window).max / plan().scales.sound();
  if (!has_failed()) {
    if (state.window.from < plan().start_time) {
      summary.warnings.emplace_back("the results include the start from rest; run for longer");
    }
    add_own(add_openings(summary, history()));
  }
  give_verdict(summary, setup(), state);
  summary.status = is_interrupted ? Status::interrupted : summary.status;
  summary.ladder = setup().ladder;
  summary.tolerance = setup().allowed_error();
  if (setup().ladder && !is_interrupted) {
    if (!has_failed()) {
      summary.rung = {setup().ladder->series_spacing(setup().spacing.value()), plan().fluid_nodes,
                      figures_of(summary, state)};
      summary.rung.finest_spacing = plan().finest_spacing();
      summary.rung.length = setup().time.steps ? flow().time() : setup().time.length(plan().period);
    }
    judge_ladder(summary, setup(), [&] { return room(); });
  }
  warn_if_unsettled(summary);
  lines_ = read_lines(flow(), setup(), means_->mean());
}

std::vector<std::string> Model::result_names() const {
  std::vector<std::string> names;
  if (!history().openings.empty()) {
    names.emplace_back("openings.csv");
  }
  if (!setup().probes.empty()) {
    names.emplace_back("probes.csv");
  }
  for (const Case::Line& line : setup().lines) {
    for (const bool is_mean : {false, setup().output.average_from.has_value()}) {
      names.push_back(LineProfile{line.name, is_mean, {}}.file_name());
    }
  }
  return names;
}

void Model::write_results(OutputFolder& folder) const {
  if (const History& all = history(); !all.openings.empty()) {
    std::vector<io::Column> columns = {{"time_s", all.flows[0].times}};
    for (const std::size_t k : all.inlets_first()) {
      columns.push_back({all.openings[k].name + "_flow_m3_s", all.flows[k].values});
      columns.push_back({all.openings[k].name + "_pressure_pa", all.pressures[k].values});
    }
    folder.write("openings.csv", io::csv_text(columns));
  }
  if (!setup().probes.empty()) {
    folder.write("probes.csv", io::csv_text(probes_->table()));
  }
  for (const LineProfile& line : lines_) {
    folder.write(line.file_name(), io::csv_text(line.table()));
  }
}

}  // namespace bruit::lattice
