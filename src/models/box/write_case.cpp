#include "case/text.hpp"
#include "models/box/case.hpp"

namespace bruit::box {
namespace {

void write_boundary(ResolvedCase& out, const Box::Boundary& boundary, int dimensions) {
  const bool is_wall = boundary.kind == Box::Boundary::Kind::wall;
  const char* group = is_wall                                       ? "walls."
                      : boundary.kind == Box::Boundary::Kind::inlet ? "inlets."
                                                                    : "outlets.";
  out.add(
      group + toml_key(boundary.name),
      {{"side", literal::list(boundary.sides, [](int side) { return literal::text(side_names[side]); })},
       {"rule", literal::text(Box::rule_names[static_cast<int>(boundary.rule)])},
       {"velocity", is_wall ? literal::vector(boundary.velocity, dimension::speed, dimensions) : Literal()},
       {"pressure", literal::quantity(boundary.pressure, dimension::pressure)},
       {"speed", literal::quantity(boundary.speed, dimension::speed)},
       {"flow", literal::waveform(boundary.flow, dimension::flow)},
       {"profile", is_wall || boundary.pressure ? Literal()
                                                : literal::text(boundary.parabolic ? "parabolic" : "plug")}});
}

Literal shape_of(const Box::Obstacle& obstacle, const LengthUnit& unit, int dimensions) {
  const Literal from = literal::point(obstacle.from, unit, dimensions);
  const Literal to = literal::point(obstacle.to, unit, dimensions);
  const Literal radius = literal::quantity(obstacle.radius, dimension::length);
  switch (obstacle.kind) {
    case Box::Obstacle::Kind::surface:
      return literal::path(obstacle.surface);
    case Box::Obstacle::Kind::block:
      return literal::table({{"from", from}, {"to", to}});
    case Box::Obstacle::Kind::cylinder:
      return literal::table({{"from", from}, {"to", to}, {"radius", radius}});
    default:
      return literal::table({{"centre", from}, {"radius", radius}});
  }
}

}  // namespace

ResolvedCase write_case(const Case& setup) {
  const Box& box = setup.box;
  const LengthUnit& unit = setup.geometry.unit;
  std::vector<std::string> periodic;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) {
      periodic.emplace_back(1, "xyz"[axis]);
    }
  }
  ResolvedCase out;
  out.add("geometry", {{"box", literal::point(box.size, unit, box.dimensions)},
                       {"periodic", literal::list(periodic, literal::text)}});
  lattice::write_domain(out, setup);
  for (const Box::Boundary& boundary : box.boundaries) {
    write_boundary(out, boundary, box.dimensions);
  }
  for (const Box::Obstacle& obstacle : box.obstacles) {
    out.add("obstacles." + toml_key(obstacle.name),
            {{Box::Obstacle::kind_names[static_cast<int>(obstacle.kind)],
              shape_of(obstacle, unit, box.dimensions)}});
  }
  if (norm(box.acceleration) > 0 || box.force_period > 0) {
    out.add("force",
            {{"acceleration", literal::vector(box.acceleration, dimension::acceleration, box.dimensions)},
             {"period",
              box.force_period > 0 ? literal::quantity(box.force_period, dimension::time) : Literal()}});
  }
  out.add("reference", {{"speed", literal::quantity(box.reference.speed, dimension::speed)},
                        {"length", literal::quantity(box.reference.length, dimension::length)},
                        {"area", literal::quantity(box.reference.area, dimension::area)},
                        {"point", literal::point(box.reference.point, unit, box.dimensions)}});
  lattice::write_settings(out, setup);
  return out;
}

}  // namespace bruit::box
