#include <algorithm>
#include <iterator>

#include "case/text.hpp"
#include "models/aero/case/case.hpp"

namespace bruit::aero {
namespace {

std::optional<Vec3> read_velocity(const Table& table) {
  return table.find("velocity") ? std::optional(table.find("velocity")->vector(dimension::speed, 2))
                                : std::nullopt;
}

std::optional<BoundaryType> read_type(const Table& table) {
  Words words;
  std::ranges::transform(boundary_types, std::back_inserter(words), &BoundaryType::name);
  return table.find("type") ? std::optional(boundary_types[table.find("type")->choice(words)]) : std::nullopt;
}

void read_place(const Table& table, Case::Boundary& boundary) {
  if (const auto block = table.count_if("block", 1'000'000)) {
    boundary.block = static_cast<int>(*block) - 1;
  }
  if (const auto sides = table.find("side")) {
    for (const Value& side : sides->one_or_list()) {
      boundary.sides.push_back(side.choice<blocks::BlockSide>());
    }
    if (boundary.sides.empty()) {
      sides->refuse(R"(give a side, such as "j-", or remove the key to take all that remain)");
    }
  } else {
    table.forbid({"range"}, R"(a range counts along a side; add one, such as side = "j-")");
  }
  if (table.find("range")) {
    const std::array<int, 2> range = read_pair(table, "range", {49, 177});
    boundary.range = {range[0] - 1, range[1] - 1};
  }
}

Case::Boundary read_boundary(const Value& value, const Case& setup) {
  const Table table = value.table({"type", "block", "side", "range", "pressure", "temperature", "velocity"});
  if (value.name() == "total" || !is_file_name(value.name())) {
    value.refuse(
        R"(a boundary's name becomes a file's, so keep it short, with no slash and no leading dot; and "total" is taken)");
  }
  Case::Boundary boundary;
  boundary.name = value.name();
  boundary.type = read_type(table);
  read_place(table, boundary);
  if (!setup.is_viscous()) {
    table.forbid({"temperature", "velocity"},
                 R"(an inviscid gas feels neither; remove this, or use model = "compressible-viscous")");
  }
  boundary.pressure = table.quantity_if("pressure", dimension::gas_pressure);
  boundary.temperature = table.quantity_if("temperature", dimension::temperature);
  boundary.velocity = read_velocity(table);
  return boundary;
}

Case::Region read_region(const Value& value, const Case& setup) {
  const Table table = value.table({"from", "to", "pressure", "temperature", "velocity"});
  Case::Region region;
  region.name = value.name();
  region.from = table.get("from", "[0, 0]").point(setup.geometry.unit, 2);
  region.to = table.get("to", "[0, 0]").point(setup.geometry.unit, 2);
  region.pressure =
      table.quantity_if("pressure", dimension::gas_pressure).value_or(setup.freestream.pressure);
  region.temperature =
      table.quantity_if("temperature", dimension::temperature).value_or(setup.freestream.temperature);
  region.velocity = read_velocity(table);
  return region;
}

}  // namespace

void read_conditions(const Table& root, Case& setup) {
  for (const Value& value : root.named_tables("boundaries")) {
    setup.boundaries.push_back(read_boundary(value, setup));
  }
  std::vector<Value> regions = root.named_tables("initial");
  std::ranges::stable_sort(regions, {}, &Value::position);
  for (const Value& value : regions) {
    setup.initial.push_back(read_region(value, setup));
  }
}

}  // namespace bruit::aero
