#include "case/read_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "case/document.hpp"
#include "case/read_boundaries.hpp"
#include "case/table.hpp"
#include "case/text.hpp"

namespace bruit {
namespace {

geometry::Tube read_tube(const Value& value, const LengthUnit& unit) {
  const Table table = value.table({"points", "radius", "curve"});
  geometry::Tube tube;
  tube.name = table.name();

  const Value points = table.get("points", "[[0, 0, 0], [0, 0, 50]]");
  for (const Value& item : points.list()) {
    const Vec3 point = item.point(unit);
    if (!tube.points.empty() && point == tube.points.back()) {
      item.refuse(fmt::format("point {} repeats the one before it; remove it", tube.points.size() + 1));
    }
    tube.points.push_back(point);
  }
  if (tube.points.size() < 2) {
    points.refuse("a tube needs two points or more; give at least its two ends");
  }

  const Value radius = table.get("radius", R"("5 mm")");
  for (const Value& item : radius.one_or_list()) {
    tube.radii.push_back(item.quantity(dimension::length, Range::positive));
  }
  if (!radius.is(Entry::Kind::list)) {
    tube.radii.resize(tube.points.size(), tube.radii[0]);
  }
  if (tube.radii.size() != tube.points.size()) {
    radius.refuse(
        fmt::format("found {} radii for {} points; give one for each point, or one without brackets",
                    tube.radii.size(), tube.points.size()));
  }

  if (const auto curve = table.find("curve")) {
    tube.smooth = curve->choice({"smooth", "straight"}) == 0;
  }
  return tube;
}

Case::Geometry read_geometry(const Table& root) {
  const std::optional<Value> value = root.find("geometry");
  if (!value) {
    root.refuse(R"([geometry] is missing; add it with, for example, surface = "aorta.stl" and unit = "mm")");
  }
  const Table table = value->table({"surface", "tubes", "unit"});
  const Value unit = table.get("unit", R"("mm")");
  const double metres = unit.unit(dimension::length);
  Case::Geometry geometry{{std::string(trimmed(unit.text())), metres}, {}, {}};

  const std::optional<Value> shape = table.one_of({"surface", "tubes"});
  if (shape && shape->name() == "surface") {
    for (const Value& item : shape->one_or_list()) {
      std::filesystem::path path = item.path();
      if (std::find(geometry.surface.begin(), geometry.surface.end(), path) != geometry.surface.end()) {
        item.refuse(fmt::format("{} is listed twice; remove one", toml_string(item.text())));
      }
      geometry.surface.push_back(std::move(path));
    }
  } else if (shape) {
    for (const Value& tube : shape->named_tables()) {
      geometry.tubes.push_back(read_tube(tube, geometry.unit));
    }
  }
  if (geometry.surface.empty() && geometry.tubes.empty()) {
    (shape ? *shape : table)
        .refuse(R"(there is no vessel; give surface = "aorta.stl", or tables [geometry.tubes.NAME])");
  }
  return geometry;
}

blood::Fluid read_fluid(const Table& root) {
  const Table table = root.table("fluid", {"density", "viscosity"});
  blood::Fluid fluid;
  if (const auto density = table.find("density")) {
    fluid.density = density->quantity(dimension::density, Range::positive);
  }
  if (const auto viscosity = table.find("viscosity")) {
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
  const Table table = root.table("time", {"cycles", "duration", "steps", "step"});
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
  return time;
}

Case::Solver read_solver(const Table& root) {
  const Table table = root.table("solver", {"lattice", "collision", "turbulence", "precision", "schedule"});
  Case::Solver solver;
  if (const auto lattice = table.find("lattice")) {
    solver.lattice = lattice->choice<lbm::Lattice>();
  }
  if (const auto collision = table.find("collision")) {
    solver.collision = collision->choice<lbm::Collision>();
  }
  if (const auto turbulence = table.find("turbulence")) {
    solver.turbulence = turbulence->choice<lbm::Turbulence>();
  }
  if (const auto precision = table.find("precision")) {
    solver.precision = precision->choice<lbm::Precision>();
  }
  if (const auto schedule = table.find("schedule")) {
    solver.schedule = schedule->choice<lbm::Schedule>();
  }
  return solver;
}

Case::Output read_output(const Table& root) {
  Case::Output output;
  const std::optional<Value> fields = root.table("output", {"fields"}).find("fields");
  if (!fields) {
    return output;
  }
  const std::string word = fields->is(Entry::Kind::text) ? lower_case(trimmed(fields->text())) : "";
  if (word.find_first_of("0123456789") != std::string::npos) {
    output.interval = fields->quantity(dimension::time, Range::positive);
  } else if (word == "none") {
    output.fields = false;
  } else if (word != "last") {
    fields->refuse(R"(this must be "last", "none", or an interval such as "20 ms")");
  }
  return output;
}

}  // namespace

Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  constexpr int max_megabytes = 64;
  return parse_case(read_text(file, max_megabytes, file.string()), file, overrides);
}

Case parse_case(std::string_view text, const std::filesystem::path& file,
                const std::vector<std::string>& overrides) {
  const Entry document = parse_document(text, file, overrides);
  Reading reading{std::filesystem::absolute(file).parent_path(), {}, {}};
  const Table root =
      Value(document, "", reading)
          .table({"model", "geometry", "fluid", "inlets", "outlets", "grid", "time", "solver", "output"});
  if (const auto model = root.find("model")) {
    model->choice({"incompressible"});
  }

  Case result;
  result.file = file;
  result.geometry = read_geometry(root);
  result.fluid = read_fluid(root);
  result.spacing = read_spacing(root);
  result.solver = read_solver(root);
  result.output = read_output(root);
  read_boundaries(root, result);
  result.time = read_time(root, has_waveform(result.boundaries));
  result.origins = std::move(reading.origins);
  result.warnings = std::move(reading.warnings);
  return result;
}

}  // namespace bruit
