// The command line: arguments in, exit status out.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <new>
#include <string>
#include <vector>

#include "case/read_case.hpp"
#include "core/error.hpp"
#include "parallel/ranks.hpp"
#include "study/bench.hpp"
#include "study/gas/polar.hpp"
#include "study/inspect.hpp"
#include "study/run.hpp"
#include "study/validate.hpp"

namespace {

namespace fs = std::filesystem;
namespace study = bruit::study;
using bruit::parallel::Team;

enum Exit {
  done = 0,
  other = 1,
  bad_input = 2,
  failed = 3,
  no_resource = 4,
  interrupted = 5,
  not_converged = 6
};

struct Arguments {
  std::string file;
  std::vector<std::string> surfaces;
  std::string unit;
  std::string out;
  std::string device = "auto";
  int threads = 0;
  std::vector<std::string> overrides;
  bool resume = false;
  bool dry_run = false;
  bool json = false;
  study::PolarOptions polar;
  study::BenchOptions bench;
  study::ValidateOptions validate;
};

void add_device_options(CLI::App& command, Arguments& arguments) {
  command.add_option("--device", arguments.device,
                     "auto (default), cpu, gpu, a GPU's number, or a list such as 0,1,2");
  command.add_option("--threads", arguments.threads, "CPU threads for each part (default: all, shared out)")
      ->check(CLI::Range(1, 1024));
}

void add_commands(CLI::App& app, Arguments& arguments) {
  CLI::App& run = *app.add_subcommand("run", "Solve a case");
  run.add_option("case", arguments.file, "The case file")->required();
  run.add_option("--out", arguments.out, "Folder for the results (default: the case's name plus .out)");
  add_device_options(run, arguments);
  run.add_option("--set", arguments.overrides, "Override a key, as in 'grid.spacing=0.3 mm'")
      ->allow_extra_args(false);
  run.add_flag("--resume", arguments.resume, "Carry on from the checkpoint among the results");
  run.add_flag("--dry-run", arguments.dry_run, "Check the case and say what a run would take");

  CLI::App& polar = *app.add_subcommand("polar", "Solve a compressible case at many angles and Mach numbers");
  polar.add_option("case", arguments.file, "The case file")->required();
  polar.add_option("--alpha", arguments.polar.alphas, "Degrees, as a list 0,2,4 or a range -4:10:0.5");
  polar.add_option("--mach", arguments.polar.machs, "A list or a range, likewise");
  polar.add_option("--out", arguments.out, "The CSV file (default: the case's name plus .polar.csv)");
  add_device_options(polar, arguments);
  polar.add_option("--set", arguments.overrides, "Override a key, as in 'grid.cells=[128, 128]'")
      ->allow_extra_args(false);

  CLI::App& inspect = *app.add_subcommand("inspect", "Show the openings and health of a surface");
  inspect.add_option("surface", arguments.surfaces, "STL or VTP files, or a folder of them")->required();
  inspect.add_option("--unit", arguments.unit, "The unit of its coordinates, such as mm")->required();
  inspect.add_flag("--json", arguments.json, "Print JSON");

  CLI::App& init = *app.add_subcommand("init", "Print a case file to start from");
  init.add_option("surface", arguments.file, "An STL or VTP file, or a folder of them")->required();
  init.add_option("--unit", arguments.unit, "The unit of its coordinates, such as mm")->required();

  CLI::App& validate =
      *app.add_subcommand("validate", "Check the solver against exact and published results");
  validate.add_option("name", arguments.validate.names, "Cases to run (default: all)");
  add_device_options(validate, arguments);
  validate.add_flag("--quick", arguments.validate.quick, "Only the cases and sizes that suit a CPU");
  validate.add_flag("--json", arguments.validate.json, "Print JSON");

  CLI::App& bench = *app.add_subcommand("bench", "Measure the solver's speed");
  bench.add_option("name", arguments.bench.names, "Benchmarks to run (default: all)");
  add_device_options(bench, arguments);
  bench.add_option("--nodes", arguments.bench.nodes, "About how many fluid nodes")
      ->check(CLI::Range(1e4, 1e9));
  bench.add_option("--set", arguments.bench.overrides, "Override a key, as in solver.schedule=plain")
      ->allow_extra_args(false);
  bench.add_flag("--json", arguments.bench.json, "Print JSON");
}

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
  return std::visit(run_case, bruit::read_any_case(arguments.file, arguments.overrides));
}

Exit polar(const Arguments& arguments, const Team& ranks) {
  const bruit::AnyCase setup = bruit::read_any_case(arguments.file, arguments.overrides);
  study::PolarOptions options = arguments.polar;
  options.file = out_path(arguments, ".polar.csv");
  return with_crew(arguments, ranks, [&](const study::Worker& worker) {
    return with_place(study::polar(setup, options, worker, stderr), options.file);
  });
}

Exit validate(const Arguments& arguments, const Team& ranks) {
  const study::Crew crew(arguments.device, arguments.threads, ranks);
  if (crew.parts() > 1) {
    throw bruit::InputError("validate runs as one part; name one device, and use no launcher");
  }
  study::Validation validation;
  crew.run([&](const study::Worker& worker) {
    validation = study::validate(arguments.validate, worker.device, stderr);
  });
  fmt::print("{}", validation.text);
  return validation.passed ? done : other;
}

Exit carry_out(const std::string& command, const Arguments& arguments, const Team& ranks) {
  if (command == "run") {
    return run(arguments, ranks);
  }
  if (command == "polar") {
    return polar(arguments, ranks);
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
                                    arguments.json));
  } else {
    const study::Starter starter = study::init(arguments.file, arguments.unit);
    for (const std::string& warning : starter.warnings) {
      fmt::print(stderr, "warning: {}\n", warning);
    }
    fmt::print("{}", starter.text);
  }
  return done;
}

Exit parse_and_carry_out(int argc, char** argv, const Team& ranks) {
  CLI::App app("Bruit: pressure drop and flow split in blood vessels, and 2D aerodynamics", "bruit");
  app.set_version_flag("--version", "bruit " BRUIT_VERSION);
  app.require_subcommand(1);
  Arguments arguments;
  add_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return !ranks.leads() || app.exit(error) == 0 ? done : bad_input;
  }
  return carry_out(app.get_subcommands()[0]->get_name(), arguments, ranks);
}

Exit report(const std::exception_ptr& thrown) {
  const auto say = [](const char* message, Exit status) {
    std::fprintf(stderr, "error: %s\n", message);
    return status;
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const bruit::InputError& error) {
    return say(error.what(), bad_input);
  } catch (const bruit::ResourceError& error) {
    return say(error.what(), no_resource);
  } catch (const std::bad_alloc&) {
    return say("out of memory; use a larger grid.spacing", no_resource);
  } catch (const std::exception& error) {
    return say(error.what(), other);
  } catch (...) {
    return say("a library failed without saying why", other);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto work = [&](const Team& ranks) { return parse_and_carry_out(argc, argv, ranks); };
    return bruit::parallel::is_under_launcher() ? bruit::parallel::run_as_rank(work, report) : work({});
  } catch (...) {
    return report(std::current_exception());
  }
}
