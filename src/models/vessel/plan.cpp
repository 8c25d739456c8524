#include "models/vessel/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "case/text.hpp"
#include "core/short_list.hpp"
#include "geometry/wall/wall_mesh.hpp"
#include "lattice/summary.hpp"
#include "lbm/method/default_method.hpp"
#include "models/vessel/case/assign_conditions.hpp"
#include "models/vessel/choose_grid.hpp"
#include "models/vessel/circulation/extensions.hpp"
#include "models/vessel/circulation/start.hpp"
#include "models/vessel/findings/wall_motion.hpp"
#include "steady/corrector.hpp"

namespace bruit::vessel {
namespace {

double widest_opening(const geometry::Shape& shape) {
  double widest = 0;
  for (const geometry::Opening& opening : shape.openings()) {
    widest = std::max(widest, 2 * opening.radius());
  }
  return widest;
}

bool is_blood(const lattice::Fluid& fluid) {
  return fluid.density > 1000 && fluid.density < 1100 && fluid.viscosity > 2e-3 && fluid.viscosity < 8e-3;
}

void check_speed(const Case& setup, const Vessel& vessel, const Forecast& forecast) {
  if (is_blood(setup.fluid) && forecast.peak_speed > 30) {
    const std::string unit = likely_unit(vessel.shape(), setup.geometry.unit);
    throw InputError(
        fmt::format("{}: the blood would reach {:.3g} m/s, far more than in any vessel; {}",
                    setup.where("geometry.unit"), forecast.peak_speed,
                    !vessel.is_driven_by_flow()
                        ? "check the pressures, and give the outlets the resistance that lies beyond them"
                    : unit == setup.geometry.unit.name
                        ? "check the unit of the inflow, and give it as `speed` if it is a velocity"
                        : "geometry.unit is probably \"" + unit + '"'));
  }
}

void check_wall(const Case& setup, const Vessel& vessel, const Forecast& forecast,
                const lbm::Method& method) {
  if (!vessel.wall_moves()) {
    return;
  }
  if (method.walls != lbm::Walls::quadratic) {
    setup.refuse(
        "wall",
        "only quadratic walls can move; remove the keys in [solver], or set solver.walls = \"quadratic\"");
  }
  const auto [low, high] = std::ranges::minmax(forecast.wall_pressures.values);
  const double imaged_at = vessel.wall()->imaged_at().value_or(low);
  const double load = std::max(high - imaged_at, imaged_at - low);
  // A tube's volume grows by twice its strain.
  if (const double strain = load * vessel.wall()->compliance() / vessel.shape().volume() / 2;
      strain > most_strain) {
    setup.refuse(
        "wall",
        fmt::format("the wall would stretch by about {:.0f}% under {:.3g} mmHg, far more than a linear "
                    "wall on a fixed grid can show; check its stiffness{}",
                    100 * strain, load / mmhg,
                    vessel.wall()->imaged_at() ? ", and wall.imaged_at" : " and its units"));
  }
}

// A lumen's centre lines start at its main inlet, if it has one.
void refuse_unfed_lumens(const Case& setup, const Vessel& vessel) {
  const geometry::CentreLines& lines = vessel.lines();
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (lines.root_of(k) == lines.ends[k] && !vessel.inlet(k) && !vessel.is_one_lumen()) {
      setup.refuse(
          "geometry",
          fmt::format("outlet {} is in a separate lumen that has no inlet; give that lumen one, join "
                      "it to the rest, or take its {} out of the case",
                      toml_string(vessel.name(k)), setup.geometry.tubes.empty() ? "outlets" : "tubes"));
    }
  }
}

// A coarser grid's flow leaves little to forget, and three cycles show for themselves how much is still to
// come.
void plan_settling(lattice::Plan& plan, const Case& setup, const Forecast& forecast) {
  const bool from_rest = forecast.starts_from_rest;
  const double ringing = from_rest         ? (plan.period > 0 ? 1 : 2) * plan.start_time
                         : plan.period > 0 ? 0
                                           : 8 * forecast.crossing_length / plan.scales.sound();
  plan.developed = ringing + (from_rest ? 3 : 1) * forecast.settling_time;
  if (setup.ladder && plan.period > 0) {
    plan.developed = std::min(plan.developed, 2.5 * plan.period);
  } else if (setup.ladder && forecast.peak_reynolds < lbm::most_laminar_reynolds) {
    plan.drift = {ringing, forecast.settling_time};
  }
}

void plan_shortcut(Plan& plan) {
  if (plan.grid.in_lockstep) {
    plan.shortcut = choose_shortcut(plan.vessel, plan.forecast, plan.method,
                                    plan.resolved.ladder.value().follows_coarser_flow());
  }
  if (plan.shortcut != Shortcut::implicit) {
    return;
  }
  const double round = steady::steps_in_round(plan.nodes()) * plan.scales.step;
  plan.marching_drift = plan.drift.value();
  plan.drift = {steady::fewest_rounds * round, 0, steady::usual_rounds * round};
}

void set_lockstep(Nesting& nesting, Forecast& forecast, const Vessel& vessel) {
  nesting.in_lockstep = true;
  std::vector<double> slowness;
  for (const geometry::Station& station : vessel.lines().stations) {
    slowness.push_back(nesting.slowness_of(nesting.nest.level_at(station.position)));
  }
  set_pace(forecast, vessel, slowness);
}

void count_levels(lattice::Plan& plan, const Grid& grid, const parallel::Team& team) {
  plan.emptied_levels = grid.emptied_levels;
  for (int index = 0; index < grid.nest.levels(); ++index) {
    const Grid::Level& level = grid.levels[index];
    const auto count = [&](const std::vector<bool>& marks) {
      return team.count(std::count(marks.begin() + level.voxels.first_owned(),
                                   marks.begin() + level.voxels.end_owned(), true));
    };
    const std::int64_t nodes = team.count(level.voxels.end_owned() - level.voxels.first_owned());
    plan.levels.push_back({grid.nest.grid(index).spacing,
                           nodes - count(grid.nest.unshown(index, level.voxels, level.in_extension)), nodes,
                           grid.steps_on(index)});
    plan.fluid_nodes += plan.levels.back().fluid_nodes;
    plan.extension_nodes += count(level.in_extension);
  }
}

// The largest of a station's spacing over the widest that keeps its flow laminar.
double laminar_excess(const Plan& plan) {
  const std::vector<geometry::Station>& stations = plan.vessel.lines().stations;
  double largest = 0;
  for (std::size_t k = 0; k < stations.size(); ++k) {
    largest = std::max(largest, plan.grid.nest.spacing_at(stations[k].position) * plan.forecast.speeds[k]);
  }
  return largest > 0 ? largest / plan.forecast.peak_speed / laminar_spacing(plan.vessel, plan.forecast) : 0;
}

void warn_of_coarse_grid(Plan& plan) {
  const Vessel& vessel = plan.vessel;
  const geometry::CentreLines& lines = vessel.lines();
  std::vector<std::string> coarse;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const double cells = plan.grid.cells_across(plan.grid.tightest_before(vessel, k));
    if (cells < lattice::fewest_cells_across && lines.root_of(k) != lines.ends[k]) {
      coarse.push_back(fmt::format("{:.1f} to \"{}\"", cells, vessel.name(k)));
    }
  }
  const geometry::Station& narrowest = plan.grid.tightest_before(vessel, plan.grid.tightest_branch(vessel));
  plan.cells_across_narrowest = plan.grid.cells_across(narrowest);
  const double excess = laminar_excess(plan);
  plan.is_throttled = plan.cells_across_narrowest < 3.5 || excess > 4;
  plan.is_too_coarse = excess > 1;
  plan.enough_spacing =
      plan.resolved.spacing.value() / std::max(12 / plan.cells_across_narrowest, excess / 0.9);
  if (plan.resolved.ladder) {
    return;
  }
  if (!coarse.empty()) {
    plan.resolved.warnings.push_back(
        fmt::format("the grid is coarse, so pressure drops may be off by {}. Cells across on the way: {}; "
                    "the narrowest "
                    "place is at {}. Use a grid.spacing of {:.2g} mm or less",
                    plan.cells_across_narrowest < 5 ? "half or more" : "tens of percent", short_list(coarse),
                    place_text(narrowest.position, plan.resolved.geometry.unit), plan.enough_spacing * 1e3));
  } else if (plan.is_too_coarse) {
    plan.resolved.warnings.push_back(fmt::format(
        "the grid is coarse for so fast a laminar flow, so pressure drops and wall shear may be too "
        "high. Use a grid.spacing of {:.2g} mm or less",
        plan.enough_spacing * 1e3));
  }
}

void check_names(const Case& setup, const Vessel& vessel) {
  Words names;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    names.emplace_back(vessel.name(k));
  }
  for (const Case::Section& section : setup.sections) {
    if (std::ranges::count(names, section.name) > 0) {
      setup.refuse("sections." + toml_key(section.name),
                   "an opening has this name; give the section another");
    }
    names.emplace_back(section.name);
  }
  for (const Case::Drop& drop : setup.drops) {
    for (const auto& [end, name] : {std::pair("from", drop.from), {"to", drop.to}}) {
      if (std::ranges::count(names, name) == 0) {
        setup.refuse(fmt::format("drops.{}.{}", toml_key(drop.name), end),
                     fmt::format("no opening or section is named {}; did you mean {}?", toml_string(name),
                                 toml_string(nearest(name, names))));
      }
    }
  }
}

void check_tracers(const Case& setup, const Vessel& vessel) {
  Words inlets;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    inlets.insert(inlets.end(), vessel.inlet(k) ? 1 : 0, vessel.name(k));
  }
  Words regions;
  for (const Region& region : setup.found_regions) {
    regions.emplace_back(region.name);
  }
  for (const TracerRequest& tracer : setup.requests.tracers) {
    const char* kind = tracer.region ? "region" : "inlet";
    const Words& known = tracer.region ? regions : inlets;
    for (const std::string& name : tracer.region ? std::vector{*tracer.region} : tracer.inlets) {
      if (std::ranges::count(known, name) == 0) {
        setup.refuse(fmt::format("tracers.{}.{}", toml_key(tracer.name), kind),
                     fmt::format("no {} is named {}; {}", kind, toml_string(name),
                                 known.empty() ? "add a table [regions.NAME]"
                                               : "did you mean " + toml_string(nearest(name, known)) + '?'));
      }
    }
  }
}

// A section in a sac, or at its neck, lies parallel to that neck unless it has a normal. One across the
// artery that reaches into the sac may not be what was meant either.
void add_section(SectionPlanner& planner, const Case::Section& section, Case& setup) {
  const auto note = [&](const char* what, const Region& region) {
    const std::string text = fmt::format("section {} {} {}; give it a normal to choose its plane",
                                         toml_string(section.name), what, toml_string(region.name));
    setup.notes.insert(setup.notes.end(), std::ranges::count(setup.notes, text) == 0 ? 1 : 0, text);
  };
  for (const Region& region : setup.found_regions) {
    if (!region.sac || section.normal) {
      continue;
    }
    const geometry::Opening& neck = region.sac->neck;
    const double under = std::clamp(dot(neck.centre - section.at, neck.normal), 0.0, neck.radius() / 4);
    if (const Vec3 at = section.at + neck.normal * under;
        region.fluid.has(at + neck.normal * (1e-3 * neck.radius()))) {
      note("lies parallel to the neck of sac", region);
      return planner.add_named(section.name, at, neck.normal);
    }
  }
  planner.add_named(section.name, section.at, section.normal);
  for (const Region& region : setup.found_regions) {
    if (region.sac && !section.normal &&
        std::ranges::any_of(planner.plan().figures.back().rim,
                            [&](const Vec3& point) { return region.wall.has(point); })) {
      note("lies across the artery, and reaches into sac", region);
    }
  }
}

void plan_findings(Plan& plan) {
  Case& setup = plan.resolved;
  check_names(setup, plan.vessel);
  check_tracers(setup, plan.vessel);
  if (setup.section_spacing && *setup.section_spacing < 0.999 * plan.finest_spacing()) {
    setup.refuse("output.section_spacing",
                 fmt::format("sections cannot be closer than the grid's nodes; use {:.4g} mm or more",
                             plan.finest_spacing() * 1e3));
  }
  if (!setup.wall && !setup.paths && setup.sections.empty()) {
    return;
  }
  const geometry::Mesh closed = plan.vessel.shape().mesh();
  SectionPlanner planner(plan.vessel, closed, plan.grid.nest);
  for (const Case::Section& section : setup.sections) {
    try {
      add_section(planner, section, setup);
    } catch (const InputError& error) {
      setup.refuse("sections." + toml_key(section.name),
                   place_text(section.at, setup.geometry.unit) + ' ' + error.what());
    }
  }
  if (setup.paths) {
    planner.add_paths(setup.section_spacing);
  }
  plan.sections = planner.plan();
  plan.wall = setup.wall ? geometry::wall_of(plan.vessel.shape().wetted_mesh()) : geometry::Mesh();
}

}  // namespace

std::string likely_unit(const geometry::Shape& shape, const LengthUnit& unit) {
  const double width = widest_opening(shape) / unit.metres;
  const std::vector<LengthUnit> units = {{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"um", 1e-6}};
  const auto oddness = [&](const LengthUnit& candidate) {
    return std::abs(std::log(width * candidate.metres / 0.012));
  };
  return std::ranges::min(units, {}, oddness).name;
}

std::optional<std::string> doubt_about_size(const geometry::Shape& shape, const LengthUnit& unit) {
  if (widest_opening(shape) < 0.1) {
    return std::nullopt;
  }
  const Vec3 size = shape.bounds().size();
  return fmt::format(
      "in {} this vessel is {:.3g} m long and {:.3g} m wide at an opening, which no blood vessel "
      "is; its unit is probably \"{}\"",
      unit.name, std::max({size.x, size.y, size.z}), widest_opening(shape), likely_unit(shape, unit));
}

lattice::LoadedShape load_checked_vessel(const Case& setup) {
  lattice::LoadedShape loaded = lumens_in_use(setup, lattice::load_vessel(setup));
  if (const auto doubt = doubt_about_size(*loaded.shape, setup.geometry.unit);
      doubt && is_blood(setup.fluid)) {
    setup.refuse("geometry.unit", fmt::format("{}. If the size is right, give the fluid in [fluid]", *doubt));
  }
  return loaded;
}

Vessel make_vessel(Case& setup) {
  const lattice::LoadedShape loaded = load_checked_vessel(setup);
  const std::string origin = setup.where("geometry");
  std::optional<geometry::CentreLines> lines;
  const std::vector<Condition> conditions = assign_conditions(
      setup, loaded.shape->openings(), [&](const std::vector<Condition>& inlets) -> auto& {
        return lines.emplace(blaming(origin, [&] { return trace_from_inlets(*loaded.shape, inlets); }));
      });
  setup.warnings.insert(setup.warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
  setup.notes.insert(setup.notes.end(), loaded.notes.begin(), loaded.notes.end());
  Vessel vessel = blaming(origin, [&] { return Vessel(loaded.shape, setup.fluid, conditions, lines); });
  refuse_unfed_lumens(setup, vessel);
  if (setup.elastic) {
    auto wall = std::make_shared<ElasticWall>(*setup.elastic, setup, vessel.shape(), vessel.lines());
    blaming(setup.where("wall") + ": wall", [&] { vessel.set_wall(std::move(wall)); });
  }
  setup.found_regions = make_regions(setup.requests, loaded.sacs, vessel, setup);
  if (vessel.wall() != nullptr && !vessel.wall_moves()) {
    setup.notes.emplace_back("a steady flow does not move the wall, so its figures are those of a rigid one");
  }
  return vessel;
}

void adopt_choices(Case& setup, parallel::Archive& checkpoint) {
  lattice::adopt_choices(setup, checkpoint);
  setup.outlets = checkpoint.numbers.contains("vessel.free_outlets") ? Outlets::free : Outlets::sponge_at_cap;
}

Plan make_plan(Case setup, const Context& context) {
  Vessel vessel = setup.loaded ? *std::exchange(setup.loaded, nullptr) : make_vessel(setup);
  const std::size_t warnings_of_input = setup.warnings.size();
  Forecast forecast = make_forecast(vessel);
  if (setup.ladder && !setup.spacing && !setup.ladder->wanted_spacing && vessel.period() == 0 &&
      !setup.time.duration) {
    setup.ladder->starts_from_rest = false;
    setup.start = std::make_shared<Start>(lumped_start(vessel));
  }
  forecast.starts_from_rest = !setup.ladder || setup.ladder->starts_from_rest;
  check_speed(setup, vessel, forecast);

  choose_spacing_and_zones(setup, vessel, forecast);
  const double coarsest = setup.spacing.value();
  lattice::Plan plan;
  plan.method = lattice::choose_method(setup, forecast.peak_reynolds,
                                       forecast.peak_speed * coarsest / setup.fluid.kinematic_viscosity());
  check_wall(setup, vessel, forecast, plan.method);
  const double volume = vessel.shape().volume() + extension_volume(vessel, forecast, coarsest, setup.outlets);
  lattice::check_memory(setup, plan.method, volume / std::pow(coarsest, 3), coarsest, context);
  const std::vector<geometry::Zone> zones = all_zones(setup, vessel, plan.method, context);
  Nesting nesting =
      blaming(setup.where("grid.spacing"), [&] { return nest_vessel(vessel, forecast, coarsest, zones); });
  if (!zones.empty()) {
    const auto nodes = static_cast<double>(count_nodes(vessel, nesting.nest));
    lattice::check_memory(setup, plan.method, nodes * volume / vessel.shape().volume(), coarsest, context);
  }
  if (setup.ladder && setup.ladder->in_lockstep) {
    set_lockstep(nesting, forecast, vessel);
  }
  const int levels = nesting.nest.levels();
  const double spacing = nesting.nest.grid(0).spacing;
  plan.method.schedule = levels > 1 ? lbm::Schedule::plain : plan.method.schedule;

  plan.period = vessel.period();
  const bool is_paced = setup.ladder && setup.ladder->settling_tolerance >= 2 * Pacing::shear_error &&
                        plan.period > 0 && plan.method.schedule != lbm::Schedule::resident;
  plan.timing = lattice::make_timing(
      setup, spacing,
      choose_step(vessel, forecast, forecast.peak_demand(), spacing, setup.solver.equilibrium, levels),
      forecast.peak_speed, plan.period, is_paced ? Pacing::most_pace : 1);
  Grid grid = blaming(setup.where("grid.spacing"), [&] {
    return make_grid(vessel, forecast, std::move(nesting), plan.method, setup.outlets, context.team);
  });
  count_levels(plan, grid, context.team);
  lattice::resolve(setup, plan, grid.nest.grid(0), context);
  plan.expected_mach = forecast.peak_speed / plan.scales.sound();
  plan.start_time = start_time(vessel, forecast, plan.scales.sound());
  plan_settling(plan, setup, forecast);

  const Pacing pacing =
      is_paced ? Pacing(vessel, forecast, plan.scales, setup.solver.equilibrium, levels) : Pacing();
  plan.most_pace = pacing.highest();
  plan.share_of_steps = pacing.share_of_steps();

  Plan whole = {plan,   std::move(setup), std::move(vessel), forecast, std::move(grid),
                pacing, warnings_of_input};
  plan_shortcut(whole);
  warn_of_coarse_grid(whole);
  plan_findings(whole);
  return whole;
}

}  // namespace bruit::vessel
