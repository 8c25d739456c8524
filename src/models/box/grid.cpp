#include "models/box/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "case/text.hpp"
#include "geometry/ball.hpp"
#include "geometry/centre_lines.hpp"
#include "geometry/surface_shape.hpp"
#include "geometry/tube_shape.hpp"
#include "lattice/load_shape.hpp"

namespace bruit::box {
namespace {

using ObstacleKind = Box::Obstacle::Kind;

geometry::BoxRegion::Part load_obstacle(const Box::Obstacle& obstacle, const Case& setup, Shapes& shapes) {
  if (obstacle.kind == ObstacleKind::surface) {
    const lattice::LoadedShape loaded = lattice::load_obstacle(obstacle.surface, setup.geometry.unit);
    shapes.warnings.insert(shapes.warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
    shapes.notes.insert(shapes.notes.end(), loaded.notes.begin(), loaded.notes.end());
    return loaded.shape;
  }
  if (obstacle.kind == ObstacleKind::cylinder) {
    return std::make_shared<geometry::TubeShape>(std::vector<geometry::Tube>{
        {obstacle.name, {obstacle.from, obstacle.to}, {obstacle.radius, obstacle.radius}}});
  }
  if (obstacle.kind != ObstacleKind::block) {
    return std::make_shared<geometry::Ball>(obstacle.from, obstacle.radius);
  }
  Bounds bounds;
  const Vec3 thickness = {0, 0, setup.dimensions == 2 ? norm(obstacle.to - obstacle.from) : 0};
  bounds.add(obstacle.from - thickness);
  bounds.add(obstacle.to + thickness);
  return std::make_shared<geometry::SurfaceShape>(
      geometry::VesselSurface{geometry::block_mesh(bounds.low, bounds.high), {}, 0, {}});
}

void measure_lumen(Shapes& shapes) {
  const std::vector<geometry::Opening>& openings = shapes.lumen->openings();
  if (openings.size() < 2) {
    return;
  }
  std::vector<int> order(openings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int k) { return openings[k].area; });
  const geometry::CentreLines lines = geometry::trace_centre_lines(*shapes.lumen, order);
  shapes.widest = std::ranges::max(lines.stations, {}, &geometry::Station::width).width;
  shapes.narrowest = 0;
  for (std::size_t k = 1; k < order.size(); ++k) {
    shapes.narrowest = std::max(shapes.narrowest, lines.narrowest_before(order[k]).width);
    shapes.smallest_feature = std::min(shapes.smallest_feature, lines.narrowest_before(order[k]).width);
  }
}

// An end of the lumen at a side of the box is drawn out past it, so that the side cuts the lumen.
std::shared_ptr<const geometry::Shape> through_sides(const geometry::Shape& lumen, const Box& box,
                                                     double spacing) {
  std::vector<double> lengths;
  for (const geometry::Opening& opening : lumen.openings()) {
    bool at_side = false;
    for (int axis = 0; axis < box.dimensions; ++axis) {
      at_side = at_side || opening.centre[axis] < spacing || opening.centre[axis] > box.size[axis] - spacing;
    }
    lengths.push_back(at_side ? 2 * opening.radius() + 4 * spacing : 0);
  }
  return lumen.extended(lengths);
}

bool is_whole(double cells) {
  return std::abs(cells - std::round(cells)) < 1e-4;
}

bool must_divide(const Box& box, int axis) {
  return box.periodic[axis] || (has_nodes_on(box, 2 * axis) && has_nodes_on(box, 2 * axis + 1));
}

void place_axis(const Case& setup, int axis, geometry::Grid& grid) {
  const Box& box = setup.box;
  const double cells = box.size[axis] / grid.spacing;
  const bool on_low = has_nodes_on(box, 2 * axis);
  const bool on_high = has_nodes_on(box, 2 * axis + 1);
  const double least = box.periodic[axis] ? 1 : 3;
  if (cells < least - 1e-4 || cells > geometry::largest_grid_side) {
    throw InputError(fmt::format(
        "{}: the box would be {:.3g} cells along {}, and it must be from {} to {}; change grid.spacing",
        setup.where("grid.spacing"), cells, "xyz"[axis], least, geometry::largest_grid_side));
  }
  if (!is_whole(cells) && must_divide(box, axis)) {
    const std::optional<double> fitting = dividing_spacing(box, box.size[axis] / std::round(cells));
    const LengthUnit& unit = setup.geometry.unit;
    throw InputError(fmt::format(
        "{}: grid.spacing must divide the box along {}, where its sides are periodic or hold "
        "nodes, but it makes {:.5g} cells; {}",
        setup.where("grid.spacing"), "xyz"[axis], cells,
        fitting ? fmt::format(R"(use "{:.10g} {}", or change the box)", *fitting / unit.metres, unit.name)
                : "no spacing near it divides all such lengths, so round those in geometry.box"));
  }
  const double length = is_whole(cells) ? std::round(cells) : cells;
  double gaps = std::floor(length) - 1;
  if (on_low || on_high) {
    gaps = on_low && on_high ? length : std::ceil(length) - 1;
  }
  const double margin = on_low || on_high ? length - gaps : (length - gaps) / 2;
  grid.size[axis] = static_cast<int>(gaps) + 1;
  grid.origin[axis] = on_low ? 0 : margin * grid.spacing;
  grid.periodic[axis] = box.periodic[axis];
  grid.border_fractions[2 * axis] = on_low ? 0.5F : static_cast<float>(margin);
  grid.border_fractions[2 * axis + 1] = on_high ? 0.5F : static_cast<float>(margin);
}

}  // namespace

bool has_nodes_on(const Box& box, int side) {
  return box.on_side(side) != nullptr && box.on_side(side)->rule != Box::Rule::bounce_back;
}

std::optional<double> dividing_spacing(const Box& box, double wanted) {
  std::vector<double> lengths;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (must_divide(box, axis)) {
      lengths.push_back(box.size[axis]);
    }
  }
  const double shortest = lengths.empty() ? box.size.y : std::ranges::min(lengths);
  const double fewest = std::max(1.0, std::ceil(shortest / wanted - 1e-6));
  for (int more = 0; more <= std::min<double>(3 * fewest, geometry::largest_grid_side); ++more) {
    const double spacing = shortest / (fewest + more);
    if (std::ranges::all_of(lengths, [&](double length) { return is_whole(length / spacing); })) {
      return spacing;
    }
  }
  return std::nullopt;
}

Shapes load_shapes(const Case& setup) {
  const Box& box = setup.box;
  Shapes shapes;
  shapes.narrowest = std::max({box.size.x, box.size.y, box.size.z});
  for (int axis = 0; axis < box.dimensions; ++axis) {
    shapes.narrowest = box.periodic[axis] ? shapes.narrowest : std::min(shapes.narrowest, box.size[axis]);
  }
  shapes.widest = shapes.narrowest;
  shapes.smallest_feature = shapes.narrowest;
  if (!setup.geometry.surface.empty() || !setup.geometry.tubes.empty()) {
    const lattice::LoadedShape loaded = lattice::load_shape(setup.geometry);
    shapes.lumen = loaded.shape;
    shapes.warnings = loaded.warnings;
    shapes.notes = loaded.notes;
    measure_lumen(shapes);
  }
  for (const Box::Obstacle& obstacle : box.obstacles) {
    shapes.obstacles.push_back(load_obstacle(obstacle, setup, shapes));
    // A plate may be thin, so its second smallest size counts.
    const Vec3 size = shapes.obstacles.back()->bounds().size();
    const double middle = std::clamp(size.z, std::min(size.x, size.y), std::max(size.x, size.y));
    shapes.smallest_feature =
        std::min(shapes.smallest_feature, obstacle.radius > 0 ? 2 * obstacle.radius : middle);
  }
  return shapes;
}

geometry::Voxels voxelise_box(const Case& setup, const Shapes& shapes, double spacing, lbm::Lattice lattice,
                              const parallel::Team& team) {
  const Box& box = setup.box;
  geometry::Grid grid = {.origin = {}, .spacing = spacing, .size = {1, 1, 1}};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    place_axis(setup, axis, grid);
  }
  const geometry::BoxRegion region(
      box.size, shapes.lumen ? through_sides(*shapes.lumen, box, spacing) : nullptr, shapes.obstacles);
  geometry::Voxels voxels = lbm::voxelise_slab(region, geometry::turned_lengthwise(grid), lattice, team);
  if (!team.any(voxels.count() > 0)) {
    throw InputError(
        fmt::format("{}: there is no fluid in the box, which reaches from the origin to geometry.box; "
                    "check where the lumen and the obstacles are",
                    setup.where("geometry.box")));
  }
  for (int k = 0; k < std::ssize(box.obstacles); ++k) {
    if (!team.any(std::ranges::count(voxels.cuts(), geometry::patch_of_obstacle(k), &geometry::Cut::patch) >
                  0)) {
      const std::string key = "obstacles." + toml_key(box.obstacles[k].name);
      setup.refuse(key, "the fluid never meets it; move it into the box, or use a smaller grid.spacing");
    }
  }
  return voxels;
}

}  // namespace bruit::box
