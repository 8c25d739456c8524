// The tables that a vessel and a box read alike, other than [geometry].
#include "case/text.hpp"
#include "lattice/case.hpp"
#include "lbm/method/default_method.hpp"

namespace bruit::lattice {
namespace {

// The defaults are those for blood of Cho and Kensey (1991).
lbm::CarreauYasuda read_thinning(const Value& value) {
  const Table table = value.table({"zero_shear", "infinite_shear", "time", "power", "exponent"});
  const lbm::CarreauYasuda law = {table.quantity_if("zero_shear", dimension::viscosity).value_or(0.056),
                                  table.quantity_if("infinite_shear", dimension::viscosity).value_or(0.00345),
                                  table.quantity_if("time", dimension::time).value_or(3.313),
                                  table.number_if("power").value_or(0.3568),
                                  table.number_if("exponent").value_or(2)};
  if (law.zero_shear < law.infinite_shear || law.power > 1) {
    table.refuse(
        "the fluid must thin with shear: keep zero_shear at least infinite_shear, and power at most 1");
  }
  return law;
}

Fluid read_fluid(const Table& root) {
  const Table table = root.table("fluid", {"density", "viscosity", "carreau_yasuda"});
  Fluid fluid;
  fluid.density = table.quantity_if("density", dimension::density).value_or(fluid.density);
  const std::optional<Value> viscosity = table.one_of({"viscosity", "carreau_yasuda"});
  if (viscosity && viscosity->name() == "carreau_yasuda") {
    fluid.thinning = read_thinning(*viscosity);
    fluid.viscosity = fluid.thinning->infinite_shear;
  } else if (viscosity) {
    fluid.viscosity = viscosity->quantity(dimension::viscosity, Range::positive);
  }
  return fluid;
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
  settings.budget = table.quantity_if("budget", dimension::memory).value_or(0);
  settings.variant = table.choice_if<lbm::Variant>("variant").value_or(settings.variant);
  return settings;
}

Case::Solver read_solver(const Table& root, int dimensions) {
  const Table table = root.table("solver", {"lattice", "collision", "turbulence", "equilibrium", "walls",
                                            "precision", "schedule", "memory", "resident"});
  const auto choose = [&]<class Choice>(std::string_view key, Choice usual) {
    return table.choice_if<Choice>(key).value_or(usual);
  };
  Case::Solver solver;
  solver.collision = table.choice_if<lbm::Collision>("collision");
  solver.turbulence = table.choice_if<lbm::Turbulence>("turbulence");
  solver.lattice = table.choice_if<lbm::Lattice>("lattice");
  solver.equilibrium = choose("equilibrium", solver.equilibrium);
  solver.memory = choose("memory", solver.memory);
  solver.walls = table.choice_if<lbm::Walls>("walls");
  solver.precision = table.choice_if<Precision>("precision");
  solver.schedule = choose("schedule", solver.schedule);
  if (const auto resident = table.find("resident")) {
    solver.resident = read_resident(*resident, dimensions);
    if (solver.schedule != lbm::Schedule::resident) {
      resident->note(
          R"(these settings count only if that schedule is used; set solver.schedule = "resident")");
    }
  }
  if (solver.lattice && (solver.lattice == lbm::Lattice::d2q9) != (dimensions == 2)) {
    table.get("lattice", "")
        .refuse(dimensions == 2 ? "a 2D box takes D2Q9; remove this"
                                : "D2Q9 is for a 2D box; use D3Q15, D3Q19 or D3Q27");
  }
  const lbm::Lattice lattice =
      solver.lattice.value_or(lbm::default_lattice(dimensions, solver.collision, solver.schedule));
  if (solver.collision == lbm::Collision::central && !lbm::has_central_moments(lattice)) {
    table.get("collision", "")
        .refuse("the central collision needs D3Q27 or D2Q9; use that lattice or another collision");
  }
  if (solver.collision == lbm::Collision::cumulant && lattice != lbm::Lattice::d3q27) {
    table.get("collision", "")
        .refuse("the cumulant collision needs D3Q27, so a 3D case; use that lattice or another collision");
  }
  if (solver.turbulence == lbm::Turbulence::qr && dimensions == 2) {
    table.get("turbulence", "").refuse(R"(the QR model is zero in any 2D flow; use "smagorinsky" or "none")");
  }
  return solver;
}

void read_probes_and_lines(const Table& root, Case& setup) {
  const int dimensions = setup.dimensions;
  const LengthUnit& unit = setup.geometry.unit;
  const auto point = [&](const Table& owner, std::string_view key) {
    return owner.get(key, dimensions == 2 ? "[0, 0]" : "[0, 0, 0]").point(unit, dimensions);
  };
  for (const Value& value : root.named_tables("probes")) {
    setup.probes.push_back({value.name(), point(value.table({"at"}), "at")});
  }
  for (const Value& value : root.named_tables("lines")) {
    const Table line = value.table({"from", "to", "points"});
    const std::string& name = line.name();
    if (!is_file_name(name)) {
      line.refuse("a line's name becomes a file's, so keep it short, with no slash and no leading dot");
    }
    setup.lines.push_back({name, point(line, "from"), point(line, "to"),
                           static_cast<int>(line.count_if("points", 100'000).value_or(101))});
    if (setup.lines.back().points < 2) {
      line.get("points", "").refuse("a line needs two points or more; for one, use [probes.NAME]");
    }
  }
}

void read_grid(const Table& grid, const Table& root, Case& setup) {
  const std::optional<Value> given = grid.one_of({"spacing", "tolerance"});
  if (given && given->name() == "spacing") {
    setup.spacing = given->quantity(dimension::length, Range::positive);
  } else if (given) {
    setup.tolerance = given->number();
    if (!(*setup.tolerance >= 0.01 && *setup.tolerance <= 0.5)) {
      given->refuse("this is a fraction from 0.01 to 0.5, such as 0.05 for 5%");
    }
    root.forbid({"time.step", "time.steps"},
                "this suits one grid only, and grid.tolerance takes several; remove one of the two");
  }
}

}  // namespace

Table root_table(const Value& document, const Words& own_keys) {
  Words keys = {"model", "geometry", "fluid",  "inlets", "outlets", "grid",
                "time",  "solver",   "output", "probes", "lines"};
  keys.insert(keys.end(), own_keys.begin(), own_keys.end());
  return document.table(keys);
}

Table grid_table(const Table& root, const Words& own_keys) {
  Words keys = {"spacing", "tolerance"};
  keys.insert(keys.end(), own_keys.begin(), own_keys.end());
  return root.table("grid", keys);
}

void read_settings(const Table& root, const Table& grid, Case& setup) {
  setup.fluid = read_fluid(root);
  read_grid(grid, root, setup);
  setup.solver = read_solver(root, setup.dimensions);
  read_probes_and_lines(root, setup);
}

}  // namespace bruit::lattice
