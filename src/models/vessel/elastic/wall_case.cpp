#include "models/vessel/elastic/wall_case.hpp"

#include "case/text.hpp"

namespace bruit::vessel {
namespace {

using Geometry = lattice::Case::Geometry;

constexpr Dimension modulus_dimension{"modulus", "Pa", "700", {"kPa", "MPa"}};
constexpr Dimension support_dimension{"stiffness for each unit of area", "Pa/m", "100", {"kPa/m", "Pa/m"}};
constexpr Dimension damping_dimension{"damping for each unit of area", "Pa*s/m", "3000", {"Pa*s/m"}};

Words with_material_keys(Words keys) {
  keys.insert(keys.end(), {"modulus", "thickness", "thickness_ratio", "poisson", "wave_speed", "rigid",
                           "support", "damping"});
  return keys;
}

WallProperty read_property(const Value& value, const Dimension& dimension, const Geometry& geometry) {
  if (!value.is(Entry::Kind::table)) {
    return {.value = value.quantity(dimension, Range::positive), .key = value.key()};
  }
  const Table table = value.table({"array", "unit", "file"});
  const Value unit = table.get("unit", toml_string(dimension.spoken[0]));
  const bool is_own = !table.find("file") && geometry.surface.size() == 1;
  return {unit.unit(dimension), table.get("array", toml_string(value.name())).text(),
          is_own ? geometry.surface[0] : table.get("file", R"("wall.vtp")").path(), unit.text(), value.key()};
}

// What the table leaves out is as in `material`.
WallMaterial read_material(const Table& table, const Geometry& geometry, WallMaterial material) {
  const std::optional<Value> stiffness = table.one_of({"modulus", "wave_speed"});
  if (stiffness && stiffness->name() == "wave_speed") {
    if (!stiffness->overridden()) {
      table.forbid(
          {"thickness", "thickness_ratio", "poisson"},
          "a wave speed stands for the modulus, the thickness and Poisson's ratio; remove this key, or "
          "give a modulus in place of the wave speed");
    }
    material.wave_speed = read_property(*stiffness, dimension::speed, geometry);
    material.modulus = material.thickness = {};
    material.thickness_ratio = {};
  } else {
    const std::optional<Value> thickness = table.one_of({"thickness", "thickness_ratio"});
    material.wave_speed = stiffness || thickness ? std::nullopt : material.wave_speed;
    material.modulus = stiffness ? read_property(*stiffness, modulus_dimension, geometry) : material.modulus;
    if (thickness) {
      material.thickness_ratio =
          thickness->name() == "thickness" ? std::nullopt : table.number_if("thickness_ratio", 1e-3, 0.5);
      material.thickness = material.thickness_ratio
                               ? std::nullopt
                               : std::optional(read_property(*thickness, dimension::length, geometry));
    }
    if (material.wave_speed) {
      table.forbid({"poisson"},
                   "a wave speed stands for Poisson's ratio too; remove this key, or give a modulus");
    }
    material.poisson = table.number_if("poisson", 0, 0.5).value_or(material.poisson);
  }
  material.is_rigid = table.flag_if("rigid").value_or(false);
  material.support =
      table.quantity_if("support", support_dimension, Range::not_negative).value_or(material.support);
  material.damping =
      table.quantity_if("damping", damping_dimension, Range::not_negative).value_or(material.damping);
  return material;
}

void require_stiffness(const Table& table, const WallMaterial& material) {
  if (!material.is_rigid && !material.wave_speed &&
      !(material.modulus && (material.thickness || material.thickness_ratio))) {
    table.refuse(
        R"(the wall's stiffness is missing; give wave_speed = "6 m/s", or both modulus = "700 kPa" and )"
        R"(thickness = "0.3 mm")");
  }
}

WallCase::Part read_wall_part(const Value& value, const Geometry& geometry, const WallMaterial& whole) {
  const Table table = value.table(with_material_keys({"faces", "at", "to", "radius"}));
  WallCase::Part part = {value.name(), read_material(table, geometry, whole)};
  require_stiffness(table, part.material);
  if (const std::optional<Value> faces = table.find("faces")) {
    table.forbid({"at", "to", "radius"}, "this part is made of faces; remove the key, or the faces");
    for (const Value& face : faces->one_or_list()) {
      part.faces.push_back(face.text());
    }
  }
  if (part.faces.empty()) {
    part.at = table.get("at", "[0, 0, 0]").point(geometry.unit);
    part.to = table.point_if("to", geometry.unit);
    part.radius = table.get("radius", R"("5 mm")").quantity(dimension::length, Range::positive);
  }
  return part;
}

Literal property_literal(const std::optional<WallProperty>& property, const Dimension& dimension) {
  if (!property) {
    return {};
  }
  return property->array.empty() ? literal::quantity(property->value, dimension)
                                 : literal::table({{"array", literal::text(property->array)},
                                                   {"unit", literal::text(property->unit)},
                                                   {"file", literal::path(property->file)}});
}

// A part's are whole, so that it inherits nothing.
Literals material_literals(const WallMaterial& material) {
  if (material.is_rigid) {
    return {{"rigid", literal::flag(true)}};
  }
  return {{"wave_speed", property_literal(material.wave_speed, dimension::speed)},
          {"modulus", property_literal(material.modulus, modulus_dimension)},
          {"thickness", property_literal(material.thickness, dimension::length)},
          {"thickness_ratio", literal::number(material.thickness_ratio)},
          {"poisson", material.modulus ? literal::number(material.poisson) : Literal()},
          {"support", literal::quantity(material.support, support_dimension)},
          {"damping", literal::quantity(material.damping, damping_dimension)}};
}

}  // namespace

std::optional<WallCase> read_wall(const Table& root, const Geometry& geometry) {
  if (!root.find("wall")) {
    return std::nullopt;
  }
  const Table table = root.table("wall", with_material_keys({"parts", "imaged_at"}));
  WallCase wall = {read_material(table, geometry, {})};
  for (const Value& part : table.named_tables("parts")) {
    wall.parts.push_back(read_wall_part(part, geometry, wall.material));
  }
  wall.imaged_at = table.quantity_if("imaged_at", dimension::pressure, Range::any);
  if (wall.material.is_rigid) {
    return std::nullopt;
  }
  wall.material.is_rigid = !wall.parts.empty() && !wall.material.wave_speed && !wall.material.modulus;
  require_stiffness(table, wall.material);
  return wall;
}

void write_wall(ResolvedCase& out, const WallCase& wall, const LengthUnit& unit) {
  out.add("wall", wall.material.is_rigid ? Literals() : material_literals(wall.material));
  out.add("wall", {{"imaged_at", literal::quantity(wall.imaged_at, dimension::pressure)}},
          ResolvedCase::OnResume::free);
  for (const WallCase::Part& part : wall.parts) {
    const std::string table = "wall.parts." + toml_key(part.name);
    out.add(table, {{"faces",
                     literal::list(part.faces, [](const std::string& name) { return literal::text(name); })},
                    {"at", literal::point(part.at, unit)},
                    {"to", literal::point(part.to, unit)},
                    {"radius", literal::quantity(part.radius, dimension::length)}});
    out.add(table, material_literals(part.material));
  }
}

}  // namespace bruit::vessel
