#include "study/gas/gas_checks.hpp"

#include <fmt/format.h>

#include "case/text.hpp"
#include "core/error.hpp"
#include "gas/boundary/rules.hpp"
#include "gas/scheme/cell.hpp"
#include "geometry/blocks/sides.hpp"
#include "study/load_shape.hpp"

namespace bruit::study {
namespace {

using geometry::PatchKind;

// Calls visit(place, width) for each cell.
template <class Visit>
void for_each_width(const geometry::BlockGrid& grid, Visit visit) {
  for (const geometry::Block& block : grid.blocks) {
    const auto at = [&](int i, int j) { return gas::Vec2<double>{block.at(i, j).x, block.at(i, j).y}; };
    for (int j = 0; j + 1 < block.nj; ++j) {
      for (int i = 0; i + 1 < block.ni; ++i) {
        const gas::Cell<double> cell = cell_of(at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1), false);
        visit(block.at(i, j), cell.area / std::sqrt(std::max(dot(cell.across_i(), cell.across_i()),
                                                             dot(cell.across_j(), cell.across_j()))));
      }
    }
  }
}

void check_axis(const GasPlan& plan) {
  const GasCase& setup = plan.resolved;
  for (std::size_t block = 0; block < plan.problem.grid.blocks.size(); ++block) {
    if (std::ranges::min(plan.problem.grid.blocks[block].y) < -1e-12) {
      throw InputError(
          fmt::format("{}: geometry.axisymmetric: block {} reaches below the axis, which is y = 0; give only "
                      "the half above it",
                      setup.where("geometry.axisymmetric"), block + 1));
    }
  }
  const gas::Topology mesh(plan.problem.grid, 1);
  for (const gas::Face& face : mesh.faces()) {
    const geometry::Patch& patch = plan.problem.grid.patches[face.patch];
    if (patch.kind != PatchKind::symmetry && mesh.place(face.nodes[0]).y < 1e-12 &&
        mesh.place(face.nodes[1]).y < 1e-12) {
      throw InputError(fmt::format(R"({}: boundary {} lies on the axis; give that stretch type = "axis")",
                                   setup.where("boundaries." + patch.name), toml_string(patch.name)));
    }
  }
}

void check_single_precision(const GasPlan& plan) {
  for_each_width(plan.problem.grid, [&](const Vec3& place, double width) {
    if (width < 1e-5 * std::max(std::abs(place.x), std::abs(place.y))) {
      throw InputError(fmt::format(
          R"({}: solver.precision: the cells near {} are too thin for single precision to hold their shape; use "f64")",
          plan.resolved.where("solver.precision"),
          place_text(place * plan.scales().length, plan.resolved.geometry.unit)));
    }
  });
}

// The median height of the first cells on a patch.
double first_height(const geometry::BlockGrid& grid, const geometry::Patch& patch) {
  std::vector<double> heights;
  for (const auto& [block, side, first, last] : patch.stretches) {
    for (int node = first; node <= last; ++node) {
      heights.push_back(
          norm(side_point(grid.blocks[block], side, node, 1) - side_point(grid.blocks[block], side, node)));
    }
  }
  std::ranges::sort(heights);
  return heights[heights.size() / 2];
}

}  // namespace

double narrowest_cell(const geometry::BlockGrid& grid) {
  double narrowest = std::numeric_limits<double>::infinity();
  for_each_width(grid, [&](const Vec3&, double width) { narrowest = std::min(narrowest, width); });
  return narrowest;
}

std::vector<std::string> check_grid(const GasPlan& plan) {
  const gas::Problem& problem = plan.problem;
  if (problem.scheme.axisymmetric) {
    check_axis(plan);
  }
  if (problem.single_precision) {
    check_single_precision(plan);
  }
  std::vector<std::string> warnings;
  const double reynolds = plan.resolved.freestream.reynolds;
  for (int patch = 0; patch < std::ssize(problem.grid.patches); ++patch) {
    if (gas::is_no_slip(problem, patch) &&
        first_height(problem.grid, problem.grid.patches[patch]) * std::sqrt(reynolds) > 0.5) {
      warnings.push_back(fmt::format(
          "the cells on {} are too tall for its boundary layer; make the first {:.2g} m high or less",
          toml_string(problem.grid.patches[patch].name), 0.1 * plan.scales().length / std::sqrt(reynolds)));
    }
  }
  if (reynolds > 5e5) {
    warnings.emplace_back("a real flow at this Reynolds number would be turbulent, and this one is laminar");
  }
  return warnings;
}

std::vector<std::string> check_attitude(const GasPlan& plan, const Attitude& attitude) {
  const GasCase& setup = plan.resolved;
  const gas::Problem& problem = plan.problem;
  if (problem.scheme.axisymmetric && attitude.alpha != 0) {
    throw InputError(setup.where("freestream.alpha") +
                     ": freestream.alpha: an axisymmetric flow runs along its axis; remove the angle");
  }
  const gas::Topology mesh(problem.grid, 1);
  std::vector<double> outflows(problem.grid.patches.size());
  for (const gas::Face& face : mesh.faces()) {
    outflows[face.patch] += attitude.mach * dot(face.normal, attitude.direction());
  }
  for (std::size_t k = 0; k < outflows.size(); ++k) {
    const geometry::Patch& patch = problem.grid.patches[k];
    if (patch.kind == PatchKind::inlet && outflows[k] > -1e-9) {
      throw InputError(fmt::format(
          "{}: the free stream does not enter through inlet {}; check freestream.mach and freestream.alpha",
          setup.where("boundaries." + patch.name), toml_string(patch.name)));
    }
  }
  std::vector<std::string> warnings;
  using Kind = GasCase::Geometry::Kind;
  if ((setup.geometry.kind == Kind::diamond || setup.geometry.kind == Kind::cone) && attitude.mach < 1.5) {
    warnings.emplace_back(
        "this shape's grid is small, for Mach 1.5 and above; in slower flow its far field is too near");
  }
  if (attitude.mach > 0 && attitude.mach < (problem.single_precision ? 0.2 : 0.05)) {
    warnings.emplace_back(
        problem.single_precision
            ? R"(single precision loses the pressure's changes below Mach 0.2; use solver.precision = "f64")"
            : "below Mach 0.05 this scheme converges slowly and loses accuracy; Mach 0.1 gives nearly the "
              "same flow");
  }
  return warnings;
}

}  // namespace bruit::study
