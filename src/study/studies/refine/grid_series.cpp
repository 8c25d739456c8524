#include "study/studies/refine/grid_series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "blood/choices.hpp"
#include "case/toml_text.hpp"
#include "core/error.hpp"
#include "study/box/box_grid.hpp"
#include "study/gas/gas_plan.hpp"
#include "study/simulation.hpp"

namespace bruit::study {
namespace {

using Three = std::array<double, 3>;

constexpr std::array<const char*, 4> run_names = {"coarse", "middle", "fine", "half_step"};
constexpr double usual_ratio = 1.35;

// `read` throws InputError. The list comes back in rising order.
template <class Read>
Three read_three(std::string_view option, const std::string& list, std::string_view example, Read read) {
  const auto refusal = [&](std::string_view problem) {
    return InputError(fmt::format("{} {}: {}", option, list, problem));
  };
  if (std::ranges::count(list, ',') != 2) {
    throw refusal(fmt::format("give three, with commas only between them, as in {}", example));
  }
  Three numbers = {};
  std::istringstream items(list);
  for (double& number : numbers) {
    std::string item;
    std::getline(items, item, ',');
    try {
      number = read(trimmed(item));
    } catch (const InputError& error) {
      throw refusal(error.what());
    }
  }
  std::ranges::sort(numbers);
  if (numbers[0] <= 0 || std::min(numbers[1] / numbers[0], numbers[2] / numbers[1]) < 1.1 - 1e-9) {
    throw refusal(
        fmt::format("each must be above zero and differ from the next by 10% or more, as in {}", example));
  }
  return numbers;
}

void warn_of_close_grids(GridSeries& series) {
  const std::vector<Refinement::Run>& runs = series.runs;
  if (const double ratio = std::min(runs[0].spacing / runs[1].spacing, runs[1].spacing / runs[2].spacing);
      ratio < 1.24) {
    series.warnings.push_back(
        fmt::format("two of the grids differ by a ratio of only {:.2f}, so the orders are uncertain; use "
                    "about 1.3 or more",
                    ratio));
  }
}

Three spacings_about(const Case& setup, double own) {
  const auto near = [&](double wanted) {
    if (setup.box) {
      return dividing_spacing(*setup.box, wanted).value_or(wanted);
    }
    return parse_quantity(fmt::format("{:.3g} mm", wanted * 1e3), dimension::length);
  };
  // A box's spacing rounds down, so it may have to start further up.
  double coarse = near(own * usual_ratio);
  for (int tenths = 14; tenths <= 20 && coarse < 1.25 * own; ++tenths) {
    coarse = near(own * tenths / 10);
  }
  if (coarse < 1.1 * own) {
    throw InputError(setup.where("grid.spacing") +
                     ": no coarser spacing nearby divides this box; name three that do with --spacings");
  }
  return {coarse, own, near(own / usual_ratio)};
}

Plan plan_of(const Case& setup, const Worker& worker) {
  return plan_simulation(setup, worker)->plan();
}

Case on_grid(Case setup, double spacing, std::optional<double> step) {
  setup.spacing = spacing;
  setup.time.step = step;
  return setup;
}

// One power of the spacing gives every step, or the grids would not be one series. It is the first, which
// keeps the lattice's Mach number, unless viscosity limits the step. Then it is the second, which keeps the
// lattice's viscosity and with it the walls' places.
Three steps_for(const Case& setup, const Plan& own, const Three& spacings, const Worker& worker) {
  const double own_spacing = own.resolved.spacing.value();
  const double finest = std::min(spacings[2], own_spacing);
  const bool is_viscous =
      own.timing.step * finest / own_spacing > 0.85 * blood::viscous_step(setup.fluid, finest);
  const int power = is_viscous ? 2 : 1;
  double factor = own.timing.step / std::pow(own_spacing, power);
  if (is_viscous) {
    const Plan coarse = plan_of(on_grid(setup, spacings[0], std::nullopt), worker);
    factor = std::min(factor, coarse.timing.step / std::pow(spacings[0], power));
  }
  Three steps = {};
  for (int k = 0; k < 3; ++k) {
    const double wanted = factor * std::pow(spacings[k], power);
    // As an automatic step does, it divides the run or the period into whole updates of the openings.
    const double span = setup.time.duration.value_or(own.period) / lbm::hook_interval;
    steps[k] = span > 0 ? span / std::ceil(span / wanted * (1 - 1e-9)) : wanted;
  }
  return steps;
}

// Whatever any one run needs to stay stable, all get.
void share_method(GridSeries& series, const Plan& own, const Worker& worker) {
  lbm::Method method = own.method;
  for (const AnyCase& setup : series.cases) {
    const lbm::Method needed = plan_of(std::get<Case>(setup), worker).method;
    method.collision = needed.collision == lbm::Collision::bgk ? method.collision : needed.collision;
    method.turbulence = needed.turbulence == lbm::Turbulence::none ? method.turbulence : needed.turbulence;
  }
  for (AnyCase& setup : series.cases) {
    std::get<Case>(setup).solver.collision = method.collision;
    std::get<Case>(setup).solver.turbulence = method.turbulence;
  }
  if (method.collision != own.method.collision || method.turbulence != own.method.turbulence) {
    series.warnings.push_back(
        fmt::format("all runs use the method that one of them needs ({}), and not the case's own ({}); to "
                    "choose, set solver.collision and solver.turbulence",
                    method_text(method), method_text(own.method)));
  }
}

// The same number of steps would end at another time on each grid.
void fix_duration(Case::Time& time, double own_step) {
  if (time.steps) {
    time.duration = static_cast<double>(*time.steps) * own_step;
    time.steps.reset();
  }
}

void check_refinable(const GasCase& setup, const RefineOptions& options) {
  if (!options.spacings.empty()) {
    throw InputError(
        "--spacings: a compressible case has cells instead; give, for example, --cells 128,192,256");
  }
  if (setup.geometry.kind == GasCase::Geometry::Kind::mesh) {
    throw InputError(setup.where("geometry.mesh") +
                     ": a mesh file cannot be refined; make three, and run them with bruit batch");
  }
  for (const GasCase::Boundary& boundary : setup.boundaries) {
    if (boundary.range) {
      const std::string key = fmt::format("boundaries.{}.range", boundary.name);
      throw InputError(fmt::format(
          "{}: {}: a range of nodes belongs to one grid; make three cases, and run them with bruit batch",
          setup.where(key), key));
    }
  }
}

double read_cells(std::string_view text) {
  const std::optional<double> number = take_number(text);
  if (!number || !text.empty() || *number != std::round(*number) || *number > 1e8) {
    throw InputError("give whole numbers of cells along i, as in 128,192,256");
  }
  return *number;
}

// The keys are what is recorded, so they change along with the values.
GasCase scaled(GasCase setup, const GasPlan& own, double factor, double step_factor) {
  GasCase::Geometry& geometry = setup.geometry;
  for (int& cells : geometry.cells) {
    cells = static_cast<int>(std::clamp(std::round(cells * factor), 1.0, 1e8));
  }
  setup.keys["grid.cells"] = fmt::format("[{}]", fmt::join(geometry.cells, ", "));
  if (const std::optional<double> wall = own.resolved.geometry.wall_spacing) {
    geometry.wall_spacing = *wall / factor;
    setup.keys["grid.wall_spacing"] = toml_text::quantity(*wall / factor, dimension::length);
  }
  if (!setup.is_steady()) {
    fix_duration(setup.time, own.timing.step);
    const double duration = setup.time.duration.value();
    setup.time.step = duration / std::ceil(duration / own.timing.step * factor * (1 - 1e-9)) * step_factor;
    setup.keys.erase("time.steps");
    setup.keys["time.duration"] = toml_text::quantity(duration, dimension::time);
    setup.keys["time.step"] = toml_text::quantity(*setup.time.step, dimension::time);
  }
  return setup;
}

}  // namespace

GridSeries grid_series(const Case& setup, const RefineOptions& options, const Worker& worker) {
  if (!options.cells.empty()) {
    throw InputError(
        "--cells: this is for a compressible case; give, for example, --spacings 0.4mm,0.3mm,0.22mm");
  }
  Case base = setup;
  std::optional<Three> listed;
  if (!options.spacings.empty()) {
    listed = read_three("--spacings", options.spacings, "0.4mm,0.3mm,0.22mm",
                        [](std::string_view item) { return parse_quantity(item, dimension::length); });
    std::ranges::reverse(*listed);
    base.origins["grid.spacing"] = "--spacings";
  }
  // A step, or a number of steps, that the case gives belongs to its own grid.
  const bool has_own_steps = setup.time.step || setup.time.steps;
  const Plan own =
      plan_of(listed && !has_own_steps ? on_grid(base, (*listed)[1], std::nullopt) : setup, worker);
  const Three spacings = listed ? *listed : spacings_about(setup, own.resolved.spacing.value());
  if (!listed) {
    base.origins["grid.spacing"] =
        fmt::format("{}, on {:.4g}, {:.4g} and {:.4g} mm (--spacings names others)", setup.file.string(),
                    spacings[0] * 1e3, spacings[1] * 1e3, spacings[2] * 1e3);
  }
  fix_duration(base.time, own.timing.step);
  const Three steps = steps_for(base, own, spacings, worker);

  GridSeries series;
  for (int k = 0; k < 4; ++k) {
    const double spacing = spacings[k < 3 ? k : 1];
    const double step = k < 3 ? steps[k] : steps[1] / 2;
    series.runs.push_back({.name = run_names[k], .spacing = spacing, .step = step});
    series.cases.emplace_back(on_grid(base, spacing, step));
  }
  share_method(series, own, worker);
  warn_of_close_grids(series);
  return series;
}

GridSeries grid_series(const GasCase& setup, const RefineOptions& options, const Worker& worker) {
  check_refinable(setup, options);
  // These keep a grid's cells divisible for the multigrid.
  Three factors = {0.75, 1, 1.5};
  if (!options.cells.empty()) {
    factors = read_three("--cells", options.cells, "128,192,256", read_cells);
    for (double& factor : factors) {
      factor /= setup.geometry.cells[0];
    }
  }
  const GasPlan own = plan_gas(setup, worker);
  GridSeries series;
  for (int k = 0; k < (setup.is_steady() ? 3 : 4); ++k) {
    GasCase grid = scaled(setup, own, factors[k < 3 ? k : 1], k < 3 ? 1 : 0.5);
    const std::array<int, 2> cells = grid.geometry.cells;
    grid.origins["grid.cells"] =
        fmt::format("{}, on {} x {} cells (--cells names others)", setup.file.string(), cells[0], cells[1]);
    plan_gas(grid, worker);
    series.runs.push_back({run_names[k], 1.0 / cells[0], cells, grid.time.step});
    series.cases.emplace_back(std::move(grid));
  }
  warn_of_close_grids(series);
  return series;
}

}  // namespace bruit::study
