#include "case/gas/noted_table.hpp"
#include "case/gas/read_gas_case.hpp"

namespace bruit {
namespace {

using geometry::PatchKind;

void read_type(const NotedTable& table, GasCase::Boundary& boundary) {
  const Words types = {"wall", "slip", "symmetry", "axis", "inlet", "outlet", "farfield", "periodic"};
  constexpr std::array kinds = {PatchKind::wall,     PatchKind::wall,    PatchKind::symmetry,
                                PatchKind::symmetry, PatchKind::inlet,   PatchKind::outlet,
                                PatchKind::farfield, PatchKind::periodic};
  if (const auto type = table.find("type")) {
    const int chosen = type->choice(types);
    boundary.kind = kinds[chosen];
    boundary.slips = types[chosen] == "slip";
    table.note("type", toml_string(types[chosen]));
  }
}

void read_place(const NotedTable& table, GasCase::Boundary& boundary) {
  if (const auto block = table.count_if("block", 1'000'000)) {
    boundary.block = static_cast<int>(*block) - 1;
  }
  if (const auto sides = table.find("side")) {
    for (const Value& side : sides->one_or_list()) {
      boundary.sides.push_back(side.choice<geometry::BlockSide>());
    }
    if (boundary.sides.empty()) {
      sides->refuse(R"(give a side, such as "j-", or remove the key to take all that remain)");
    }
    table.note("side", toml_text::list(boundary.sides, [](geometry::BlockSide side) {
                 return toml_string(names(side)[static_cast<int>(side)]);
               }));
  } else {
    table.forbid({"range"}, R"(a range counts along a side; add one, such as side = "j-")");
  }
  if (table.find("range")) {
    const std::array<int, 2> range = table.pair_or("range", {49, 177});
    boundary.range = {range[0] - 1, range[1] - 1};
  }
}

GasCase::Boundary read_boundary(const Value& value, GasCase& setup) {
  const NotedTable table(
      value.table({"type", "block", "side", "range", "pressure", "temperature", "velocity"}),
      "boundaries." + toml_key(value.name()), setup.keys);
  if (value.name() == "total" || !is_file_name(value.name())) {
    value.refuse(
        R"(a boundary's name becomes a file's, so keep it short, with no slash and no leading dot; and "total" is taken)");
  }
  GasCase::Boundary boundary;
  boundary.name = value.name();
  read_type(table, boundary);
  read_place(table, boundary);
  if (!setup.is_viscous()) {
    table.forbid({"temperature", "velocity"},
                 R"(an inviscid gas feels neither; remove this, or use model = "compressible-viscous")");
  }
  boundary.pressure = table.quantity_if("pressure", dimension::gas_pressure);
  boundary.temperature = table.quantity_if("temperature", dimension::temperature);
  boundary.velocity = table.velocity_if("velocity");
  return boundary;
}

GasCase::Region read_region(const Value& value, GasCase& setup) {
  const NotedTable table(value.table({"from", "to", "pressure", "temperature", "velocity"}),
                         "initial." + toml_key(value.name()), setup.keys);
  GasCase::Region region;
  for (const std::string_view corner : {"from", "to"}) {
    table.get(corner, "[0, 0]");
    region.bounds.add(table.point_or(corner, setup.geometry.unit, {}));
  }
  region.pressure = table.quantity_or("pressure", dimension::gas_pressure, setup.freestream.pressure);
  region.temperature = table.quantity_or("temperature", dimension::temperature, setup.freestream.temperature);
  region.velocity = table.velocity_if("velocity");
  return region;
}

}  // namespace

void read_gas_conditions(const Table& root, GasCase& setup) {
  for (const Value& value : root.named_tables("boundaries")) {
    setup.boundaries.push_back(read_boundary(value, setup));
  }
  for (const Value& value : root.named_tables("initial")) {
    setup.initial.push_back(read_region(value, setup));
  }
}

}  // namespace bruit
