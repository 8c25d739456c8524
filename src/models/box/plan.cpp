#include "models/box/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "case/text.hpp"
#include "lattice/summary.hpp"
#include "lbm/method/default_method.hpp"
#include "models/box/grid.hpp"
#include "models/box/sides.hpp"

namespace bruit::box {
namespace {

using Kind = Box::Boundary::Kind;

// A ladder's second grid is the usual one.
double choose_spacing(const Case& setup, const Shapes& shapes) {
  const double usual =
      std::min(shapes.widest / (setup.dimensions == 2 ? 64 : 32), shapes.smallest_feature / 16);
  const double wanted =
      setup.ladder ? setup.ladder->wanted_spacing.value_or(usual * lattice::Ladder::usual_ratio) : usual;
  return dividing_spacing(setup.box, wanted)
      .value_or(dividing_spacing(setup.box, std::min(wanted, usual)).value_or(wanted));
}

// How much faster than at its inlet the flow must go to get past obstacles or through a throat.
double squeeze(const Box& box, const Shapes& shapes, const geometry::Voxels& voxels,
               const parallel::Team& team, int side, double area) {
  if (shapes.lumen) {
    const double width = shapes.narrowest / voxels.grid().spacing;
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

Speeds expect_speeds(const Case& setup, const Shapes& shapes, const geometry::Voxels& voxels,
                     const parallel::Team& team, ForceReference& reference) {
  const Box& box = setup.box;
  const Sides sides(box, voxels, team);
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
      setup.refuse(key, fmt::format("no fluid reaches side {}; choose another side, or lengthen the lumen",
                                    side_names[side]));
    }
    double mean = norm(boundary.velocity);
    Vec3 direction = boundary.velocity;
    double peak = mean;
    if (boundary.kind == Kind::inlet) {
      const double in_metres = area * spacing * (box.dimensions == 2 ? 1 : spacing);
      mean = boundary.flow ? boundary.flow->peak() / in_metres : boundary.speed.value_or(0);
      peak = mean * (box.dimensions == 2 ? 1.5 : 2.2) *
             squeeze(box, shapes, voxels, team, sides.side_of(k), area);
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
  speeds.driven = push * shapes.widest * shapes.widest /
                  ((shapes.lumen && box.dimensions == 3 ? 16 : 8) * setup.fluid.kinematic_viscosity());
  if (box.force_period > 0) {
    speeds.driven = std::min(speeds.driven, 1.2 * push * box.force_period / (2 * std::numbers::pi));
  }
  if (box.reference.speed && push > 0) {
    speeds.driven = 2 * *box.reference.speed;
  }
  return speeds;
}

lbm::Method method_for(Case setup, const Shapes& shapes, double reynolds, double cell_reynolds) {
  Case::Solver& solver = setup.solver;
  // The box's sides have rules of their own, and Zou and He's pressure is exact only with BGK.
  if (!shapes.lumen && shapes.obstacles.empty()) {
    solver.walls = solver.walls.value_or(lbm::Walls::bouzidi);
    if (lbm::suits_bgk(reynolds, cell_reynolds)) {
      solver.collision = solver.collision.value_or(lbm::Collision::bgk);
    }
  }
  // What a force adds in one step can be as small as the rounding of FP32.
  if (norm(setup.box.acceleration) > 0) {
    solver.precision = solver.precision.value_or(Precision::f64);
  }
  return lattice::choose_method(setup, reynolds, cell_reynolds);
}

struct ObstacleSize {
  double breadth = 0;  // across the flow
  double area = 0;     // that it shows to the flow
  Vec3 centre;
};

// What reaches beyond the box does not count.
Bounds part_inside(const Box& box, Bounds bounds) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!box.periodic[axis] || axis >= box.dimensions || bounds.size()[axis] > box.size[axis]) {
      bounds.low[axis] = std::max(bounds.low[axis], 0.0);
      bounds.high[axis] = std::min(bounds.high[axis], box.size[axis]);
    }
  }
  return bounds;
}

std::optional<ObstacleSize> largest_obstacle(const Box& box, const std::vector<Bounds>& obstacles,
                                             const Vec3& flow) {
  const Vec3 along = {std::abs(flow.x), std::abs(flow.y), std::abs(flow.z)};
  const int axis = along.x >= std::max(along.y, along.z) ? 0 : along.y >= along.z ? 1 : 2;
  std::optional<ObstacleSize> largest;
  for (std::size_t k = 0; k < obstacles.size(); ++k) {
    const Bounds bounds = part_inside(box, obstacles[k]);
    const double first = bounds.size()[(axis + 1) % box.dimensions];
    const double second = box.dimensions == 2 ? 1 : bounds.size()[(axis + 2) % 3];
    const double filled = box.obstacles[k].kind == Box::Obstacle::Kind::sphere ? std::numbers::pi / 4 : 1;
    const double area = filled * first * second;
    if (std::min(first, second) > 0 && (!largest || area > largest->area)) {
      largest = {box.dimensions == 2 ? first : std::min(first, second), area, (bounds.low + bounds.high) / 2};
    }
  }
  return largest;
}

void complete(ForceReference& reference, Case& setup, const std::vector<Bounds>& obstacles) {
  Box::Reference& given = setup.box.reference;
  reference.speed = given.speed.value_or(reference.speed);
  const std::optional<ObstacleSize> largest = largest_obstacle(setup.box, obstacles, reference.drag);
  given.point = given.point.value_or(largest ? largest->centre : Vec3{});
  const std::optional<ObstacleSize> obstacle = given.length ? std::nullopt : largest;
  reference.length = obstacle ? obstacle->breadth : given.length.value_or(setup.geometry.unit.metres);
  reference.area = given.area.value_or(
      obstacle ? obstacle->area : reference.length * (setup.dimensions == 2 ? 1 : reference.length));
  const Vec3 across = cross(Vec3{0, 0, 1}, reference.drag);
  reference.lift = norm(across) > 1e-6 ? unit(across) : reference.lift;
}

}  // namespace

Plan make_plan(const Case& setup, const Context& context) {
  const Box& box = setup.box;
  const auto copies = [](const Box::Boundary& side) { return side.rule == Box::Rule::neumann; };
  const bool cannot_copy = setup.solver.schedule == lbm::Schedule::resident ||
                           (setup.solver.schedule == lbm::Schedule::wavefront &&
                            !lbm::can_copy_in_wave(context.device, context.team));
  if (cannot_copy && std::ranges::any_of(box.boundaries, copies)) {
    setup.refuse("solver.schedule",
                 R"(a Neumann outlet needs the plain schedule, or a wavefront on a single GPU; use "auto")");
  }
  const Shapes shapes = load_shapes(setup);
  const double spacing = setup.spacing.value_or(choose_spacing(setup, shapes));
  double nodes =
      box.size.x * box.size.y * (box.dimensions == 2 ? spacing : box.size.z) / std::pow(spacing, 3);
  nodes = shapes.lumen ? std::min(nodes, shapes.lumen->volume() / std::pow(spacing, 3)) : nodes;
  // The speeds, and so the method, follow from the nodes.
  constexpr double fast = std::numeric_limits<double>::infinity();
  const lbm::Method dearest = method_for(setup, shapes, fast, fast);
  lattice::check_memory(setup, dearest, nodes, spacing, context);

  Plan plan = {{}, setup, voxelise_box(setup, shapes, spacing, dearest.lattice, context.team)};
  std::vector<std::string>& warnings = plan.resolved.warnings;
  for (const geometry::BoxRegion::Part& obstacle : shapes.obstacles) {
    plan.obstacles.push_back(obstacle->bounds());
  }
  const Speeds speeds = expect_speeds(setup, shapes, plan.voxels, context.team, plan.reference);
  complete(plan.reference, plan.resolved, plan.obstacles);
  const double peak_speed = std::max(speeds.imposed, speeds.driven);
  const double viscosity = setup.fluid.kinematic_viscosity();
  plan.fluid_nodes = context.team.count(plan.voxels.end_owned() - plan.voxels.first_owned());
  plan.levels = {{spacing, plan.fluid_nodes, plan.fluid_nodes}};
  warnings.insert(warnings.end(), shapes.warnings.begin(), shapes.warnings.end());
  plan.resolved.notes.insert(plan.resolved.notes.end(), shapes.notes.begin(), shapes.notes.end());
  // Between walls that slide or feed it, a flow stays laminar to a higher Reynolds number than in a vessel.
  const double cell_reynolds = peak_speed * spacing / viscosity;
  plan.method = method_for(setup, shapes, peak_speed * shapes.narrowest / viscosity / 3, cell_reynolds);
  if (plan.method.lattice != dearest.lattice) {
    plan.voxels = voxelise_box(setup, shapes, spacing, plan.method.lattice, context.team);
  }
  plan.period = box.period();
  double step = std::min(lattice::viscous_step(setup.fluid, spacing), 0.1 * spacing / peak_speed);
  const bool is_open =
      std::ranges::any_of(box.boundaries, [](const Box::Boundary& side) { return side.kind != Kind::wall; });
  if (is_open && (shapes.lumen || !shapes.obstacles.empty())) {
    plan.repairs_leak = check_passage(setup, plan.voxels, context.team);
  }
  const double length = std::max({box.size.x, box.size.y, box.size.z});
  if (is_open) {
    const double drop = 16 * viscosity * peak_speed * length / (shapes.widest * shapes.widest);
    step = std::min(step, lbm::sound_speed * spacing /
                              lattice::sound_for_drop(drop, plan.period > 0, plan.method.equilibrium));
  }
  step = plan.period > 0 ? std::min(step, plan.period / 1000) : step;
  plan.timing = lattice::make_timing(setup, spacing, step, peak_speed, plan.period);

  const double sound = lattice::Scales{spacing, plan.timing.step}.sound();
  // The slowest viscous mode decays at this rate, and flow through or round the box hurries it.
  const double settling_rate = (shapes.lumen ? 23 : 10) * viscosity / (shapes.widest * shapes.widest) +
                               speeds.imposed / length / (is_open ? 1.5 : 5);
  plan.start_time = box.force_period > 0 ? 2 * box.force_period : is_open ? 12 * length / sound : 0;
  plan.developed = box.force_period > 0 ? 2 * plan.start_time : 2 * plan.start_time + 3 / settling_rate;
  plan.starts_from_rest = !setup.ladder || setup.ladder->starts_from_rest;
  if (!plan.starts_from_rest) {
    // A wake that is stirred needs as long as ever to show whether it sheds.
    plan.developed =
        plan.period > 0 ? 0 : plan.start_time + (shapes.obstacles.empty() ? 1 : 3) / settling_rate;
    plan.start_time = 0;
    // Nothing flushes a closed box. Its slowest mode is four times quicker with walls all round.
    const bool wraps = std::ranges::count(box.periodic, true) > 0;
    plan.drift = {plan.developed, is_open ? 1 / settling_rate
                                          : shapes.widest * shapes.widest / viscosity / (wraps ? 10 : 40)};
  }
  plan.expected_mach = peak_speed / sound;
  plan.cells_across_narrowest = shapes.smallest_feature / spacing;
  plan.enough_spacing = shapes.smallest_feature / 12;
  if (!setup.ladder && plan.cells_across_narrowest < lattice::fewest_cells_across) {
    warnings.push_back(
        fmt::format("the grid is coarse, with {:.1f} cells across the smallest feature; use a "
                    "grid.spacing of {:.2g} {} or less",
                    plan.cells_across_narrowest, shapes.smallest_feature / 16 / setup.geometry.unit.metres,
                    setup.geometry.unit.name));
  }
  plan.resolved.spacing = spacing;
  lattice::resolve(plan.resolved, plan, plan.voxels.grid(), context);
  return plan;
}

}  // namespace bruit::box
