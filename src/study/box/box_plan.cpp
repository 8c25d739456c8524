#include "study/box/box_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "blood/choices.hpp"
#include "case/text.hpp"
#include "core/error.hpp"
#include "study/box/box_grid.hpp"
#include "study/box/box_passage.hpp"
#include "study/box/box_sides.hpp"
#include "study/planning.hpp"
#include "study/results/verdict.hpp"

namespace bruit::study {
namespace {

using Kind = Box::Boundary::Kind;

double choose_spacing(const Box& box, const BoxParts& parts) {
  const double wanted = std::min(parts.widest / (box.dimensions == 2 ? 64 : 32), parts.smallest_feature / 16);
  return dividing_spacing(box, wanted).value_or(wanted);
}

// How much faster than at its inlet the flow must go to get past obstacles or through a throat.
double squeeze(const Box& box, const BoxParts& parts, const geometry::Voxels& voxels,
               const parallel::Team& team, int side, double area) {
  if (parts.lumen) {
    const double width = parts.narrowest / voxels.grid().spacing;
    return std::max(1.0, area / (box.dimensions == 2 ? width : std::numbers::pi / 4 * width * width));
  }
  std::vector<double> sections(voxels.grid().size[side / 2]);
  for (const geometry::Span& span : voxels.spans()) {
    for (int x = 0; x < span.length; ++x) {
      ++sections[(span.start + Int3{x, 0, 0})[side / 2]];
    }
  }
  const std::vector<double> all = team.joined(sections);
  std::ranges::fill(sections, 0);
  for (std::size_t k = 0; k < all.size(); ++k) {
    sections[k % sections.size()] += all[k];
  }
  std::erase(sections, 0);
  return std::ranges::max(sections) / std::ranges::min(sections);
}

struct Speeds {
  double imposed = 0;  // the peak that walls and inlets bring about
  double driven = 0;   // the peak that the force and differences in pressure do
};

Speeds expect_speeds(const Case& setup, const BoxParts& parts, const geometry::Voxels& voxels,
                     const parallel::Team& team, ForceReference& reference) {
  const Box& box = *setup.box;
  const BoxSides sides(box, voxels, team);
  const double spacing = voxels.grid().spacing;
  Speeds speeds;
  double push = norm(box.acceleration);
  reference.drag = push > 0 ? unit(box.acceleration) : reference.drag;
  for (std::size_t k = 0; k < box.boundaries.size(); ++k) {
    const Box::Boundary& boundary = box.boundaries[k];
    const int side = boundary.sides[0];
    const double area = sides.open_area(sides.side_of(k));
    if (area == 0 && boundary.kind != Kind::wall) {
      const std::string key =
          (boundary.kind == Kind::inlet ? "inlets." : "outlets.") + toml_key(boundary.name);
      throw InputError(
          fmt::format("{}: {}: no fluid reaches side {}; choose another side, or lengthen the lumen",
                      setup.where(key), key, side_names[side]));
    }
    double mean = norm(boundary.velocity);
    Vec3 direction = boundary.velocity;
    double peak = mean;
    if (boundary.kind == Kind::inlet) {
      const double in_metres = area * spacing * (box.dimensions == 2 ? 1 : spacing);
      mean = boundary.flow ? boundary.flow->peak() / in_metres : boundary.speed.value_or(0);
      peak = mean * (box.dimensions == 2 ? 1.5 : 2.2) *
             squeeze(box, parts, voxels, team, sides.side_of(k), area);
      direction[side / 2] = side % 2 == 0 ? 1 : -1;
    }
    if (mean > reference.speed) {
      reference.speed = mean;
      reference.drag = unit(direction);
    }
    speeds.imposed = std::max(speeds.imposed, peak);
    for (const Box::Boundary& other : box.boundaries) {
      if (boundary.pressure && other.pressure) {
        const double length = (box.size[side / 2] + box.size[other.sides[0] / 2]) / 2;
        push = std::max(push, (*boundary.pressure - *other.pressure) / (setup.fluid.density * length));
      }
    }
  }
  // Poiseuille's flow between plates or in a pipe, which obstacles only slow.
  speeds.driven = push * parts.widest * parts.widest /
                  ((parts.lumen && box.dimensions == 3 ? 16 : 8) * setup.fluid.kinematic_viscosity());
  if (box.force_period > 0) {
    speeds.driven = std::min(speeds.driven, 1.2 * push * box.force_period / (2 * std::numbers::pi));
  }
  if (box.reference.speed && push > 0) {
    speeds.driven = 2 * *box.reference.speed;
  }
  return speeds;
}

void complete(ForceReference& reference, const Case& setup) {
  const Box::Reference& given = setup.box->reference;
  reference.speed = given.speed.value_or(reference.speed);
  reference.length = given.length.value_or(setup.geometry.unit.metres);
  reference.area = given.area.value_or(reference.length * (setup.dimensions() == 2 ? 1 : reference.length));
  const Vec3 across = cross(Vec3{0, 0, 1}, reference.drag);
  reference.lift = norm(across) > 1e-6 ? unit(across) : reference.lift;
}

}  // namespace

BoxPlan plan_box(const Case& setup, const Worker& worker) {
  const Box& box = *setup.box;
  const auto copies = [](const Box::Boundary& side) { return side.rule == Box::Rule::neumann; };
  const bool cannot_copy = setup.solver.schedule == lbm::Schedule::resident ||
                           (setup.solver.schedule == lbm::Schedule::wavefront &&
                            !lbm::can_copy_in_wave(worker.device, worker.team));
  if (cannot_copy && std::ranges::any_of(box.boundaries, copies)) {
    throw InputError(fmt::format(
        R"({}: solver.schedule: a Neumann outlet needs the plain schedule, or a wavefront on a single GPU; use "auto")",
        setup.where("solver.schedule")));
  }
  const BoxParts parts = load_box_parts(setup);
  const double spacing = setup.spacing.value_or(choose_spacing(box, parts));
  double nodes =
      box.size.x * box.size.y * (box.dimensions == 2 ? spacing : box.size.z) / std::pow(spacing, 3);
  nodes = parts.lumen ? std::min(nodes, parts.lumen->volume() / std::pow(spacing, 3)) : nodes;
  check_memory(setup, choose_method(setup, 0, 0), nodes, spacing, worker);

  BoxPlan result = {{}, voxelise_box(setup, parts, spacing, worker.team), 0, 0, {}};
  for (const geometry::BoxRegion::Part& obstacle : parts.obstacles) {
    result.obstacles.push_back(obstacle->bounds());
  }
  const Speeds speeds = expect_speeds(setup, parts, result.voxels, worker.team, result.reference);
  complete(result.reference, setup);
  result.peak_speed = std::max(speeds.imposed, speeds.driven);

  Plan& plan = result.plan;
  const double viscosity = setup.fluid.kinematic_viscosity();
  plan.resolved = setup;
  plan.team = worker.team;
  plan.fluid_nodes = plan.team.count(result.voxels.end_owned() - result.voxels.first_owned());
  plan.warnings = setup.warnings;
  plan.warnings.insert(plan.warnings.end(), parts.warnings.begin(), parts.warnings.end());
  // Between walls that slide or feed it, a flow stays laminar to a higher Reynolds number than in a vessel.
  const double cell_reynolds = result.peak_speed * spacing / viscosity;
  plan.method = choose_method(setup, result.peak_speed * parts.narrowest / viscosity / 3, cell_reynolds);
  plan.period = box.period();
  double step = std::min(blood::viscous_step(setup.fluid, spacing), 0.1 * spacing / result.peak_speed);
  const bool is_open =
      std::ranges::any_of(box.boundaries, [](const Box::Boundary& side) { return side.kind != Kind::wall; });
  if (is_open && (parts.lumen || !parts.obstacles.empty())) {
    result.repairs_leak = check_passage(setup, result.voxels, plan.team);
  }
  const double length = std::max({box.size.x, box.size.y, box.size.z});
  if (is_open) {
    const double drop = 16 * viscosity * result.peak_speed * length / (parts.widest * parts.widest);
    step = std::min(step, lbm::sound_speed * spacing /
                              blood::sound_for_drop(drop, plan.period > 0, plan.method.equilibrium));
  }
  step = plan.period > 0 ? std::min(step, plan.period / 1000) : step;
  plan.timing = make_timing(setup, spacing, step, result.peak_speed, plan.period);

  const double sound = blood::sound_speed(spacing, plan.timing.step);
  // The slowest viscous mode decays at this rate, and flow through or round the box hurries it.
  const double settling_rate = (parts.lumen ? 23 : 10) * viscosity / (parts.widest * parts.widest) +
                               speeds.imposed / length / (is_open ? 1.5 : 5);
  result.start_time = box.force_period > 0 ? 2 * box.force_period : is_open ? 12 * length / sound : 0;
  plan.developed = box.force_period > 0 ? 2 * result.start_time : 2 * result.start_time + 3 / settling_rate;
  plan.expected_mach = result.peak_speed / sound;
  plan.cells_across_narrowest = parts.smallest_feature / spacing;
  if (plan.cells_across_narrowest < fewest_cells_across) {
    plan.warnings.push_back(
        fmt::format("the grid is coarse, with {:.1f} cells across the smallest feature; use a "
                    "grid.spacing of {:.2g} {} or less",
                    plan.cells_across_narrowest, parts.smallest_feature / 16 / setup.geometry.unit.metres,
                    setup.geometry.unit.name));
  }
  resolve(plan, spacing);
  return result;
}

}  // namespace bruit::study
