#include "study/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "case/case_text.hpp"
#include "compute/stopwatch.hpp"
#include "lbm/solver.hpp"
#include "study/progress.hpp"
#include "study/results/output_folder.hpp"
#include "study/solve.hpp"

namespace bruit::study {
namespace {

void print_warnings(std::FILE* log, const std::vector<std::string>& warnings, std::size_t first = 0) {
  for (std::size_t k = first; k < warnings.size(); ++k) {
    fmt::print(log, "warning: {}\n", warnings[k]);
  }
}

std::string plan_text(const Simulation& simulation) {
  const Plan& plan = simulation.plan();
  const std::vector<bool> hidden = simulation.hidden();
  const auto extension = std::count(hidden.begin(), hidden.end(), true);
  return fmt::format(
      "Grid       {} fluid nodes{}, {:.4g} mm apart; {:.1f} across the narrowest place\n"
      "Time step  {:.4g} us (Mach {:.2f} expected); {}{} steps\n"
      "Method     {}\n",
      simulation.voxels().count() - extension,
      extension > 0 ? fmt::format(" and {} in extensions", extension) : "",
      simulation.voxels().grid().spacing * 1e3, plan.cells_across_narrowest, plan.timing.step * 1e6,
      plan.expected_mach, plan.timing.steps ? "" : "about ", expected_steps(plan), method_text(plan.method));
}

}  // namespace

Summary run(const Case& setup, const compute::Device& device, const std::filesystem::path& folder,
            std::FILE* log) {
  const compute::Stopwatch watch;
  const std::unique_ptr<Simulation> simulation =
      plan_simulation(setup, static_cast<double>(device.free_bytes()));
  const Plan& plan = simulation->plan();
  Recorder recorder(*simulation);
  fmt::print(log, "{}Device     {}\n", plan_text(*simulation), device.name());
  print_warnings(log, plan.warnings);
  simulation->start(device);
  const double setup_seconds = watch.seconds();

  clear_output_folder(folder);
  io::write_text(folder / "resolved.toml", case_text(plan.resolved));
  ProgressBar bar(log);
  std::optional<io::FieldSeries> frames;
  const auto write_frame = [&](double time) {
    if (!frames) {
      frames.emplace(folder, simulation->voxels(), simulation->hidden(), setup.geometry.unit.metres,
                     plan.method.precision == lbm::Precision::f32);
    }
    frames->write(time, recorder.fields());
  };
  const auto show = [&](std::int64_t done, std::int64_t expected) {
    bar.show(done, expected, !plan.timing.steps);
  };
  Summary summary = solve(*simulation, recorder, {show, write_frame});
  bar.clear();

  summary.device = device.name();
  summary.setup_seconds = setup_seconds;
  for (const std::vector<CsvFile>& tables : {simulation->tables(), recorder.tables()}) {
    for (const CsvFile& table : tables) {
      std::filesystem::create_directories((folder / table.name).parent_path());
      io::write_text(folder / table.name, io::csv_text(table.columns));
    }
  }
  io::write_text(folder / "summary.json", summary_json(summary));
  print_warnings(log, summary.warnings, plan.warnings.size());
  return summary;
}

std::string dry_run(const Case& setup, const compute::Device& device, std::FILE* log) {
  const auto free_bytes = static_cast<double>(device.free_bytes());
  const std::unique_ptr<Simulation> simulation = plan_simulation(setup, free_bytes);
  const Recorder checked(*simulation);
  print_warnings(log, simulation->plan().warnings);

  // The first steps also touch the memory, so they are not timed.
  simulation->start(device);
  simulation->advance(2);
  const compute::Stopwatch watch;
  for (std::int64_t steps = 4; watch.seconds() < 0.2 && !simulation->failed(); steps *= 2) {
    simulation->advance(steps);
  }
  const double per_step = watch.seconds() / static_cast<double>(simulation->steps() - 2);
  return plan_text(*simulation) +
         fmt::format("Memory     {:.4g} MB of {:.0f} MB free\nTime       about {} on {}\n",
                     static_cast<double>(simulation->solver().device_bytes()) / 1e6, free_bytes / 1e6,
                     duration_text(per_step * static_cast<double>(expected_steps(simulation->plan()))),
                     device.name());
}

}  // namespace bruit::study
