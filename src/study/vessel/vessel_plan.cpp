#include "study/vessel/vessel_plan.hpp"

#include <fmt/format.h>

#include "blood/choices.hpp"
#include "case/assign_conditions.hpp"
#include "core/error.hpp"
#include "study/blaming.hpp"
#include "study/planning.hpp"
#include "study/results/verdict.hpp"
#include "study/shape_words.hpp"
#include "study/vessel/examination.hpp"

namespace bruit::study {
namespace {

bool is_blood(const blood::Fluid& fluid) {
  return fluid.density > 1000 && fluid.density < 1100 && fluid.viscosity > 2e-3 && fluid.viscosity < 8e-3;
}

void check_speed(const Case& setup, const blood::Vessel& vessel, const blood::Forecast& forecast) {
  if (is_blood(setup.fluid) && forecast.peak_speed > 30) {
    const std::string unit = likely_unit(vessel.shape(), setup.geometry.unit);
    throw InputError(
        fmt::format("{}: the blood would reach {:.3g} m/s, far more than in any vessel; {}",
                    setup.where("geometry.unit"), forecast.peak_speed,
                    unit == setup.geometry.unit.name
                        ? "check the unit of the inflow, and give it as `speed` if it is a velocity"
                        : "geometry.unit is probably \"" + unit + '"'));
  }
}

void warn_of_coarse_branches(Plan& plan, const blood::Vessel& vessel, double spacing) {
  const geometry::CentreLines& lines = vessel.lines();
  std::vector<std::string> coarse;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const geometry::Station& narrowest = lines.narrowest_before(k);
    if (narrowest.width < fewest_cells_across * spacing && lines.root_of(k) != lines.ends[k]) {
      coarse.push_back(fmt::format("{:.1f} to \"{}\"", narrowest.width / spacing, vessel.name(k)));
    }
  }
  const geometry::Station& narrowest = lines.narrowest_before(blood::narrowest_branch(vessel));
  plan.cells_across_narrowest = narrowest.width / spacing;
  if (!coarse.empty()) {
    plan.warnings.push_back(fmt::format(
        "the grid is coarse, so pressure drops may be off by {}. Cells across on the way: {}; the narrowest "
        "place is at {}. Use a grid.spacing of {:.2g} mm or less",
        plan.cells_across_narrowest < 5 ? "half or more" : "tens of percent", fmt::join(coarse, ", "),
        place_text(narrowest.position, plan.resolved.geometry.unit), narrowest.width / 12 * 1e3));
  }
}

}  // namespace

LoadedShape load_checked_vessel(const Case& setup) {
  LoadedShape loaded = load_vessel(setup);
  if (const auto doubt = doubt_about_size(*loaded.shape, setup.geometry.unit);
      doubt && is_blood(setup.fluid)) {
    throw InputError(fmt::format("{}: geometry.unit: {}. If the size is right, give the fluid in [fluid]",
                                 setup.where("geometry.unit"), *doubt));
  }
  return loaded;
}

VesselPlan plan_vessel(const Case& setup, const Worker& worker) {
  const LoadedShape loaded = load_checked_vessel(setup);
  const std::vector<blood::Condition> conditions = assign_conditions(setup, loaded.shape->openings());
  blood::Vessel vessel =
      blaming(setup.where("geometry"), [&] { return blood::Vessel(loaded.shape, setup.fluid, conditions); });
  const blood::Forecast forecast = blood::make_forecast(vessel);
  check_speed(setup, vessel, forecast);

  const double spacing = setup.spacing.value_or(blood::choose_spacing(vessel, forecast));
  Plan plan;
  plan.resolved = setup;
  plan.team = worker.team;
  plan.warnings = setup.warnings;
  plan.warnings.insert(plan.warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
  plan.method = choose_method(setup, forecast.peak_reynolds,
                              forecast.peak_speed * spacing / setup.fluid.kinematic_viscosity());
  double volume = loaded.shape->volume();
  for (int k = 0; k < vessel.opening_count(); ++k) {
    volume += vessel.inflow(k) == nullptr ? 2 * vessel.opening(k).radius() * vessel.opening(k).area : 0;
  }
  check_memory(setup, plan.method, volume / std::pow(spacing, 3), spacing, worker);

  plan.period = vessel.period();
  plan.timing =
      make_timing(setup, spacing, blood::choose_step(vessel, forecast, spacing, setup.solver.equilibrium),
                  forecast.peak_speed, plan.period);
  const double sound = blood::sound_speed(spacing, plan.timing.step);
  plan.expected_mach = forecast.peak_speed / sound;
  plan.developed =
      (plan.period > 0 ? 1 : 2) * blood::start_time(vessel, forecast, sound) + 3 * forecast.settling_time;
  resolve(plan, spacing);
  warn_of_coarse_branches(plan, vessel, spacing);
  blood::Examination examination = plan_examination(plan.resolved, vessel);
  blood::VesselGrid grid = blaming(setup.where("grid.spacing"), [&] {
    return blood::make_grid(vessel, spacing, plan.method.lattice, plan.team);
  });
  const auto in_extension = grid.in_extension.begin();
  plan.extension_nodes = plan.team.count(
      std::count(in_extension + grid.voxels.first_owned(), in_extension + grid.voxels.end_owned(), true));
  plan.fluid_nodes =
      plan.team.count(grid.voxels.end_owned() - grid.voxels.first_owned()) - plan.extension_nodes;
  return {std::move(plan), std::move(vessel), forecast, std::move(grid), std::move(examination)};
}

}  // namespace bruit::study
