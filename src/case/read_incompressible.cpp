#include "case/read_incompressible.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "case/read_boundaries.hpp"
#include "case/read_box.hpp"
#include "case/read_geometry.hpp"
#include "case/read_output.hpp"
#include "case/table.hpp"
#include "case/text.hpp"

namespace bruit {
namespace {

// The defaults are those for blood of Cho and Kensey (1991).
lbm::CarreauYasuda read_thinning(const Value& value) {
  const Table table = value.table({"zero_shear", "infinite_shear", "time", "power", "exponent"});
  const auto quantity = [&](std::string_view key, const Dimension& dimension, double usual) {
    const std::optional<Value> given = table.find(key);
    return given ? given->quantity(dimension, Range::positive) : usual;
  };
  const auto number = [&](std::string_view key, double usual) {
    const std::optional<Value> given = table.find(key);
    return given ? given->number(Range::positive) : usual;
  };
  const lbm::CarreauYasuda law = {quantity("zero_shear", dimension::viscosity, 0.056),
                                  quantity("infinite_shear", dimension::viscosity, 0.00345),
                                  quantity("time", dimension::time, 3.313), number("power", 0.3568),
                                  number("exponent", 2)};
  if (law.zero_shear < law.infinite_shear || law.power > 1) {
    table.refuse(
        "the fluid must thin with shear: keep zero_shear at least infinite_shear, and power at most 1");
  }
  return law;
}

blood::Fluid read_fluid(const Table& root) {
  const Table table = root.table("fluid", {"density", "viscosity", "carreau_yasuda"});
  blood::Fluid fluid;
  if (const auto density = table.find("density")) {
    fluid.density = density->quantity(dimension::density, Range::positive);
  }
  const std::optional<Value> viscosity = table.one_of({"viscosity", "carreau_yasuda"});
  if (viscosity && viscosity->name() == "carreau_yasuda") {
    fluid.thinning = read_thinning(*viscosity);
    fluid.viscosity = fluid.thinning->infinite_shear;
  } else if (viscosity) {
    fluid.viscosity = viscosity->quantity(dimension::viscosity, Range::positive);
  }
  return fluid;
}

std::optional<double> read_spacing(const Table& root) {
  const std::optional<Value> spacing = root.table("grid", {"spacing"}).find("spacing");
  return spacing ? std::optional(spacing->quantity(dimension::length, Range::positive)) : std::nullopt;
}

bool has_waveform(const std::vector<Case::Boundary>& boundaries) {
  return std::any_of(boundaries.begin(), boundaries.end(), [](const Case::Boundary& boundary) {
    const auto* inflow = std::get_if<blood::Inflow>(&boundary.condition.rule);
    return inflow != nullptr && !inflow->flow.steady();
  });
}

Case::Time read_time(const Table& root, bool pulsatile) {
  const Table table = root.table("time", {"cycles", "duration", "steps", "step", "wall_limit"});
  Case::Time time;
  if (const auto length = table.one_of({"cycles", "duration", "steps"})) {
    if (length->name() == "duration") {
      time.duration = length->quantity(dimension::time, Range::positive);
    } else if (length->name() == "steps") {
      time.steps = length->count(1'000'000'000'000);
    } else if (pulsatile) {
      time.cycles = static_cast<int>(length->count(1'000'000));
    } else {
      length->refuse(
          "every inflow is steady, so there are no cycles; remove this to run until the flow is steady, "
          "or give duration or steps");
    }
  }
  if (const auto step = table.find("step")) {
    time.step = step->quantity(dimension::time, Range::positive);
    if (time.duration && *time.step > *time.duration) {
      step->refuse("the step is longer than the duration; check the units of both");
    }
  }
  if (const auto limit = table.find("wall_limit")) {
    time.wall_limit = limit->quantity(dimension::time, Range::positive);
  }
  return time;
}

lbm::MeshSettings read_resident(const Value& value, int dimensions) {
  const Table table = value.table({"mesh", "budget", "variant"});
  lbm::MeshSettings settings;
  if (const auto mesh = table.find("mesh")) {
    std::vector<int> cores;
    for (const Value& item : mesh->list()) {
      cores.push_back(static_cast<int>(item.count(1024)));
    }
    if (cores.size() < 2 || std::ssize(cores) > dimensions) {
      mesh->refuse(dimensions == 2 ? "give the cores along x and y, such as [4, 4]"
                                   : "give the cores along x and z, such as [4, 4], or along x, y and z");
    }
    if (cores.size() == 2) {
      cores.insert(cores.begin() + (dimensions == 2 ? 2 : 1), 1);
    }
    settings.cores = {cores[0], cores[1], cores[2]};
  }
  if (const auto budget = table.find("budget")) {
    settings.budget = budget->quantity(dimension::memory, Range::positive);
  }
  if (const auto variant = table.find("variant")) {
    settings.variant = variant->choice<lbm::Variant>();
  }
  return settings;
}

Case::Solver read_solver(const Table& root, int dimensions) {
  const Table table = root.table("solver", {"lattice", "collision", "turbulence", "equilibrium", "walls",
                                            "precision", "schedule", "memory", "resident"});
  const auto choose = [&]<class Choice>(std::string_view key, Choice usual) {
    const std::optional<Value> given = table.find(key);
    return given ? given->choice<Choice>() : usual;
  };
  Case::Solver solver;
  if (const auto collision = table.find("collision")) {
    solver.collision = collision->choice<lbm::Collision>();
  }
  if (const auto turbulence = table.find("turbulence")) {
    solver.turbulence = turbulence->choice<lbm::Turbulence>();
  }
  const bool cumulant = solver.collision == lbm::Collision::cumulant;
  solver.lattice = choose("lattice", dimensions == 2 ? lbm::Lattice::d2q9
                                     : cumulant      ? lbm::Lattice::d3q27
                                                     : solver.lattice);
  solver.equilibrium = choose("equilibrium", solver.equilibrium);
  solver.memory = choose("memory", solver.memory);
  solver.walls = choose("walls", solver.walls);
  solver.precision = choose("precision", solver.precision);
  solver.schedule = choose("schedule", solver.schedule);
  if (const auto resident = table.find("resident")) {
    solver.resident = read_resident(*resident, dimensions);
    if (solver.schedule != lbm::Schedule::resident) {
      resident->warn(
          R"(these settings count only if that schedule is used; set solver.schedule = "resident")");
    }
  }
  if ((solver.lattice == lbm::Lattice::d2q9) != (dimensions == 2)) {
    table.get("lattice", "")
        .refuse(dimensions == 2 ? "a 2D box takes D2Q9; remove this"
                                : "D2Q9 is for a 2D box; use D3Q15, D3Q19 or D3Q27");
  }
  if (cumulant && solver.lattice != lbm::Lattice::d3q27) {
    table.get("collision", "")
        .refuse("the cumulant collision needs D3Q27, so a 3D case; use that lattice or another collision");
  }
  if (solver.turbulence == lbm::Turbulence::qr && dimensions == 2) {
    table.get("turbulence", "").refuse(R"(the QR model is zero in any 2D flow; use "smagorinsky" or "none")");
  }
  return solver;
}

void refuse_box_tables(const Table& root, const Table& geometry) {
  for (const auto& value : {root.find("walls"), root.find("obstacles"), root.find("force"),
                            root.find("reference"), geometry.find("periodic")}) {
    if (value) {
      value->refuse("this is only for a box; remove it, or add geometry.box");
    }
  }
}

}  // namespace

Case read_incompressible(const Value& document) {
  const Table root = document.table({"model", "geometry", "fluid", "inlets", "outlets", "grid", "time",
                                     "solver", "output", "probes", "lines", "sections", "drops", "walls",
                                     "obstacles", "force", "reference", "windkessels"});
  Case result;
  const Table geometry = geometry_table(root);
  result.geometry = read_geometry(geometry);
  if (geometry.find("box")) {
    if (const auto windkessels = root.find("windkessels")) {
      windkessels->refuse("a box's outlets have pressures, not Windkessels; remove this");
    }
    result.box = read_box(root, geometry, result.geometry.unit);
  } else {
    refuse_box_tables(root, geometry);
  }
  result.fluid = read_fluid(root);
  result.spacing = read_spacing(root);
  result.solver = read_solver(root, result.dimensions());
  result.output = read_output(root, result.geometry.unit, result.dimensions(), !result.box);
  if (!result.box) {
    read_boundaries(root, result);
  }
  result.time = read_time(root, result.box ? result.box->period() > 0 : has_waveform(result.boundaries));
  return result;
}

}  // namespace bruit
