#include "run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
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
  Run(const RunCase& asked, const MakeModel& make_model, const RunOptions& options, const Context& context,
      OutputFolder::Access access)
      : supervisor(options, context, access),
        model(plan(asked, make_model)),
        resolved(model->resolved_case()),
        frames(*model, supervisor.folder()) {
    supervisor.tie_to(model->setup(), resolved, asked.time, model->timing().step);
    model->start();
    supervisor.take_charge(*model, &frames);
    refuse_earlier_end(model->setup(), model->timing(), model->steps());
    claim_names();
  }

  std::unique_ptr<Model> plan(const RunCase& asked, const MakeModel& make_model) {
    // Or else earlier results would be read as surfaces.
    supervisor.folder().refuse_if_among(asked.inputs);
    return make_model(supervisor.checkpoint());
  }

  void claim_names() {
    const RunCase& setup = model->setup();
    std::vector<std::string> names = setup.output.fields ? frames.names_needed() : std::vector<std::string>();
    std::ranges::copy(model->result_names(), std::back_inserter(names));
    names.insert(names.end(), {"resolved.toml", "summary.json", supervisor.checkpoint_name()});
    if (setup.output.report) {
      names.emplace_back("report.html");
    }
    std::vector<std::filesystem::path> inputs = setup.inputs;
    inputs.push_back(setup.file);
    supervisor.folder().claim(names, inputs);
  }

  // The summary goes first and comes last, since readers take it as the sign of whole results.
  void remove_earlier_results() {
    OutputFolder& folder = supervisor.folder();
    folder.remove("summary.json");
    folder.remove("fields.pvd");
    for (const auto& [name, checksum] : folder.own_files()) {
      const bool stays =
          name == supervisor.checkpoint_name() || name == "resolved.toml" || frames.holds(name);
      if (!stays) {
        folder.remove(name);
      }
    }
    if (supervisor.checkpoint() == nullptr) {
      folder.remove("resolved.toml");
      folder.tidy_list();
    }
  }

  Supervisor supervisor;
  std::unique_ptr<Model> model;
  ResolvedCase resolved;
  Frames frames;
};

}  // namespace

Outcome run_model(const RunCase& asked, const MakeModel& make_model, const RunOptions& options,
                  const Context& context) {
  Run run(asked, make_model, options, context, OutputFolder::Access::write);
  auto& [supervisor, model, resolved, frames] = run;
  OutputFolder& folder = supervisor.folder();
  const RunCase& setup = model->setup();
  supervisor.begin(model->plan_text());
  run.remove_earlier_results();
  folder.write("resolved.toml", options.heading + resolved.text());
  frames.write_index();

  Performance took = supervisor.solve();
  took.device_bytes = model->device_bytes();
  // Finishing takes last samples and a last frame, which a longer run would not have.
  const parallel::Archive last = supervisor.snapshot();
  const RunSummary& summary = model->finish(took);
  if (setup.output.fields) {
    frames.sample();
  }
  frames.write_index();
  model->write_results(folder);
  for (std::size_t k = setup.warnings.size(); k < summary.warnings.size(); ++k) {
    context.warn(summary.warnings[k]);
  }
  // The results come first, in case the disk has room only for them.
  if (setup.output.checkpoint_interval && has_answer(summary.status)) {
    supervisor.save(last, summary.status != Status::not_converged);
  }
  if (setup.output.report) {
    const report::Page page = model->report_page();
    folder.write("report.html", context.team.leads() ? report::html(page) : "");
  }
  return {summary.status, model->summary_text()};
}

std::string estimate_run(const RunCase& asked, const MakeModel& make_model, const RunOptions& options,
                         const Context& context) {
  const double free_bytes = context.free_bytes();
  const Run run(asked, make_model, options, context, OutputFolder::Access::look);
  Model& model = *run.model;
  for (const std::string& warning : model.setup().warnings) {
    context.warn(warning);
  }
  const std::int64_t start = model.steps();
  // The first steps also touch the memory, so they are not timed.
  take_steps(model, 2);
  const std::int64_t first = model.steps();
  const compute::Stopwatch watch;
  for (std::int64_t count = 4;
       context.team.largest(watch.seconds()) < 0.2 && model.steps() == first + count - 4; count *= 2) {
    take_steps(model, count);
  }
  const double per_step =
      watch.seconds() / static_cast<double>(std::max<std::int64_t>(model.steps() - first, 1));
  const double left = static_cast<double>(std::max<std::int64_t>(model.completion().expected - start, 0));
  return model.plan_text() +
         fmt::format("Memory     {:.4g} MB of {:.0f} MB free\nTime       about {} on {}\n",
                     static_cast<double>(model.device_bytes()) / 1e6, free_bytes / 1e6,
                     duration_text(per_step * left),
                     device_text(context.device.name(), context.team.parts()));
}

}  // namespace bruit
