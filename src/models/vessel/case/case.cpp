#include "models/vessel/case/case.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "case/text.hpp"

namespace bruit::vessel {
namespace {

bool has_waveform(const std::vector<Case::Boundary>& boundaries) {
  return std::any_of(boundaries.begin(), boundaries.end(), [](const Case::Boundary& boundary) {
    const auto* inflow = std::get_if<Inflow>(&boundary.condition.rule);
    return inflow != nullptr && !inflow->flow.steady();
  });
}

void read_requests(const Table& root, const Table& output, Case& setup) {
  setup.wall = output.flag_if("wall").value_or(true);
  setup.paths = output.flag_if("paths").value_or(true);
  setup.section_spacing = output.quantity_if("section_spacing", dimension::length);
  if (!setup.paths) {
    output.forbid({"section_spacing"},
                  "this spaces the sections of the paths, which are off; remove it, or output.paths");
  }
  if (const auto lines = output.find("streamlines")) {
    setup.streamlines = lines->number(Range::not_negative) == 0 ? 0 : static_cast<int>(lines->count(5000));
  }
  for (const Value& value : root.named_tables("sections")) {
    const Table section = value.table({"at", "normal"});
    setup.sections.push_back(
        {value.name(), section.get("at", "[0, 0, 0]").point(setup.geometry.unit), std::nullopt});
    if (const auto normal = section.find("normal")) {
      setup.sections.back().normal = normal->point({});
      if (!std::isnormal(norm(*setup.sections.back().normal))) {
        normal->refuse("this has no direction; give one such as [0, 0, 1], or remove it");
      }
    }
  }
  for (const Value& value : root.named_tables("drops")) {
    const Table drop = value.table({"from", "to"});
    setup.drops.push_back(
        {value.name(), drop.get("from", R"("inlet")").text(), drop.get("to", R"("outlet")").text()});
  }
}

void read_regions(const Table& grid, Case& setup) {
  constexpr int most_levels = 4;
  for (const Value& value : grid.named_tables("regions")) {
    const Table region = value.table({"at", "to", "radius", "levels"});
    setup.regions.push_back({value.name(), region.get("at", "[0, 0, 0]").point(setup.geometry.unit),
                             region.point_if("to", setup.geometry.unit),
                             region.get("radius", R"("3 mm")").quantity(dimension::length, Range::positive),
                             static_cast<int>(region.count_if("levels", most_levels).value_or(1))});
  }
}

Literals windkessel_keys(const Windkessel& rule) {
  const bool instant = rule.compliance == 0 && rule.distal == 0;
  if (instant && rule.proximal == 0) {
    return {{"pressure", literal::quantity(rule.distal_pressure, dimension::pressure)}};
  }
  if (instant && rule.distal_pressure == 0) {
    return {{"resistance", literal::quantity(rule.proximal, dimension::resistance)}};
  }
  return {{"rcr", literal::table(
                      {{"proximal", literal::quantity(rule.proximal, dimension::resistance)},
                       {"compliance", literal::quantity(rule.compliance, dimension::compliance)},
                       {"distal", literal::quantity(rule.distal, dimension::resistance)},
                       {"distal_pressure", literal::quantity(rule.distal_pressure, dimension::pressure)}})}};
}

void write_boundary(ResolvedCase& out, const Case::Boundary& boundary, const LengthUnit& unit) {
  const auto& [name, rule] = boundary.condition;
  const auto* inflow = std::get_if<Inflow>(&rule);
  const std::string table = (inflow != nullptr ? "inlets." : "outlets.") + toml_key(name);
  out.add(table, {{"at", literal::point(boundary.at, unit)}});
  if (inflow != nullptr) {
    out.add(table,
            {{"profile", literal::text(profile_names[static_cast<int>(inflow->profile)])},
             {boundary.is_speed ? "speed" : "flow",
              literal::waveform(inflow->flow, boundary.is_speed ? dimension::speed : dimension::flow)}});
  } else if (const auto* share = std::get_if<Share>(&rule)) {
    out.add(table, {{"share", literal::number(share->fraction)}});
  } else {
    out.add(table, windkessel_keys(std::get<Windkessel>(rule)));
  }
}

void write_requests(ResolvedCase& out, const Case& setup) {
  constexpr ResolvedCase::OnResume may_change = ResolvedCase::OnResume::free;
  out.add("output",
          {{"paths", setup.paths ? Literal() : literal::flag(false)},
           {"section_spacing", literal::quantity(setup.section_spacing, dimension::length)},
           {"streamlines",
            setup.streamlines == Case().streamlines ? Literal() : literal::count(setup.streamlines)},
           {"wall", setup.wall ? Literal() : literal::flag(false)}},
          may_change);
  for (const Case::Section& section : setup.sections) {
    out.add("sections." + toml_key(section.name),
            {{"at", literal::point(section.at, setup.geometry.unit)},
             {"normal", literal::point(section.normal, {})}},
            may_change);
  }
  for (const Case::Drop& drop : setup.drops) {
    out.add("drops." + toml_key(drop.name),
            {{"from", literal::text(drop.from)}, {"to", literal::text(drop.to)}}, may_change);
  }
}

}  // namespace

Case read_case(const Value& document) {
  const Table root = lattice::root_table(document, {"sections", "drops", "windkessels"});
  Case setup;
  setup.geometry = lattice::read_geometry(lattice::geometry_table(root));
  const Table grid = lattice::grid_table(root, {"regions"});
  lattice::read_settings(root, grid, setup);
  read_regions(grid, setup);
  const Table output = output_table(root, {"wall", "paths", "section_spacing", "streamlines"});
  setup.output = read_output(output);
  read_requests(root, output, setup);
  read_boundaries(root, setup);
  setup.time = read_time(root, has_waveform(setup.boundaries));
  return setup;
}

ResolvedCase write_case(const Case& setup) {
  ResolvedCase out;
  lattice::write_domain(out, setup);
  for (const Case::Boundary& boundary : setup.boundaries) {
    write_boundary(out, boundary, setup.geometry.unit);
  }
  if (setup.others) {
    write_boundary(out, {{"others", setup.others->rule}, std::nullopt}, setup.geometry.unit);
  }
  lattice::write_settings(out, setup);
  for (const Case::Region& region : setup.regions) {
    out.add("grid.regions." + toml_key(region.name),
            {{"at", literal::point(region.at, setup.geometry.unit)},
             {"to", literal::point(region.to, setup.geometry.unit)},
             {"radius", literal::quantity(region.radius, dimension::length)},
             {"levels", literal::count(region.levels)}});
  }
  write_requests(out, setup);
  return out;
}

}  // namespace bruit::vessel
