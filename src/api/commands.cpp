// The public functions, which do what the commands of the same names do.
#include <fmt/format.h>

#include "api/apart.hpp"
#include "study/crew.hpp"
#include "study/gas/polar.hpp"
#include "study/inspect.hpp"
#include "study/run.hpp"
#include "study/studies/calibrate.hpp"

#include "api/case_state.hpp"
#include "api/table.hpp"

namespace bruit::inline v1 {
namespace {

namespace fs = std::filesystem;

fs::path out_path(const Case& setup, const Options& options, const char* ending) {
  return fs::absolute(options.out.empty() ? setup.file().stem() += ending : options.out);
}

// Every part does work(worker, progress, log), and the leading one's outcome is logged and returned.
template <class Outcome, class Work>
Outcome with_crew(const Options& options, const Work& work) {
  if (options.threads < 0 || options.threads > 1024) {
    throw InputError(fmt::format("threads = {}: give 1 to 1024, or 0 for all", options.threads));
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> nowhere(std::fopen("/dev/null", "we"), std::fclose);
  std::FILE* log = options.log != nullptr ? options.log : nowhere.get();
  if (log == nullptr) {
    throw ResourceError("no more files can be opened; close some");
  }
  Outcome result;
  api::apart(options.progress, [&](const Progress& progress) {
    study::Crew(options.device, options.threads).run([&](const study::Worker& worker) {
      Outcome outcome = work(worker, progress, log);
      if (worker.team.leads()) {
        fmt::print(log, "{}", outcome.text);
        std::fflush(log);
        result = std::move(outcome);
      }
    });
  });
  return result;
}

void throw_if_failed(study::Status status, std::string message, const std::vector<std::string>& warnings,
                     const fs::path& folder) {
  if (status == study::Status::diverged || status == study::Status::implausible) {
    for (const std::string& warning : warnings) {
      message += fmt::format("warning: {}\n", warning);
    }
    throw FlowError(message + "Results are in " + folder.string(), folder);
  }
}

Results solve(const Case& setup, const Options& options, bool resumes) {
  const fs::path folder = out_path(setup, options, ".out");
  const auto outcome = with_crew<study::Outcome>(
      options, [&](const study::Worker& worker, const Progress& progress, std::FILE* log) {
        return std::visit(
            [&](const auto& checked) {
              return study::run(checked, {folder, resumes, progress}, worker, log);
            },
            setup.state().checked);
      });
  Results results(folder);
  std::vector<std::string> warnings = results.summary().keys("/warnings");
  for (std::string& warning : warnings) {
    warning = results.summary().text(fmt::format("/warnings/{}", warning));
  }
  throw_if_failed(outcome.status, outcome.text, warnings, folder);
  return results;
}

study::CalibrateOptions flags_of(const Targets& targets) {
  study::CalibrateOptions flags;
  flags.systolic = targets.systolic;
  flags.diastolic = targets.diastolic;
  for (const auto& [name, share] : targets.shares) {
    flags.shares.push_back(fmt::format("{}={}", name, share));
  }
  flags.at = targets.at.value_or(flags.at);
  flags.proximal = targets.proximal;
  flags.distal_pressure = targets.distal_pressure.value_or(flags.distal_pressure);
  flags.pressure_tolerance = targets.pressure_tolerance.value_or(flags.pressure_tolerance);
  flags.share_tolerance = targets.share_tolerance.value_or(flags.share_tolerance);
  flags.most_runs = targets.runs.value_or(flags.most_runs);
  return flags;
}

}  // namespace

std::string version() {
  return BRUIT_VERSION;
}

Results run(const Case& setup, const Options& options) {
  return solve(setup, options, false);
}

Results resume(const Case& setup, const Options& options) {
  return solve(setup, options, true);
}

Table polar(const Case& setup, const std::vector<double>& alphas_deg, const std::vector<double>& machs,
            const Options& options) {
  const fs::path file = out_path(setup, options, ".polar.csv");
  const auto list = [](const std::vector<double>& values) { return fmt::to_string(fmt::join(values, ",")); };
  const auto sweep = [&](const study::Worker& worker, const Progress& progress, std::FILE* log) {
    return study::polar(setup.state().checked, {list(alphas_deg), list(machs), file, progress}, worker, log);
  };
  return api::table_of(with_crew<study::PolarOutcome>(options, sweep).table);
}

Calibration calibrate(const Case& setup, const Targets& targets, const Options& options) {
  struct Outcome {
    std::string text;
    study::Calibration found;
  };
  study::CalibrateOptions flags = flags_of(targets);
  flags.folder = out_path(setup, options, ".calibrate.out");
  const auto fit = [&](const study::Worker& worker, const Progress& progress, std::FILE* log) {
    study::CalibrateOptions own = flags;
    own.progress = progress;
    const study::Calibration found = study::calibrate(setup.state().checked, own, worker, log);
    return Outcome{study::calibration_text(found), found};
  };
  const auto [text, found] = with_crew<Outcome>(options, fit);
  throw_if_failed(found.status, text, found.warnings, study::run_folder(flags.folder, found.runs.size() + 1));
  const Summary summary(study::calibration_json(found));
  return found.best
             ? Calibration{summary, Case::load(found.case_file), Results(found.runs[*found.best].folder)}
             : Calibration{summary, {}, {}};
}

Summary inspect(const std::vector<fs::path>& surface, const std::string& unit,
                const InspectOptions& options) {
  if (surface.empty()) {
    throw InputError("there is nothing to inspect; name a file or a folder");
  }
  if (options.inside && options.inside != "above" && options.inside != "below") {
    throw InputError(fmt::format("inside = {}: give above or below", *options.inside));
  }
  const auto is_below = options.inside ? std::optional(options.inside == "below") : std::nullopt;
  std::string json;
  api::apart([&] {
    json = study::inspect(surface, unit, true, {options.level, is_below, options.labels}, options.view);
  });
  return Summary(json);
}

}  // namespace bruit::inline v1
