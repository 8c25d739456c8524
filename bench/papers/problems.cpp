#include "papers/problems.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/box_region.hpp"
#include "geometry/tube_shape.hpp"
#include "lbm/method/stencil.hpp"
#include "verify/examples.hpp"

namespace bruit::papers {
namespace {

using L = lbm::Stencil<15>;

constexpr double speed = 0.02;  // of inlets and the lid

// What a population gains as it bounces off a wall with this velocity (Ladd 1994).
double push(int link, const Vec3& velocity) {
  return -6 * L::w(link) * dot(L::c(link).as<double>(), velocity);
}

Problem cavity(const Int3& size) {
  const geometry::Grid grid = {{}, 1, size};
  Problem problem = {"cavity", {geometry::BoxRegion({}), grid, lbm::links_of(lbm::Lattice::d3q15)}, {}};
  for (const geometry::Cut& cut : problem.voxels.cuts()) {
    if (problem.voxels.place(cut.node).z + L::c(cut.link).z == size.z) {
      problem.moving.push_back({cut.node, cut.link, static_cast<float>(push(cut.link, {speed, 0, 0}))});
    }
  }
  return problem;
}

// The tubes lie in the middle of the grid. The first opening is the inlet, and the others take out as much.
Problem vessel(const std::string& name, const Int3& size, const std::vector<geometry::Tube>& tubes,
               double spacing) {
  const geometry::TubeShape shape(tubes);
  const Vec3 middle = (shape.bounds().low + shape.bounds().high) / 2;
  const geometry::Grid grid = {middle - (size - Int3{1, 1, 1}).as<double>() * (spacing / 2), spacing, size};
  Problem problem = {name, {shape, grid, lbm::links_of(lbm::Lattice::d3q15)}, {}};

  const auto inward_push = [&](const geometry::Cut& cut, int opening) {
    return push(cut.link, shape.openings()[opening].normal * -speed);
  };
  const auto for_each_open_cut = [&](auto visit) {
    for (int opening = 0; opening < std::ssize(shape.openings()); ++opening) {
      for (const geometry::Cut& cut : problem.voxels.cuts()) {
        if (cut.patch == geometry::patch_of_opening(opening)) {
          visit(cut, opening);
        }
      }
    }
  };
  double inflow = 0;
  double outflow = 0;
  for_each_open_cut([&](const geometry::Cut& cut, int opening) {
    (opening == 0 ? inflow : outflow) += inward_push(cut, opening);
  });
  for_each_open_cut([&](const geometry::Cut& cut, int opening) {
    const double scale = opening == 0 ? 1 : -inflow / outflow;
    problem.moving.push_back({cut.node, cut.link, static_cast<float>(scale * inward_push(cut, opening))});
  });
  return problem;
}

geometry::Tube pipe(const Int3& size) {
  const double radius = size.x / 2.0 - 1;
  return {"pipe", {{0, 0, 0}, {0, 0, size.z - 2.0}}, {radius, radius}, false};
}

geometry::Tube elbow(const Int3& size) {
  constexpr int pieces = 16;
  const double radius = size.z / 2.0 - 1;
  const double bend = 2 * radius;
  const double leg = size.x - 2 - radius - bend;
  std::vector<Vec3> points = {{-leg, -bend, 0}};
  for (int k = 0; k <= pieces; ++k) {
    const double angle = std::numbers::pi / 2 * k / pieces;
    points.push_back({bend * std::sin(angle), -bend * std::cos(angle), 0});
  }
  points.push_back({bend, leg, 0});
  return {"elbow", points, std::vector(points.size(), radius), false};
}

}  // namespace

Problem make_problem(Flow flow, const Int3& size, int coarsening) {
  const Int3 nodes = size / coarsening;
  if (flow == Flow::poiseuille) {
    return vessel("Poiseuille", nodes, {pipe(nodes)}, 1);
  }
  if (flow == Flow::cavity) {
    return cavity(nodes);
  }
  if (flow == Flow::elbow) {
    return vessel("elbow", nodes, {elbow(nodes)}, 1);
  }
  const auto setup = std::get<box::Case>(verify::example("coarctation_steady"));
  return vessel("coarctation", nodes, setup.geometry.tubes, setup.spacing.value() * coarsening);
}

}  // namespace bruit::papers
