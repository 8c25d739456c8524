// A case on three grids and with a halved time step, alike in all else.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <variant>

#include "case/text.hpp"
#include "lattice/summary.hpp"
#include "models/aero/plan.hpp"
#include "models/box/grid.hpp"
#include "models/box/plan.hpp"
#include "models/vessel/plan.hpp"
#include "studies/refine/refine.hpp"

namespace bruit::studies {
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

double spacing_near(const box::Case& setup, double wanted) {
  return box::dividing_spacing(setup.box, wanted).value_or(wanted);
}

double spacing_near(const vessel::Case&, double wanted) {
  return rounded(wanted * 1e3, 3) * unit_in_si("mm", dimension::length);
}

template <class Case>
Three spacings_about(const Case& setup, double own) {
  const auto near = [&](double wanted) { return spacing_near(setup, wanted); };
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

template <class Case>
lattice::Plan plan_of(const Case& setup, const Context& context) {
  return make_plan(setup, context);
}

template <class Case>
Case on_grid(Case setup, double spacing, std::optional<double> step) {
  setup.spacing = spacing;
  setup.tolerance.reset();
  setup.time.step = step;
  return setup;
}

// One power of the spacing gives every step, or the grids would not be one series. It is the first, which
// keeps the lattice's Mach number, unless viscosity limits the step. Then it is the second, which keeps the
// lattice's viscosity and with it the walls' places.
template <class Case>
Three steps_for(const Case& setup, const lattice::Plan& own, const Three& spacings, const Context& context) {
  const double own_spacing = own.named_spacing();
  const double finest = std::min(spacings[2], own_spacing);
  const double cell = own.finest_spacing() * finest / own_spacing;
  const bool is_viscous =
      own.timing.step * cell / own.scales.spacing > 0.85 * lattice::viscous_step(setup.fluid, cell);
  const int power = is_viscous ? 2 : 1;
  double factor = own.timing.step / std::pow(own_spacing, power);
  if (is_viscous) {
    const lattice::Plan coarse = plan_of(on_grid(setup, spacings[0], std::nullopt), context);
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
template <class Case>
void share_method(GridSeries& series, const lattice::Plan& own, const Context& context) {
  lbm::Method method = own.method;
  for (const AnyCase& setup : series.cases) {
    const lbm::Method needed = plan_of(std::get<Case>(setup), context).method;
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
                    lattice::method_text(method), lattice::method_text(own.method)));
  }
}

// The same number of steps would end at another time on each grid.
void fix_duration(RunCase::Time& time, double own_step) {
  if (time.steps) {
    time.duration = static_cast<double>(*time.steps) * own_step;
    time.steps.reset();
  }
}

void check_refinable(const aero::Case& setup, const RefineOptions& options) {
  if (!options.spacings.empty()) {
    throw InputError(
        "--spacings: a compressible case has cells instead; give, for example, --cells 128,192,256");
  }
  if (setup.geometry.kind == aero::Case::Geometry::Kind::mesh) {
    throw InputError(setup.where("geometry.mesh") +
                     ": a mesh file cannot be refined; make three, and run them with bruit batch");
  }
  for (const aero::Case::Boundary& boundary : setup.boundaries) {
    if (boundary.range) {
      const std::string key = fmt::format("boundaries.{}.range", boundary.name);
      setup.refuse(key,
                   "a range of nodes belongs to one grid; make three cases, and run them with bruit batch");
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

aero::Case scaled(aero::Case setup, const aero::Plan& own, double factor, double step_factor) {
  aero::Case::Geometry& geometry = setup.geometry;
  for (int& cells : geometry.cells) {
    cells = static_cast<int>(std::clamp(std::round(cells * factor), 1.0, 1e8));
  }
  if (const std::optional<double> wall = own.resolved.geometry.wall_spacing) {
    geometry.wall_spacing = *wall / factor;
  }
  if (!setup.is_steady()) {
    fix_duration(setup.time, own.timing.step);
    const double duration = setup.time.duration.value();
    setup.time.step = duration / std::ceil(duration / own.timing.step * factor * (1 - 1e-9)) * step_factor;
  }
  return setup;
}

template <class Case>
GridSeries series_of(const Case& setup, const RefineOptions& options, const Context& context) {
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
  const lattice::Plan own =
      plan_of(listed && !has_own_steps ? on_grid(base, (*listed)[1], std::nullopt) : setup, context);
  const Three spacings = listed ? *listed : spacings_about(setup, own.named_spacing());
  if (!listed) {
    base.origins["grid.spacing"] =
        fmt::format("{}, on {:.4g}, {:.4g} and {:.4g} mm (--spacings names others)", setup.file.string(),
                    spacings[0] * 1e3, spacings[1] * 1e3, spacings[2] * 1e3);
  }
  fix_duration(base.time, own.timing.step);
  const Three steps = steps_for(base, own, spacings, context);

  GridSeries series;
  for (int k = 0; k < 4; ++k) {
    const double spacing = spacings[k < 3 ? k : 1];
    const double step = k < 3 ? steps[k] : steps[1] / 2;
    series.runs.push_back({.name = run_names[k], .spacing = spacing, .step = step});
    series.cases.emplace_back(on_grid(base, spacing, step));
  }
  share_method<Case>(series, own, context);
  warn_of_close_grids(series);
  return series;
}

GridSeries series_of(const aero::Case& setup, const RefineOptions& options, const Context& context) {
  check_refinable(setup, options);
  // These keep a grid's cells divisible for the multigrid.
  Three factors = {0.75, 1, 1.5};
  if (!options.cells.empty()) {
    factors = read_three("--cells", options.cells, "128,192,256", read_cells);
    for (double& factor : factors) {
      factor /= setup.geometry.cells[0];
    }
  }
  const aero::Plan own = aero::make_plan(setup, context);
  GridSeries series;
  for (int k = 0; k < (setup.is_steady() ? 3 : 4); ++k) {
    aero::Case grid = scaled(setup, own, factors[k < 3 ? k : 1], k < 3 ? 1 : 0.5);
    const std::array<int, 2> cells = grid.geometry.cells;
    grid.origins["grid.cells"] =
        fmt::format("{}, on {} x {} cells (--cells names others)", setup.file.string(), cells[0], cells[1]);
    aero::make_plan(grid, context);
    series.runs.push_back({run_names[k], 1.0 / cells[0], cells, grid.time.step});
    series.cases.emplace_back(std::move(grid));
  }
  warn_of_close_grids(series);
  return series;
}

}  // namespace

GridSeries grid_series(const AnyCase& setup, const RefineOptions& options, const Context& context) {
  return std::visit([&](const auto& own) { return series_of(own, options, context); }, setup);
}

}  // namespace bruit::studies
