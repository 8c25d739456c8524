#include "run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iterator>

#include "report/html.hpp"
#include "run/loop.hpp"
#include "run/progress_bar.hpp"
#include "run/resume.hpp"

namespace bruit {
namespace {

// One part of a run. Constructing it does every check, and leaves it ready to step.
struct Run {
  Run(const RunCase& given, const MakeModel& make_model, const RunOptions& given_options,
      const Context& given_context, OutputFolder::Access access)
      : options(given_options), context(given_context), asked(given), supervisor(options, context, access) {
    start(plan(make_model));
    refuse_earlier_end(model->setup(), model->timing(), model->steps());
    claim_names();
  }

  void start(std::unique_ptr<Model> planned) {
    model = std::move(planned);
    supervisor.tie_to(model->setup(), model->resolved_case(), asked.time, model->timing().step);
    model->start();
    supervisor.take_charge(*model, &frames.emplace(*model, supervisor.folder()));
  }

  // The coarser grid gives up its memory first.
  void start_next_grid() {
    const std::function<std::unique_ptr<Model>()> make_next = model->next_grid();
    supervisor.start_over();
    frames.reset();
    model.reset();
    start(make_next());
    context.say(model->plan_text());
    remove_earlier_results();
  }

  std::unique_ptr<Model> plan(const MakeModel& make_model) {
    // Or else earlier results would be read as surfaces.
    supervisor.folder().refuse_if_among(asked.inputs);
    return make_model(supervisor.checkpoint());
  }

  void claim_names() {
    const RunCase& setup = model->setup();
    std::vector<std::string> names =
        setup.output.fields ? frames->names_needed() : std::vector<std::string>();
    std::ranges::copy(model->result_names(), std::back_inserter(names));
    names.insert(names.end(), {"resolved.toml", "summary.json", supervisor.checkpoint_name()});
    if (setup.output.report) {
      names.emplace_back("report.html");
    }
    std::vector<std::filesystem::path> inputs = setup.inputs;
    inputs.push_back(setup.file);
    supervisor.folder().claim(names, inputs);
  }

  // The summary goes first and comes last, since readers take it as the sign of whole results. A coarser
  // grid's results stay for as long as the frames wait.
  void remove_earlier_results(bool has_finished = false) {
    OutputFolder& folder = supervisor.folder();
    const bool keeps_results = frames->are_waiting() && !has_finished;
    if (!keeps_results) {
      folder.remove("summary.json");
      folder.remove("fields.pvd");
    }
    for (const auto& [name, checksum] : folder.own_files()) {
      const bool stays = name == supervisor.checkpoint_name() || name == "resolved.toml" ||
                         frames->holds(name) || (keeps_results && !Frames::is_waiting(name));
      if (!stays) {
        folder.remove(name);
      }
    }
  }

  void begin() {
    OutputFolder& folder = supervisor.folder();
    supervisor.begin(model->plan_text());
    remove_earlier_results();
    if (supervisor.checkpoint() == nullptr) {
      folder.remove("resolved.toml");
      folder.tidy_list();
    }
    folder.write("resolved.toml", options.heading + model->resolved_case().text());
    frames->write_index();
  }

  const RunSummary& solve_grid() {
    Performance took = supervisor.solve();
    took.device_bytes = model->device_bytes();
    // Finishing takes last samples and a last frame, which a longer run would not have.
    parallel::Archive last = supervisor.snapshot();
    const RunSummary& summary = model->finish(took);
    if (!summary.goes_on) {
      supervisor.end_turn();
    }
    // A grid without figures replaces no results, unless there will be no others.
    if (summary.has_figures() || !(summary.goes_on || frames->are_waiting())) {
      write_results(summary, std::move(last));
    }
    for (std::size_t k = model->setup().warnings.size(); k < summary.warnings.size(); ++k) {
      if (!summary.goes_on && !(summary.status == Status::interrupted && frames->are_waiting())) {
        context.warn(summary.warnings[k]);
      }
    }
    return summary;
  }

  bool stops_early(const RunSummary& summary) const {
    return options.first_grid_only && summary.goes_on && summary.believable();
  }

  void write_results(const RunSummary& summary, parallel::Archive last) {
    OutputFolder& folder = supervisor.folder();
    const RunCase& setup = model->setup();
    if (frames->are_waiting()) {
      remove_earlier_results(true);
      frames->stop_waiting();
      frames->keep(last);
    }
    if (setup.output.fields) {
      frames->sample();
    }
    frames->write_index();
    model->write_results(folder);
    // The results come first, in case the disk has room only for them.
    if (setup.output.checkpoint_interval && summary.has_figures()) {
      supervisor.save(std::move(last), summary.status < Status::not_converged || stops_early(summary));
    }
    if (setup.output.report) {
      const report::Page page = model->report_page();
      folder.write("report.html", context.team.leads() ? report::html(page) : "");
    }
  }

  const RunOptions& options;
  const Context& context;
  const RunCase& asked;
  Supervisor supervisor;
  std::unique_ptr<Model> model;
  std::optional<Frames> frames;
};

}  // namespace

Outcome run_model(const RunCase& asked, const MakeModel& make_model, const RunOptions& options,
                  const Context& context) {
  Run run(asked, make_model, options, context, OutputFolder::Access::write);
  run.begin();
  while (true) {
    const RunSummary& summary = run.solve_grid();
    if (run.stops_early(summary)) {
      return {Status::finished, run.model->early_answer()};
    }
    if (!summary.goes_on) {
      return {summary.status,
              run.model->summary_text() + (run.frames->are_waiting() ? run.model->early_answer() : "")};
    }
    const Performance& took = summary.performance;
    const auto steps = static_cast<double>(summary.steps);
    const double seconds = took.solve_seconds * steps / (steps - static_cast<double>(took.resumed_at));
    context.say(run.model->early_answer() +
                (summary.believable() && std::isfinite(seconds)
                     ? fmt::format("The next grid will take about {}.\n\n",
                                   duration_text(seconds * run.model->cost_of_next_grid()))
                     : "\n"));
    run.start_next_grid();
  }
}

std::string estimate_run(const RunCase& asked, const MakeModel& make_model, const RunOptions& options,
                         const Context& context) {
  const double free_bytes = context.free_bytes();
  const Run run(asked, make_model, options, context, OutputFolder::Access::look);
  Model& model = *run.model;
  context.remark_on(model.setup());
  const std::int64_t start = model.steps();
  // The first steps also touch the memory, so they are not timed.
  take_steps(model, 2);
  const std::int64_t first = model.steps();
  const compute::Stopwatch watch;
  for (std::int64_t count = 4;
       context.team.largest(watch.seconds()) < 0.2 && model.steps() == first + count - 4; count *= 2) {
    take_steps(model, count);
  }
  const double per_step = model.cost_of_later_steps() * watch.seconds() /
                          static_cast<double>(std::max<std::int64_t>(model.steps() - first, 1));
  const double left = static_cast<double>(std::max<std::int64_t>(model.completion().expected - start, 0));
  const double next = per_step * static_cast<double>(model.completion().expected) * model.cost_of_next_grid();
  constexpr double cost_of_third = 4;
  const std::string finer =
      next > 0 ? fmt::format(
                     "Then       about {} for a finer grid, and {} for a third if the tolerance needs it\n",
                     duration_text(next), duration_text(cost_of_third * next))
               : "";
  return model.plan_text() +
         fmt::format("Memory     {:.4g} MB of {:.0f} MB free\nTime       about {} on {}\n{}",
                     static_cast<double>(model.device_bytes()) / 1e6, free_bytes / 1e6,
                     duration_text(per_step * left), device_text(context.device.name(), context.team.parts()),
                     finer);
}

}  // namespace bruit
