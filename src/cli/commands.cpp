#include "cli/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <new>

#include "case/read_case.hpp"
#include "core/error.hpp"
#include "study/inspect.hpp"
#include "study/run.hpp"

namespace bruit::cli {
namespace {

namespace fs = std::filesystem;
using parallel::Team;

Exit exit_of(study::Status status) {
  switch (status) {
    case study::Status::interrupted:
      return interrupted;
    case study::Status::not_converged:
      return not_converged;
    case study::Status::diverged:
    case study::Status::implausible:
      return failed;
    default:
      return done;
  }
}

fs::path out_path(const Arguments& arguments, const char* ending) {
  return arguments.out.empty() ? fs::path(arguments.file).stem() += ending : fs::path(arguments.out);
}

// Every part does the work, and the leading one tells of it.
Exit with_crew(const Arguments& arguments, const Team& ranks,
               const std::function<study::Outcome(const study::Worker&)>& work) {
  Exit status = done;
  study::Crew(arguments.device, arguments.threads, ranks).run([&](const study::Worker& worker) {
    const study::Outcome outcome = work(worker);
    if (worker.team.leads()) {
      fmt::print("{}", outcome.text);
      status = exit_of(outcome.status);
    }
  });
  return status;
}

study::Outcome with_place(const study::Outcome& outcome, const fs::path& results) {
  return {outcome.status, fmt::format("{}Results are in {}\n", outcome.text, results.string())};
}

Exit run(const Arguments& arguments, const Team& ranks) {
  const study::RunOptions options = {out_path(arguments, ".out"), arguments.resume};
  const auto run_case = [&](const auto& setup) {
    return with_crew(arguments, ranks, [&](const study::Worker& worker) {
      return arguments.dry_run ? study::Outcome{.text = study::dry_run(setup, options, worker, stderr)}
                               : with_place(study::run(setup, options, worker, stderr), options.folder);
    });
  };
  return std::visit(run_case, read_any_case(arguments.file, arguments.overrides));
}

Exit polar(const Arguments& arguments, const Team& ranks) {
  const AnyCase setup = read_any_case(arguments.file, arguments.overrides);
  study::PolarOptions options = arguments.polar;
  options.file = out_path(arguments, ".polar.csv");
  return with_crew(arguments, ranks, [&](const study::Worker& worker) {
    return with_place(study::polar(setup, options, worker, stderr), options.file);
  });
}

Exit calibrate(const Arguments& arguments, const Team& ranks) {
  const AnyCase setup = read_any_case(arguments.file, arguments.overrides);
  study::CalibrateOptions options = arguments.calibrate;
  options.folder = out_path(arguments, ".calibrate.out");
  return with_crew(arguments, ranks, [&](const study::Worker& worker) {
    const study::Calibration found = study::calibrate(setup, options, worker, stderr);
    return study::Outcome{found.status, study::calibration_text(found)};
  });
}

Exit refine(const Arguments& arguments, const Team& ranks) {
  const AnyCase setup = read_any_case(arguments.file, arguments.overrides);
  study::RefineOptions options = arguments.refine;
  options.folder = out_path(arguments, ".refine.out");
  return with_crew(arguments, ranks, [&](const study::Worker& worker) {
    const study::Refinement found = study::refine(setup, options, worker, stderr);
    return with_place({found.status, study::refinement_text(found)}, options.folder);
  });
}

// The gravest of the rows' own, but an interruption first, since it asks for the command to be repeated.
Exit exit_of(const std::vector<study::BatchRow>& rows, bool is_dry_run) {
  const auto of_row = [&](const study::BatchRow& row) {
    const std::array of_setback = {is_dry_run ? done : interrupted, bad_input, no_resource, other};
    return row.figures ? exit_of(row.figures->status) : of_setback[static_cast<int>(row.setback)];
  };
  for (const Exit status : {interrupted, other, no_resource, bad_input, failed, not_converged}) {
    if (std::ranges::count(rows, status, of_row) > 0) {
      return status;
    }
  }
  return done;
}

Exit batch(const Arguments& arguments, const Team& ranks) {
  study::BatchOptions options = arguments.batch;
  options.overrides = arguments.overrides;
  options.dry_run = arguments.dry_run;
  options.folder = !arguments.out.empty()       ? fs::path(arguments.out)
                   : options.inputs.size() == 1 ? options.inputs[0].stem() += ".batch.out"
                                                : "batch.out";
  const std::vector<study::BatchRow> rows =
      study::batch(options, {arguments.device, arguments.threads, ranks}, stderr);
  const study::Outcome outcome = {.text = study::batch_text(rows, options.dry_run)};
  fmt::print("{}", options.dry_run ? outcome.text
                                   : with_place(outcome, options.folder / study::batch_table_name).text);
  return exit_of(rows, options.dry_run);
}

Exit validate(const Arguments& arguments, const Team& ranks) {
  const study::Crew crew(arguments.device, arguments.threads, ranks);
  if (crew.parts() > 1) {
    throw InputError("validate runs as one part; name one device, and use no launcher");
  }
  study::Validation validation;
  crew.run([&](const study::Worker& worker) {
    validation = study::validate(arguments.validate, worker.device, stderr);
  });
  fmt::print("{}", validation.text);
  return validation.passed ? done : other;
}

}  // namespace

Exit carry_out(const std::string& command, const Arguments& arguments, const Team& ranks) {
  if (command == "run") {
    return run(arguments, ranks);
  }
  if (command == "polar") {
    return polar(arguments, ranks);
  }
  if (command == "calibrate") {
    return calibrate(arguments, ranks);
  }
  if (command == "refine") {
    return refine(arguments, ranks);
  }
  if (command == "batch") {
    return batch(arguments, ranks);
  }
  if (command == "validate") {
    return validate(arguments, ranks);
  }
  if (command == "bench") {
    fmt::print("{}", study::bench(arguments.bench, {arguments.device, arguments.threads, ranks}, stderr));
    return done;
  }
  if (!ranks.leads()) {
    return done;
  }
  if (command == "inspect") {
    fmt::print("{}", study::inspect({arguments.surfaces.begin(), arguments.surfaces.end()}, arguments.unit,
                                    arguments.json, arguments.lumen, arguments.out));
  } else {
    const study::Starter starter = study::init(arguments.file, arguments.unit, arguments.lumen);
    for (const std::string& warning : starter.warnings) {
      fmt::print(stderr, "warning: {}\n", warning);
    }
    fmt::print("{}", starter.text);
  }
  return done;
}

Exit report(const std::exception_ptr& thrown) {
  const auto say = [](const char* message, Exit status) {
    std::fprintf(stderr, "error: %s\n", message);
    return status;
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    return say(error.what(), bad_input);
  } catch (const ResourceError& error) {
    return say(error.what(), no_resource);
  } catch (const std::bad_alloc&) {
    return say("out of memory; use a larger grid.spacing", no_resource);
  } catch (const std::exception& error) {
    return say(error.what(), other);
  } catch (...) {
    return say("a library failed without saying why", other);
  }
}

}  // namespace bruit::cli
