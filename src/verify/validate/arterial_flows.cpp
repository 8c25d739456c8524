// Laminar flows at the Reynolds numbers of arteries, on coarse grids at a tilt, with the default method.
#include <algorithm>

#include "verify/validate/oblique.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::verify {
namespace {

using std::numbers::pi;

void validate_poiseuille(Validator& validator, const Int3& direction, int cells, int reynolds,
                         Check::Bound bound) {
  constexpr double length = 8;
  const Frame frame = {unit(direction.as<double>())};
  const SolvedVessel pipe(
      validator, "pipe",
      {frame.tube("pipe", {{}, {length, 0, 0}}, {1}), at_reynolds(reynolds), cells_across(cells)});
  const double shear = 8 * blood_viscosity * pipe_speed(reynolds) / pipe_width;
  const std::string label = fmt::format(" over Poiseuille's, Re {}, {} cells, along ({}, {}, {})", reynolds,
                                        cells, direction.x, direction.y, direction.z);
  validator.within("drop" + label, pipe.summary().drops[0].mean / (4 * length * shear), 1, 0.05, bound);
  validator.within("shear" + label, pipe.summary().wall->mean_tawss / shear, 1, 0.05, bound);
  validator.report("99th percentile of the shear" + label, pipe.summary().wall->p99_tawss / shear);
}

// The speed along the frame on a line, against the distance along it in diameters.
Series speed_along(const SolvedVessel& solved, const Frame& frame, const std::string& line) {
  const lattice::LineProfile& profile = *std::ranges::find_if(
      solved.model.lines(),
      [&](const lattice::LineProfile& found) { return found.name == line && found.is_mean; });
  Series speeds;
  for (std::size_t k = 0; k < profile.places.size(); ++k) {
    speeds.add(dot(profile.places[k], frame.along) / pipe_width,
               dot(profile.values[k].velocity, frame.along));
  }
  return speeds;
}

void validate_jet(Validator& validator, const Int3& direction, int throat_cells, Check::Bound bound) {
  constexpr int sides = 8;
  const Frame frame = {unit(direction.as<double>())};
  const auto line = [&](const std::string& name, const Vec3& from, const Vec3& to, int points) {
    return fmt::format("lines.{}={{from={}, to={}, points={}}}", name, frame.text(from), frame.text(to),
                       points);
  };
  Overrides overrides = {frame.stenosis(0.5, 3, 16), at_reynolds(500), cells_across(2 * throat_cells),
                         line("axis", {}, {1, 0, 0}, 2), "output.wall=false",
                         // The eddy behind the throat takes several seconds to grow.
                         validator.quick() ? "time.duration=1 s" : "time.duration=4 s",
                         validator.quick() ? "output.average_from=0.5 s" : "output.average_from=2 s"};
  for (int side = 0; side < sides; ++side) {
    const Vec3 out = Vec3{0, std::cos(2 * pi * side / sides), std::sin(2 * pi * side / sides)} * 0.48;
    overrides.push_back(line(fmt::format("wall_{}", side), out + Vec3{1, 0, 0}, out + Vec3{15.9, 0, 0}, 299));
  }
  const SolvedVessel stenosis(validator, "pipe", overrides);
  Series near_wall = speed_along(stenosis, frame, "wall_0");
  for (int side = 1; side < sides; ++side) {
    std::ranges::transform(near_wall.values,
                           speed_along(stenosis, frame, fmt::format("wall_{}", side)).values,
                           near_wall.values.begin(), std::plus());
  }
  double reattachment = std::nan("");
  for (std::size_t k = 0; k < near_wall.values.size(); ++k) {
    reattachment = near_wall.values[k] < 0 ? near_wall.times[k] : reattachment;
  }
  const std::string label =
      fmt::format(", {} cells, along ({}, {}, {})", throat_cells, direction.x, direction.y, direction.z);
  validator.report("reattachment in diameters (11.0)" + label, reattachment);
  validator.within("throat's speed over the inlet's mean" + label,
                   speed_along(stenosis, frame, "axis").values[0] / pipe_speed(500), 4.596, 0.03 * 4.596,
                   bound);
}

// Borders between levels, in a pipe at Re 300 with so many of the coarser cells across.
void validate_borders_at(Validator& validator, int cells) {
  const Frame frame;
  const double length = validator.quick() ? 5 : 8;
  const Overrides pipe = {frame.tube("pipe", {{}, {length, 0, 0}}, {1}), at_reynolds(300),
                          cells_across(cells)};
  const vessel::Summary uniform = SolvedVessel(validator, "pipe", pipe).summary();
  const auto compare = [&](const std::string& place, const Vec3& from, const Vec3& to, double radius,
                           Check::Bound of_drop = Check::Bound::within) {
    Overrides overrides = pipe;
    overrides.push_back(fmt::format(R"(grid.regions.finer={{at={}, to={}, radius="{} m"}})", frame.text(from),
                                    frame.text(to), radius * pipe_width));
    const vessel::Summary found = SolvedVessel(validator, "pipe", overrides).summary();
    const std::string label = fmt::format(", {}, {} cells", place, cells);
    validator.within("drop over the uniform grid's" + label, found.drops[0].mean / uniform.drops[0].mean, 1,
                     0.01, of_drop);
    validator.within("shear over the uniform grid's" + label,
                     found.wall->mean_tawss / uniform.wall->mean_tawss, 1, 0.01);
    validator.within("mass lost or put back" + label,
                     std::abs(found.mass_imbalance.value()) + std::abs(found.wall_leak.value()), 0, 0.001);
  };
  compare("across", {length / 2, 0, 0}, {length / 2, 0, 0}, 0.8);
  if (!validator.quick()) {
    compare("along the core", {2, 0, 0}, {6, 0, 0}, 0.05);
    // The coarse grid misses this limit, as docs/validation.md says.
    compare("along the wall", {2, 0.5, 0}, {6, 0.5, 0}, 0.15,
            cells > 12 ? Check::Bound::within : Check::Bound::none);
  }
}

// `draw` gives a vessel that goes on for some diameters behind its bend or fork, with a section named after
// each outlet one diameter behind, if it goes on for longer.
template <class Draw>
void validate_cut(Validator& validator, const std::string& label, Draw draw) {
  const auto solve = [&](double behind) {
    Overrides overrides = draw(behind);
    overrides.insert(overrides.end(), {at_reynolds(400), cells_across(24),
                                       "inlets.pipe_start.at=" + Frame().text({-3, 0, 0})});
    return SolvedVessel(validator, "pipe", overrides).summary();
  };
  const vessel::Summary cut = solve(1);
  const vessel::Summary whole = solve(5);
  for (const vessel::Summary::Section& section : whole.sections) {
    const std::string outlet = section.name.substr(std::string_view("before_").size());
    validator.relative(fmt::format("drop to {} of a {}, against the uncut one, Pa", outlet, label),
                       std::ranges::find(cut.drops, outlet, &vessel::Summary::Drop::name)->mean,
                       whole.openings[0].pressure.mean - section.pressure.mean, 0.02);
  }
}

}  // namespace

void validate_fast_pipes(Validator& validator) {
  for (const Int3& direction : {Int3{1, 2, 3}, Int3{1, 1, 4}, Int3{7, 5, 2}}) {
    validate_poiseuille(validator, direction, 12, 450, Check::Bound::within);
    if (!validator.quick()) {
      validate_poiseuille(validator, direction, 32, 1400, Check::Bound::within);
      validate_poiseuille(validator, direction, 20, 1400, Check::Bound::none);
    }
  }
}

// Varghese, Frankel and Fischer, J. Fluid Mech. 582 (2007): 75% of the area at Re 500.
void validate_varghese(Validator& validator) {
  validate_jet(validator, {0, 0, 1}, 16, Check::Bound::within);
  if (!validator.quick()) {
    validate_jet(validator, {0, 0, 1}, 12, Check::Bound::none);
    validate_jet(validator, {1, 2, 3}, 16, Check::Bound::none);
  }
}

// 70% of the area at Re 100, with 6 cells across the throat.
void validate_short_step(Validator& validator) {
  const double throat = std::sqrt(0.3);
  Overrides overrides = {Frame().stenosis(throat, 3, 6), at_reynolds(100), cells_across(6 / throat)};
  const SolvedVessel usual(validator, "pipe", overrides);
  overrides.push_back(fmt::format("time.step={} s", usual.model.plan().scales.step / 3));
  const SolvedVessel third(validator, "pipe", overrides);
  validator.relative("drop at a third of the time step, Pa", third.summary().drops[0].mean,
                     usual.summary().drops[0].mean, 0.03);
  Series flows;
  for (const SolvedVessel* solved : {&usual, &third}) {
    for (const vessel::Section& section : solved->model.findings()->sections) {
      flows.add(static_cast<double>(flows.times.size()), section.flow.values.back() / pipe_flow(100));
    }
  }
  const Statistics all = flows.over({0, flows.times.back()});
  validator.within("largest difference between two sections' flows", all.max - all.min, 0, 0.005);
}

void validate_borders(Validator& validator) {
  validate_borders_at(validator, 12);
  if (!validator.quick()) {
    validate_borders_at(validator, 20);
  }
}

void validate_short_outlets(Validator& validator) {
  const Frame frame;
  const auto add_section = [&](Overrides& overrides, double behind, const std::string& outlet,
                               const Vec3& place) {
    if (behind > 1) {
      overrides.push_back(fmt::format("sections.before_{}.at={}", outlet, frame.text(place)));
    }
  };
  validate_cut(validator, "bend", [&](double behind) {
    constexpr double radius = 1.5;
    std::vector<Vec3> places = {{-3, 0, 0}};
    for (int k = 0; k <= 16; ++k) {
      places.push_back(Vec3{std::sin(k * pi / 32), 1 - std::cos(k * pi / 32), 0} * radius);
    }
    places.push_back({radius, radius + behind, 0});
    Overrides overrides = {frame.tube("pipe", places, {1})};
    add_section(overrides, behind, "pipe_end", {radius, radius + 1, 0});
    return overrides;
  });
  validate_cut(validator, "fork", [&](double behind) {
    constexpr double angle = 35 * pi / 180;
    constexpr double width = 0.8;
    Overrides overrides = {frame.tube("pipe", {{-3, 0, 0}, {}}, {1}),
                           "outlets={left={share=0.6}, right={share=0.4}}"};
    for (const auto& [name, side] : {std::pair("left", 1), {"right", -1}}) {
      // The branches part at the first term.
      const auto place = [&, sign = side](double diameters) {
        return Vec3{std::cos(angle), sign * std::sin(angle), 0} *
               (width * (0.5 / std::tan(angle) + diameters));
      };
      overrides.push_back(frame.tube(name, {{}, place(behind)}, {width}));
      add_section(overrides, behind, name, place(1));
    }
    return overrides;
  });
}

}  // namespace bruit::verify
