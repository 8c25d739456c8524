#include "case/case_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case/box_text.hpp"
#include "case/read_output.hpp"
#include "case/toml_text.hpp"

namespace bruit {
namespace {

using namespace toml_text;

std::string tube_text(const geometry::Tube& tube, const LengthUnit& unit) {
  const auto radius = [](double value) { return quantity(value, dimension::length); };
  const bool uniform = std::equal(tube.radii.begin() + 1, tube.radii.end(), tube.radii.begin());
  std::string lines =
      line("points", list(tube.points, [&](const Vec3& place) { return point(place, unit); }));
  lines += line("radius", uniform ? radius(tube.radii[0]) : list(tube.radii, radius));
  lines += line("curve", toml_string(tube.smooth ? "smooth" : "straight"));
  return table("geometry.tubes." + toml_key(tube.name), lines);
}

std::string geometry_text(const Case& setup) {
  const Case::Geometry& geometry = setup.geometry;
  std::string lines = setup.box ? box_extent_text(*setup.box, geometry.unit) : "";
  if (!geometry.surface.empty()) {
    lines += line("surface",
                  geometry.surface.size() == 1 ? path(geometry.surface[0]) : list(geometry.surface, path));
  }
  std::string text =
      table("geometry", lines + line("unit", toml_string(geometry.unit.name)) + lumen_text(geometry.lumen));
  text += cuts_text(geometry);
  for (const geometry::Tube& tube : geometry.tubes) {
    text += tube_text(tube, geometry.unit);
  }
  return text;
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
    lines += boundary.is_speed ? line("speed", flow_text(inflow->flow, dimension::speed))
                               : line("flow", flow_text(inflow->flow));
    return table("inlets." + toml_key(name), lines);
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
  lines += optional_line("duration", time.duration, dimension::time);
  lines += time.steps ? line("steps", fmt::to_string(*time.steps)) : "";
  lines += optional_line("step", time.step, dimension::time);
  return table("time", lines + optional_line("wall_limit", time.wall_limit, dimension::time));
}

std::string resident_text(const lbm::MeshSettings& mesh, int dimensions) {
  std::string lines = mesh.cores.x > 0 ? line("mesh", point(mesh.cores.as<double>(), {}, dimensions)) : "";
  lines += mesh.budget > 0 ? line("budget", quantity(mesh.budget, dimension::memory)) : "";
  return table("solver.resident", lines + line("variant", toml_string(name(mesh.variant))));
}

std::string solver_text(const Case::Solver& solver, int dimensions) {
  std::string lines = line("lattice", toml_string(name(solver.lattice)));
  lines += solver.collision ? line("collision", toml_string(name(*solver.collision))) : "";
  lines += solver.turbulence ? line("turbulence", toml_string(name(*solver.turbulence))) : "";
  lines += line("equilibrium", toml_string(name(solver.equilibrium)));
  lines += line("walls", toml_string(name(solver.walls)));
  lines += line("precision", toml_string(name(solver.precision)));
  lines += line("schedule", toml_string(name(solver.schedule)));
  lines += line("memory", toml_string(name(solver.memory)));
  return table("solver", lines) + (solver.resident ? resident_text(*solver.resident, dimensions) : "");
}

std::string fluid_text(const blood::Fluid& fluid) {
  const std::string density = line("density", quantity(fluid.density, dimension::density));
  if (!fluid.thinning) {
    return table("fluid", density + line("viscosity", quantity(fluid.viscosity, dimension::viscosity)));
  }
  const lbm::CarreauYasuda& law = *fluid.thinning;
  return table("fluid", density) +
         table("fluid.carreau_yasuda",
               line("zero_shear", quantity(law.zero_shear, dimension::viscosity)) +
                   line("infinite_shear", quantity(law.infinite_shear, dimension::viscosity)) +
                   line("time", quantity(law.time, dimension::time)) + line("power", number(law.power, 1)) +
                   line("exponent", number(law.exponent, 1)));
}

std::string output_text(const Case::Output& output, const LengthUnit& unit, int dimensions) {
  std::string lines;
  for (const auto& [key, value] : output_keys(output)) {
    lines += line(key, value);
  }
  std::string text = table("output", lines);
  for (const Case::Probe& probe : output.probes) {
    text += table("probes." + toml_key(probe.name), line("at", point(probe.at, unit, dimensions)));
  }
  for (const Case::Line& item : output.lines) {
    text += table("lines." + toml_key(item.name), line("from", point(item.from, unit, dimensions)) +
                                                      line("to", point(item.to, unit, dimensions)) +
                                                      line("points", fmt::to_string(item.points)));
  }
  for (const Case::Section& section : output.sections) {
    text += table("sections." + toml_key(section.name),
                  line("at", point(section.at, unit)) +
                      (section.normal ? line("normal", point(*section.normal, {})) : ""));
  }
  for (const Case::Drop& drop : output.drops) {
    text += table("drops." + toml_key(drop.name),
                  line("from", toml_string(drop.from)) + line("to", toml_string(drop.to)));
  }
  return text;
}

}  // namespace

std::string lumen_text(const Case::Geometry::Lumen& lumen) {
  std::string lines = lumen.level ? line("level", number(*lumen.level, 1)) : "";
  lines += lumen.is_below ? line("inside", toml_string(*lumen.is_below ? "below" : "above")) : "";
  return lines +
         (lumen.labels.empty() ? "" : line("labels", fmt::format("[{}]", fmt::join(lumen.labels, ", "))));
}

std::string cuts_text(const Case::Geometry& geometry) {
  std::string text;
  for (const Case::Geometry::Cut& cut : geometry.cuts) {
    text += table("geometry.cuts." + toml_key(cut.name),
                  line("at", point(cut.at, geometry.unit)) +
                      (cut.normal ? line("normal", point(*cut.normal, {})) : ""));
  }
  return text;
}

std::string case_text(const Case& setup) {
  std::string text = line("model", toml_string("incompressible")) + geometry_text(setup);
  text += fluid_text(setup.fluid);
  text += setup.box ? box_text(*setup.box, setup.geometry.unit) : "";
  for (const Case::Boundary& boundary : setup.boundaries) {
    text += boundary_text(boundary, setup.geometry.unit);
  }
  if (setup.others) {
    text += boundary_text({{"others", setup.others->rule}, std::nullopt}, setup.geometry.unit);
  }
  if (setup.spacing) {
    text += table("grid", line("spacing", quantity(*setup.spacing, dimension::length)));
  }
  return text + time_text(setup.time) + solver_text(setup.solver, setup.dimensions()) +
         output_text(setup.output, setup.geometry.unit, setup.dimensions());
}

}  // namespace bruit
