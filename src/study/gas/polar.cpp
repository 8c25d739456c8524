#include "study/gas/polar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "case/text.hpp"
#include "case/units.hpp"
#include "compute/stopwatch.hpp"
#include "io/write_text.hpp"
#include "study/gas/gas_checks.hpp"
#include "study/gas/gas_grid.hpp"
#include "study/progress.hpp"
#include "study/results/output_folder.hpp"

namespace bruit::study {
namespace {

constexpr std::size_t most_points = 10000;

std::vector<double> parse_sweep(const std::string& flag, const std::string& text) {
  const auto refusal = [&] {
    return InputError(
        fmt::format("{} {}: give up to {} numbers, as a list such as 0,2,4 or a range such as 0:8:0.5 "
                    "(first, last, step)",
                    flag, toml_string(text), most_points));
  };
  std::vector<double> values;
  std::string_view rest = text;
  const auto skip = [&](char mark) {
    const bool is_there = rest.starts_with(mark);
    rest = trimmed(rest.substr(is_there ? 1 : 0));
    return is_there;
  };
  const auto number = [&] {
    const std::optional<double> found = take_number(rest);
    rest = trimmed(rest);
    return found ? *found : throw refusal();
  };
  do {
    const double first = number();
    const double last = skip(':') ? number() : first;
    const double step = skip(':') ? number() : last == first ? 1 : throw refusal();
    const double gaps = (last - first) / step + 1e-9;
    if (!(gaps >= 0 && gaps + static_cast<double>(values.size()) < most_points)) {
      throw refusal();
    }
    for (int k = 0; k <= gaps; ++k) {
      values.push_back(std::round((first + k * step) * 1e12) / 1e12);
    }
  } while (skip(','));
  return rest.empty() ? values : throw refusal();
}

std::vector<Attitude> attitudes_of(const GasCase& setup, const PolarOptions& options, double degree) {
  const std::vector<double> alphas = options.alphas.empty()
                                         ? std::vector{number_in(setup.freestream.alpha, degree)}
                                         : parse_sweep("--alpha", options.alphas);
  const std::vector<double> machs =
      options.machs.empty() ? std::vector{setup.freestream.mach} : parse_sweep("--mach", options.machs);
  if (alphas.size() * machs.size() > most_points || std::ranges::min(machs) <= 0 ||
      std::ranges::max(machs) > 20) {
    throw InputError(
        fmt::format("a polar takes at most {} points, with Mach numbers above 0 and up to 20", most_points));
  }
  std::vector<Attitude> attitudes;
  for (const double mach : machs) {
    for (const double alpha : alphas) {
      attitudes.push_back({mach, alpha * degree});
    }
  }
  return attitudes;
}

std::vector<io::Column> polar_table(const std::vector<PolarPoint>& points, double degree) {
  constexpr double missing = std::numeric_limits<double>::quiet_NaN();
  std::vector<io::Column> table;
  for (const auto& [attitude, summary] : points) {
    const std::optional<GasCoefficients> found =
        summary.believable() ? summary.forces.back().coefficients : std::nullopt;
    io::add_row(table, {{"mach", attitude.mach},
                        {"alpha_deg", number_in(attitude.alpha, degree)},
                        {"cl", found ? found->lift : missing},
                        {"cd", found ? found->drag : missing},
                        {"cm", found ? found->moment : missing},
                        {"cd_friction", found ? found->friction_drag : missing},
                        {"converged", summary.status == Status::converged ? 1 : 0},
                        {"residual", found ? summary.residual : missing},
                        {"cycles", static_cast<double>(summary.cycles)}});
  }
  return table;
}

}  // namespace

std::vector<PolarPoint> solve_polar(const GasPlan& plan, const std::vector<Attitude>& attitudes,
                                    const Worker& worker, const GoesOn& after_batch,
                                    const GoesOn& within_batch) {
  // Enough to fill a GPU. On a CPU, one case at a time stays in the cache.
  const double room = std::min(worker.device.is_gpu() ? 16e6 : 0,
                               worker.free_bytes() / 2 / gas_bytes_per_node(plan.resolved));
  const auto batch =
      static_cast<std::ptrdiff_t>(std::clamp(room / static_cast<double>(plan.nodes), 1.0, 1024.0));
  std::vector<PolarPoint> points;
  for (auto first = attitudes.begin(); first < attitudes.end();) {
    const auto end = first + std::min(batch, attitudes.end() - first);
    GasSimulation simulation(plan, worker, {first, end});
    while (!simulation.is_over()) {
      if (within_batch && !within_batch(points)) {
        return points;
      }
      simulation.advance();
    }
    for (int k = 0; first < end; ++first, ++k) {
      points.push_back({*first, summarise(simulation, k)});
    }
    if (after_batch && !after_batch(points)) {
      break;
    }
  }
  return points;
}

PolarOutcome polar(const AnyCase& given, const PolarOptions& options, const Worker& worker, std::FILE* log) {
  if (const Case* other = std::get_if<Case>(&given)) {
    throw InputError(
        other->where("model") +
        R"(: a polar is for a compressible case, with model = "compressible-euler" or "compressible-viscous")");
  }
  const auto& setup = std::get<GasCase>(given);
  if (!setup.is_steady()) {
    throw InputError(setup.where("time") +
                     ": a polar is of steady flows; remove time.duration and time.step");
  }
  const std::filesystem::path file = std::filesystem::absolute(options.file);
  if (lower_case(file.extension().string()) != ".csv" || is_directory(file) ||
      access(file.parent_path().c_str(), W_OK) != 0) {
    throw InputError(fmt::format("--out {}: this is not a .csv file that can be written; name another",
                                 options.file.string()));
  }
  refuse_to_replace_input(setup.geometry.file, file);
  const double degree = unit_in_si("deg", dimension::angle);
  const std::vector<Attitude> attitudes = attitudes_of(setup, options, degree);
  GasCase first = setup;
  first.freestream.mach = attitudes[0].mach;
  first.freestream.alpha = attitudes[0].alpha;
  const GasPlan plan = plan_gas(first, worker);
  std::set<std::string> warnings(plan.resolved.warnings.begin(), plan.resolved.warnings.end());
  for (const Attitude& attitude : attitudes) {
    std::ranges::copy(check_attitude(plan, attitude), std::inserter(warnings, warnings.end()));
  }
  const auto warn = [&](const std::string& text) {
    fmt::print(log, "{}", worker.team.leads() ? "warning: " + text + '\n' : "");
  };
  std::ranges::for_each(warnings, warn);

  const compute::Stopwatch watch;
  ProgressBar bar(log);
  // The file is written as it grows, so that a polar that is stopped keeps its finished points.
  const auto after_batch = [&](const std::vector<PolarPoint>& so_far) {
    if (worker.team.leads()) {
      io::write_text(file, io::csv_text(polar_table(so_far, degree)));
      bar.show(std::ssize(so_far), std::ssize(attitudes), false);
    }
    return !setup.time.wall_limit || worker.team.largest(watch.seconds()) < *setup.time.wall_limit;
  };
  const auto within_batch = [&](const std::vector<PolarPoint>& so_far) {
    return !options.progress ||
           !worker.team.any(worker.team.leads() &&
                            !options.progress(std::ssize(so_far), std::ssize(attitudes)));
  };
  const std::vector<PolarPoint> points = solve_polar(plan, attitudes, worker, after_batch, within_batch);
  bar.clear();
  const double seconds = watch.seconds();
  const std::vector<io::Column> table = polar_table(points, degree);
  Outcome outcome = {points.size() < attitudes.size() ? Status::interrupted : Status::converged,
                     fmt::format("{:>6}  {:>7}  {:>9}  {:>9}  {:>9}\n", "Mach", "alpha", "CL", "CD", "CM")};
  for (std::size_t k = 0; k < points.size(); ++k) {
    const GasSummary& summary = points[k].summary;
    const auto at = [&](int column) { return table[column].values[k]; };
    outcome.status = std::max(outcome.status, summary.status);
    outcome.text +=
        fmt::format("{:6.4g}  {:7.4g}  {:9.5f}  {:9.6f}  {:9.5f}{}\n", at(0), at(1), at(2), at(3), at(4),
                    summary.status > Status::finished ? fmt::format("  {}", lbm::name(summary.status)) : "");
    for (std::size_t warning = plan.resolved.warnings.size(); warning < summary.warnings.size(); ++warning) {
      warn(fmt::format("Mach {:.4g} at {:.4g} deg: {}", at(0), at(1), summary.warnings[warning]));
    }
  }
  outcome.text += fmt::format("\nSolved in {:.3g} s on {}\n", seconds,
                              device_text(worker.device.name(), worker.team.parts()));
  return {outcome, table};
}

}  // namespace bruit::study
