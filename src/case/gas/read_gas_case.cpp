#include "case/gas/read_gas_case.hpp"

#include <numbers>

#include "case/gas/noted_table.hpp"
#include "case/read_output.hpp"

namespace bruit {
namespace {

void read_freestream(const Table& root, bool is_viscous, GasCase& setup) {
  if (!root.find("freestream")) {
    root.refuse("[freestream] is missing; add it with, for example, mach = 0.8");
  }
  const NotedTable table(root, "freestream", {"mach", "alpha", "reynolds", "pressure", "temperature"},
                         setup.keys);
  GasCase::Freestream& stream = setup.freestream;
  table.get("mach", "0.8");
  stream.mach = table.number_between("mach", 0, 0, 20);
  stream.alpha = table.quantity_or("alpha", dimension::angle, 0, Range::any);
  stream.pressure = table.quantity_or("pressure", dimension::gas_pressure, 101325);
  stream.temperature = table.quantity_or("temperature", dimension::temperature, 288.15);
  if (is_viscous) {
    table.get("reynolds", "140");
    stream.reynolds = table.number_or("reynolds", 0);
    if (stream.mach == 0) {
      table.get("mach", "")
          .refuse("the Reynolds number is that of the free stream's speed, so this must be above zero");
    }
  } else {
    table.forbid(
        {"reynolds"},
        R"(the Euler equations have no viscosity; remove this, or use model = "compressible-viscous")");
  }
}

// The defaults are those of dry air.
void read_fluid(const Table& root, GasCase& setup) {
  const NotedTable table(root, "fluid", {"gamma", "gas_constant", "prandtl", "sutherland"}, setup.keys);
  setup.fluid.gamma = table.number_between("gamma", 1.4, 1.01, 3);
  setup.fluid.gas_constant = table.quantity_or("gas_constant", dimension::gas_constant, 287.058);
  if (setup.is_viscous()) {
    setup.fluid.prandtl = table.number_or("prandtl", 0.72);
    setup.fluid.sutherland =
        table.quantity_or("sutherland", dimension::temperature, 110.4, Range::not_negative);
  } else {
    table.forbid({"prandtl", "sutherland"}, R"(this is only for model = "compressible-viscous"; remove it)");
  }
}

void read_reference(const Table& root, GasCase& setup) {
  const NotedTable table(root, "reference", {"length", "area", "point"}, setup.keys);
  const GasCase::Geometry& geometry = setup.geometry;
  const double length = table.quantity_or("length", dimension::length, geometry.length);
  const bool is_cone = geometry.kind == GasCase::Geometry::Kind::cone;
  const double radius = is_cone ? geometry.length * std::tan(geometry.parameter) : length / 2;
  const double chord = geometry.kind == GasCase::Geometry::Kind::mesh       ? length
                       : geometry.kind == GasCase::Geometry::Kind::cylinder ? 0
                                                                            : geometry.length;
  setup.reference = {length,
                     table.quantity_or("area", dimension::area,
                                       geometry.axisymmetric ? std::numbers::pi * radius * radius : length),
                     table.point_or("point", geometry.unit, {chord / 4, 0, 0})};
}

void read_time(const Table& root, GasCase& setup) {
  const NotedTable table(root, "time", {"duration", "steps", "step", "wall_limit"}, setup.keys);
  Case::Time& time = setup.time;
  if (const auto length = table.one_of({"duration", "steps"}); length && length->name() == "steps") {
    time.steps = table.count_if("steps", 1'000'000'000'000);
  } else {
    time.duration = table.quantity_if("duration", dimension::time);
  }
  time.step = table.quantity_if("step", dimension::time);
  time.wall_limit = table.quantity_if("wall_limit", dimension::time);
  if (time.step && !time.steps && *time.step > time.duration.value_or(0)) {
    table.get("step", "")
        .refuse("a run in time needs its length; give steps, or a duration longer than the step");
  }
}

void read_solver(const Table& root, GasCase& setup) {
  const NotedTable table(root, "solver",
                         {"precision", "stepping", "multigrid", "courant", "second_smoothing",
                          "fourth_smoothing", "tolerance", "limit", "vortex_correction"},
                         setup.keys);
  GasCase::Solver& solver = setup.solver;
  const bool is_in_time = setup.time.duration || setup.time.step;
  solver.precision = table.choice_or("precision", lbm::Precision::f64);
  solver.stepping = table.choice_or("stepping", !is_in_time          ? Stepping::steady
                                                : setup.is_viscous() ? Stepping::dual
                                                                     : Stepping::explicit_steps);
  if (setup.is_steady() ? is_in_time : !setup.time.duration && !setup.time.steps) {
    table.get("stepping", "")
        .refuse(is_in_time ? "a steady run has no time; remove time.duration and time.step"
                           : "a run in time needs its length; add time.duration");
  }
  if (!setup.is_steady()) {
    table.forbid({"vortex_correction"}, "this is only for a steady flow; remove it");
  }
  solver.vortex_correction = table.flag_if("vortex_correction");
  solver.courant = table.number_between("courant", 0.8, 0.01, 1);
  solver.second_smoothing = table.number_between("second_smoothing", 0.5, 0, 4);
  solver.fourth_smoothing = table.number_between("fourth_smoothing", 0.016, 0, 0.04);
  if (solver.stepping == Stepping::explicit_steps) {
    return table.forbid({"multigrid", "tolerance", "limit"},
                        R"(explicit steps do not iterate; remove this, or use stepping = "dual")");
  }
  if (const auto grids = table.count_if("multigrid", 16)) {
    solver.grids = static_cast<int>(*grids);
  }
  const double steady_tolerance = solver.precision == lbm::Precision::f64 ? 1e-6 : 1e-4;
  solver.tolerance =
      table.number_between("tolerance", setup.is_steady() ? steady_tolerance : 0.01, 1e-16, 0.5);
  solver.limit = table.count_if("limit", 1'000'000'000);
}

void read_gas_output(const Table& root, GasCase& setup) {
  const NotedTable table(root, "output", {"fields", "report", "average_from", "checkpoints"}, setup.keys);
  setup.output = read_output_table(table);
  for (const auto& [key, value] : output_keys(setup.output)) {
    table.note(key, value);
  }
  if (setup.is_steady()) {
    table.forbid({"average_from"}, "a steady run has no time; remove this, or add time.duration");
    if (setup.output.interval) {
      table.get("fields", "").refuse(R"(a steady run has no time; use "last", or add time.duration)");
    }
  }
}

}  // namespace

GasCase read_gas_case(const Value& document, bool is_viscous) {
  const Table root = document.table({"model", "geometry", "grid", "freestream", "fluid", "reference",
                                     "boundaries", "initial", "time", "solver", "output"});
  GasCase setup;
  setup.keys["model"] = toml_string(is_viscous ? "compressible-viscous" : "compressible-euler");
  read_freestream(root, is_viscous, setup);
  read_fluid(root, setup);
  read_gas_geometry(root, setup);
  read_reference(root, setup);
  read_gas_conditions(root, setup);
  read_time(root, setup);
  read_solver(root, setup);
  read_gas_output(root, setup);
  return setup;
}

}  // namespace bruit
