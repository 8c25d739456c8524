#include "case/gas/noted_table.hpp"
#include "case/gas/read_gas_case.hpp"
#include "geometry/blocks/outline.hpp"

namespace bruit {
namespace {

using Geometry = GasCase::Geometry;
using Kind = Geometry::Kind;

// In the order of Kind.
const Words shapes = {"airfoil", "mesh", "diamond", "cone", "nozzle", "bump", "cylinder", "plate", "box"};

void read_shape(const Value& shape, const NotedTable& table, GasCase& setup) {
  Geometry& geometry = setup.geometry;
  const auto inner = [&](const Words& keys) {
    return NotedTable(shape.table(keys), shape.key(), setup.keys);
  };
  switch (geometry.kind) {
    case Kind::airfoil:
      if (geometry::is_naca_name(shape.text())) {
        geometry.naca = shape.text();
        return table.note("airfoil", toml_string(geometry.naca));
      }
      if (lower_case(shape.text()).starts_with("naca") && shape.text().find('.') == std::string::npos) {
        shape.refuse(
            R"(only four-digit sections such as "naca2412" are built in; give any other as a .dat file)");
      }
      [[fallthrough]];
    case Kind::mesh:
      geometry.file = shape.path();
      return table.note(shape.name(), toml_text::path(geometry.file));
    case Kind::diamond:
    case Kind::cone:
      inner({"half_angle"}).get("half_angle", R"("5 deg")");
      geometry.parameter = inner({"half_angle"}).quantity_or("half_angle", dimension::angle, 0);
      return;
    case Kind::nozzle:
      geometry.parameter = inner({"height"}).number_or("height", 0.2);
      return;
    case Kind::bump:
      geometry.parameter = inner({"thickness"}).number_or("thickness", 0.1);
      return;
    case Kind::box:
      geometry.box = table.point_or("box", geometry.unit, {});
      if (geometry.box.x <= 0 || geometry.box.y <= 0) {
        shape.refuse("give a length and a height above zero, as in [3, 1]");
      }
      return;
    default:
      if (!shape.is(Entry::Kind::table) || !shape.named_tables().empty()) {
        shape.refuse(fmt::format("write {} = {{}}, and give its size as geometry.length", shape.name()));
      }
      return table.note(shape.name(), "{}");
  }
}

std::array<int, 2> usual_cells(Kind kind, bool is_viscous) {
  switch (kind) {
    case Kind::airfoil:
      return {256, is_viscous ? 128 : 256};
    case Kind::diamond:
      return {256, 128};
    case Kind::cylinder:
      return {192, 128};
    case Kind::nozzle:
    case Kind::bump:
      return {192, 64};
    default:
      return {128, 64};
  }
}

void read_grid(const Table& root, GasCase& setup) {
  const NotedTable table(root, "grid", {"cells", "blocks", "far_field", "wall_spacing"}, setup.keys);
  Geometry& geometry = setup.geometry;
  geometry.blocks = table.pair_or("blocks", {1, 1});
  if (geometry.kind == Kind::mesh) {
    return table.forbid({"cells", "far_field", "wall_spacing"},
                        "a mesh file brings its own grid; remove this");
  }
  geometry.cells = table.pair_or("cells", usual_cells(geometry.kind, setup.is_viscous()));
  if (geometry.kind != Kind::airfoil && geometry.kind != Kind::cylinder && geometry.kind != Kind::plate) {
    return table.forbid({"far_field", "wall_spacing"},
                        "this is only for an airfoil, a cylinder or a plate; remove it");
  }
  geometry.far_field = table.number_or("far_field", geometry.kind == Kind::plate     ? 1
                                                    : geometry.kind == Kind::airfoil ? 150
                                                                                     : 100);
  geometry.wall_spacing = table.quantity_if("wall_spacing", dimension::length);
}

}  // namespace

void read_gas_geometry(const Table& root, GasCase& setup) {
  Words keys = shapes;
  keys.insert(keys.end(), {"unit", "length", "axisymmetric"});
  const NotedTable table(root, "geometry", keys, setup.keys);
  Geometry& geometry = setup.geometry;
  if (const auto unit = table.find("unit")) {
    geometry.unit = {std::string(trimmed(unit->text())), unit->unit(dimension::length)};
  }
  table.note("unit", toml_string(geometry.unit.name));

  const std::optional<Value> shape = table.one_of(shapes);
  if (!shape) {
    root.refuse(
        fmt::format(R"([geometry] has no shape; add, for example, airfoil = "naca0012" (or one of {}))",
                    fmt::join(shapes, ", ")));
  }
  geometry.kind = static_cast<Kind>(std::ranges::find(shapes, shape->name()) - shapes.begin());
  read_shape(*shape, table, setup);
  if (geometry.kind == Kind::mesh || geometry.kind == Kind::box) {
    table.forbid({"length"},
                 "this shape has its own size; for that of the coefficients, use reference.length");
    geometry.length = geometry.unit.metres;
  } else {
    geometry.length = table.quantity_or("length", dimension::length, geometry.unit.metres);
  }
  geometry.axisymmetric = table.flag_if("axisymmetric").value_or(geometry.kind == Kind::cone);
  table.note("axisymmetric", fmt::to_string(geometry.axisymmetric));
  read_grid(root, setup);
}

}  // namespace bruit
