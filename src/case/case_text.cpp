#include "case/case_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case/text.hpp"
#include "case/units.hpp"

namespace bruit {
namespace {

std::string line(std::string_view key, std::string_view value) {
  return fmt::format("{} = {}\n", key, value);
}

// Nothing, if it has no keys.
std::string table(std::string_view key, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n[{}]\n{}", key, lines);
}

std::string quantity(double value, const Dimension& dimension) {
  return toml_string(quantity_text(value, dimension));
}

std::string number(double value, double unit) {
  return fmt::format("{}", number_in(value, unit) + 0.0);  // adding zero turns -0 into 0
}

std::string point(const Vec3& place, const LengthUnit& unit) {
  return fmt::format("[{}, {}, {}]", number(place.x, unit.metres), number(place.y, unit.metres),
                     number(place.z, unit.metres));
}

// `write` turns an item into TOML. A long list is wrapped.
template <class Item, class Write>
std::string list(const std::vector<Item>& items, const Write& write) {
  constexpr std::size_t width = 96;
  std::vector<std::string> rows(1);
  for (const Item& item : items) {
    const std::string text = write(item);
    if (!rows.back().empty() && rows.back().size() + text.size() > width) {
      rows.emplace_back();
    }
    rows.back() += (rows.back().empty() ? "" : ", ") + text;
  }
  return rows.size() == 1 ? "[" + rows[0] + "]" : fmt::format("[\n  {},\n]", fmt::join(rows, ",\n  "));
}

std::string tube_text(const geometry::Tube& tube, const LengthUnit& unit) {
  const auto radius = [](double value) { return quantity(value, dimension::length); };
  const bool uniform = std::equal(tube.radii.begin() + 1, tube.radii.end(), tube.radii.begin());
  std::string lines =
      line("points", list(tube.points, [&](const Vec3& place) { return point(place, unit); }));
  lines += line("radius", uniform ? radius(tube.radii[0]) : list(tube.radii, radius));
  lines += line("curve", toml_string(tube.smooth ? "smooth" : "straight"));
  return table("geometry.tubes." + toml_key(tube.name), lines);
}

std::string geometry_text(const Case::Geometry& geometry) {
  const auto path = [](const std::filesystem::path& file) {
    return toml_string(std::filesystem::absolute(file).string());
  };
  std::string lines;
  if (!geometry.surface.empty()) {
    lines += line("surface",
                  geometry.surface.size() == 1 ? path(geometry.surface[0]) : list(geometry.surface, path));
  }
  std::string text = table("geometry", lines + line("unit", toml_string(geometry.unit.name)));
  for (const geometry::Tube& tube : geometry.tubes) {
    text += tube_text(tube, geometry.unit);
  }
  return text;
}

std::string flow_text(const blood::Waveform& flow) {
  if (flow.steady()) {
    return quantity(flow.mean(), dimension::flow);
  }
  const auto column = [](const std::vector<double>& values, std::string_view name,
                         const Dimension& dimension) {
    const double unit = unit_in_si(name, dimension);
    return list(values, [&](double value) { return number(value, unit); });
  };
  const std::string_view time_unit = best_unit(flow.times(), dimension::time);
  const std::string_view unit = best_unit(flow.values(), dimension::flow);
  return fmt::format(R"({{ time_unit = "{}", unit = "{}", times = {}, values = {} }})", time_unit, unit,
                     column(flow.times(), time_unit, dimension::time),
                     column(flow.values(), unit, dimension::flow));
}

std::string windkessel_text(const blood::Windkessel& rule) {
  const bool instant = rule.compliance == 0 && rule.distal == 0;
  if (instant && rule.proximal == 0) {
    return line("pressure", quantity(rule.distal_pressure, dimension::pressure));
  }
  if (instant && rule.distal_pressure == 0) {
    return line("resistance", quantity(rule.proximal, dimension::resistance));
  }
  return fmt::format(
      "rcr = {{ proximal = {}, compliance = {}, distal = {}, distal_pressure = {} }}\n",
      quantity(rule.proximal, dimension::resistance), quantity(rule.compliance, dimension::compliance),
      quantity(rule.distal, dimension::resistance), quantity(rule.distal_pressure, dimension::pressure));
}

std::string boundary_text(const Case::Boundary& boundary, const LengthUnit& unit) {
  const auto& [name, rule] = boundary.condition;
  std::string lines = boundary.at ? line("at", point(*boundary.at, unit)) : "";
  if (const auto* inflow = std::get_if<blood::Inflow>(&rule)) {
    lines += line("profile", toml_string(profile_names[static_cast<int>(inflow->profile)]));
    return table("inlets." + toml_key(name), lines + line("flow", flow_text(inflow->flow)));
  }
  if (const auto* share = std::get_if<blood::Share>(&rule)) {
    lines += line("share", number(share->fraction, 1));
  } else {
    lines += windkessel_text(std::get<blood::Windkessel>(rule));
  }
  return table("outlets." + toml_key(name), lines);
}

std::string time_text(const Case::Time& time) {
  std::string lines;
  lines += time.cycles ? line("cycles", fmt::to_string(*time.cycles)) : "";
  lines += time.duration ? line("duration", quantity(*time.duration, dimension::time)) : "";
  lines += time.steps ? line("steps", fmt::to_string(*time.steps)) : "";
  lines += time.step ? line("step", quantity(*time.step, dimension::time)) : "";
  return table("time", lines);
}

std::string solver_text(const Case::Solver& solver) {
  std::string lines = line("lattice", toml_string(name(solver.lattice)));
  lines += solver.collision ? line("collision", toml_string(name(*solver.collision))) : "";
  lines += solver.turbulence ? line("turbulence", toml_string(name(*solver.turbulence))) : "";
  lines += line("precision", toml_string(name(solver.precision)));
  lines += line("schedule", toml_string(name(solver.schedule)));
  return table("solver", lines);
}

std::string output_text(const Case::Output& output) {
  if (output.fields && output.interval) {
    return table("output", line("fields", quantity(*output.interval, dimension::time)));
  }
  return table("output", line("fields", toml_string(output.fields ? "last" : "none")));
}

}  // namespace

std::string case_text(const Case& setup) {
  std::string text = line("model", toml_string("incompressible")) + geometry_text(setup.geometry);
  text += table("fluid", line("density", quantity(setup.fluid.density, dimension::density)) +
                             line("viscosity", quantity(setup.fluid.viscosity, dimension::viscosity)));
  for (const Case::Boundary& boundary : setup.boundaries) {
    text += boundary_text(boundary, setup.geometry.unit);
  }
  if (setup.others) {
    text += boundary_text({{"others", setup.others->rule}, std::nullopt}, setup.geometry.unit);
  }
  if (setup.spacing) {
    text += table("grid", line("spacing", quantity(*setup.spacing, dimension::length)));
  }
  return text + time_text(setup.time) + solver_text(setup.solver) + output_text(setup.output);
}

}  // namespace bruit
