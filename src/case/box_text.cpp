#include "case/box_text.hpp"

#include <algorithm>

#include "case/toml_text.hpp"

namespace bruit {
namespace {

using namespace toml_text;

std::string vector_text(const Vec3& vector, const Dimension& dimension, int dimensions) {
  std::vector<double> parts = {vector.x, vector.y, vector.z};
  parts.resize(dimensions);
  return list(parts, [&](double part) { return quantity(part, dimension); });
}

std::string boundary_text(const Box::Boundary& boundary, int dimensions) {
  using Kind = Box::Boundary::Kind;
  std::string lines =
      line("side", list(boundary.sides, [](int side) { return toml_string(side_names[side]); }));
  lines += line("rule", toml_string(Box::rule_names[static_cast<int>(boundary.rule)]));
  if (boundary.kind == Kind::wall) {
    return table("walls." + toml_key(boundary.name),
                 lines + line("velocity", vector_text(boundary.velocity, dimension::speed, dimensions)));
  }
  lines += optional_line("pressure", boundary.pressure, dimension::pressure);
  lines += optional_line("speed", boundary.speed, dimension::speed);
  lines += boundary.flow ? line("flow", flow_text(*boundary.flow)) : "";
  lines += boundary.pressure ? "" : line("profile", toml_string(boundary.parabolic ? "parabolic" : "plug"));
  return table((boundary.kind == Kind::inlet ? "inlets." : "outlets.") + toml_key(boundary.name), lines);
}

std::string obstacle_text(const Box::Obstacle& obstacle, const LengthUnit& unit, int dimensions) {
  using Kind = Box::Obstacle::Kind;
  const std::string from = point(obstacle.from, unit, dimensions);
  const std::string ends = fmt::format("from = {}, to = {}", from, point(obstacle.to, unit, dimensions));
  const std::string radius = quantity(obstacle.radius, dimension::length);
  const std::string shape = obstacle.kind == Kind::surface ? path(obstacle.surface)
                            : obstacle.kind == Kind::block ? fmt::format("{{ {} }}", ends)
                            : obstacle.kind == Kind::cylinder
                                ? fmt::format("{{ {}, radius = {} }}", ends, radius)
                                : fmt::format("{{ centre = {}, radius = {} }}", from, radius);
  return table("obstacles." + toml_key(obstacle.name),
               line(Box::Obstacle::kind_names[static_cast<int>(obstacle.kind)], shape));
}

}  // namespace

std::string box_extent_text(const Box& box, const LengthUnit& unit) {
  std::vector<std::string> axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) {
      axes.emplace_back(1, "xyz"[axis]);
    }
  }
  return line("box", point(box.size, unit, box.dimensions)) +
         (axes.empty() ? "" : line("periodic", list(axes, toml_string)));
}

std::string box_text(const Box& box, const LengthUnit& unit) {
  std::string text;
  for (const Box::Boundary& boundary : box.boundaries) {
    text += boundary_text(boundary, box.dimensions);
  }
  for (const Box::Obstacle& obstacle : box.obstacles) {
    text += obstacle_text(obstacle, unit, box.dimensions);
  }
  if (norm(box.acceleration) > 0 || box.force_period > 0) {
    text +=
        table("force",
              line("acceleration", vector_text(box.acceleration, dimension::acceleration, box.dimensions)) +
                  (box.force_period > 0 ? line("period", quantity(box.force_period, dimension::time)) : ""));
  }
  const Box::Reference& reference = box.reference;
  return text + table("reference", optional_line("speed", reference.speed, dimension::speed) +
                                       optional_line("length", reference.length, dimension::length) +
                                       optional_line("area", reference.area, dimension::area) +
                                       line("point", point(reference.point, unit, box.dimensions)));
}

}  // namespace bruit
