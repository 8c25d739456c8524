#include "steady/equations.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace bruit::steady {
namespace {

using Matrix = std::array<Vec3, 3>;

Vec3 times(const Matrix& matrix, const Vec3& vector) {
  return {dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector)};
}

void add_moment(Matrix& matrix, const Vec3& span, double weight) {
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] += span * (weight * span[axis]);
  }
}

// There is no slope in a direction that the spans leave out.
Matrix inverse_of(Matrix matrix) {
  const double ridge = 0.01 * (matrix[0].x + matrix[1].y + matrix[2].z);
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis][axis] += ridge;
  }
  const double determinant = dot(matrix[0], cross(matrix[1], matrix[2]));
  return {cross(matrix[1], matrix[2]) / determinant, cross(matrix[2], matrix[0]) / determinant,
          cross(matrix[0], matrix[1]) / determinant};
}

double nearness_of(const Vec3& area, const Vec3& span, double cell) {
  return norm(area) / std::max(dot(unit(area), span), cell / 2);
}

int opening_of(const Side& side) {
  return side.patch - geometry::patch_of_opening(0);
}

}  // namespace

struct Equations::Factors : Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> {};

// The equation of each component of v.
struct Equations::Momentum {
  struct Term {
    int block = 0;
    float weight = 0;
  };

  const std::vector<int>& firsts;
  std::vector<Term> terms;
  std::vector<double> diagonal;

  // By Gauss and Seidel's sweeps, to and fro.
  template <class Value>
  std::vector<Value> solve(const std::vector<Value>& forces) const {
    constexpr int sweeps = 16;
    const int count = static_cast<int>(forces.size());
    std::vector<Value> values(count);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (int k = 0; k < count; ++k) {
        const int block = sweep % 2 == 0 ? k : count - 1 - k;
        Value sum = forces[block];
        for (int term = firsts[block]; term < firsts[block + 1]; ++term) {
          sum += values[terms[term].block] * terms[term].weight;
        }
        values[block] = sum / diagonal[block];
      }
    }
    return values;
  }
};

struct Equations::Projection {
  std::vector<double> pressures;
  std::vector<double> rises;  // across the faces
  std::vector<double> side_flows;
};

Equations::Equations(const Blocks& blocks)
    : blocks_(blocks),
      fits_(blocks.blocks.size()),
      first_links_(blocks.blocks.size() + 1),
      links_(2 * blocks.faces.size()),
      factors_(std::make_unique<Factors>()) {
  for (const auto& [from, to, area] : blocks.faces) {
    spans_.push_back(blocks.blocks[to].centre - blocks.blocks[from].centre);
    nearness_.push_back(nearness_of(area, spans_.back(), blocks.blocks[to].cell));
    for (const int block : {from, to}) {
      add_moment(fits_[block], spans_.back(), nearness_.back());
      ++first_links_[block];
    }
  }
  std::partial_sum(first_links_.begin(), first_links_.end(), first_links_.begin());
  for (int link = 0; link < std::ssize(links_); ++link) {
    const Face& face = blocks.faces[link / 2];
    links_[--first_links_[link % 2 == 0 ? face.from : face.to]] = link;
  }
  wall_fits_ = fits_;
  for (const Side& side : blocks.sides) {
    side_nearness_.push_back(nearness_of(side.area, side.offset, blocks.blocks[side.block].cell));
    add_moment(wall_fits_[side.block], side.offset,
               side.patch == geometry::wall_patch ? side_nearness_.back() : 0);
  }
  std::ranges::transform(fits_, fits_.begin(), inverse_of);
  std::ranges::transform(wall_fits_, wall_fits_.begin(), inverse_of);
}

Equations::~Equations() = default;

Equations::Momentum Equations::momentum(const std::vector<Drift>& drifts) const {
  // Without it, a jet in a sac can swing from round to round. Much more would slow the rest.
  constexpr double share_of_shear = 0.15;
  // A v that is twice too large would not converge, so it errs the other way by that much.
  constexpr double caution = 2;
  Momentum equation = {first_links_, std::vector<Momentum::Term>(links_.size()), {}};
  for (std::size_t block = 0; block < drifts.size(); ++block) {
    double sum = 0;
    for (int k = first_links_[block]; k < first_links_[block + 1]; ++k) {
      const int index = links_[k] / 2;
      const auto& [from, to, area] = blocks_.faces[index];
      const bool is_to = links_[k] % 2 == 1;
      const double inflow = (is_to ? 0.5 : -0.5) * dot(drifts[from].velocity + drifts[to].velocity, area);
      const double friction = (drifts[from].viscosity + drifts[to].viscosity) / 2 * nearness_[index];
      const double weight = caution * (friction + std::max(inflow, 0.0));
      equation.terms[k] = {is_to ? from : to, static_cast<float>(weight)};
      sum += weight + share_of_shear * norm(drifts[from].velocity - drifts[to].velocity) * norm(area);
    }
    equation.diagonal.push_back(sum);
  }
  for (std::size_t k = 0; k < blocks_.sides.size(); ++k) {
    const Side& side = blocks_.sides[k];
    const Drift& drift = drifts[side.block];
    equation.diagonal[side.block] += side.patch == geometry::wall_patch
                                         ? caution * drift.viscosity * side_nearness_[k]
                                         : std::abs(dot(drift.velocity, side.area));
  }
  return equation;
}

std::vector<double> Equations::find_mobilities(const std::vector<Drift>& drifts) const {
  std::vector<double> volumes(drifts.size());
  std::ranges::transform(blocks_.blocks, volumes.begin(), &Block::volume);
  return momentum(drifts).solve(volumes);
}

// A port's resistance is shared out over its sides.
void Equations::factorise(const std::vector<Port>& ports) {
  conductances_.clear();
  std::vector<Eigen::Triplet<double>> entries;
  for (std::size_t k = 0; k < blocks_.faces.size(); ++k) {
    const auto& [from, to, area] = blocks_.faces[k];
    const double conductance =
        conductances_.emplace_back((mobilities_[from] + mobilities_[to]) / 2 * nearness_[k]);
    entries.insert(entries.end(),
                   {{from, from, conductance}, {to, to, conductance}, {to, from, -conductance}});
  }
  std::vector<double> areas(ports.size() + 1);
  for (const Side& side : blocks_.sides) {
    areas[side.patch] += norm(side.area);
  }
  side_conductances_.assign(blocks_.sides.size(), 0);
  for (std::size_t k = 0; k < blocks_.sides.size(); ++k) {
    const Side& side = blocks_.sides[k];
    if (side.patch != geometry::wall_patch && ports[opening_of(side)].resistance) {
      side_conductances_[k] = 1 / (1 / (mobilities_[side.block] * side_nearness_[k]) +
                                   *ports[opening_of(side)].resistance * areas[side.patch] / norm(side.area));
      entries.emplace_back(side.block, side.block, side_conductances_[k]);
    }
  }
  Eigen::SparseMatrix<double> matrix(std::ssize(mobilities_), std::ssize(mobilities_));
  matrix.setFromTriplets(entries.begin(), entries.end());
  factors_->compute(matrix);
}

// The pressures that bring these flows out of each block to its source.
Equations::Projection Equations::project(const std::vector<double>& face_flows,
                                         const std::vector<double>& side_flows,
                                         std::vector<double> sources) const {
  for (std::size_t k = 0; k < face_flows.size(); ++k) {
    sources[blocks_.faces[k].from] -= face_flows[k];
    sources[blocks_.faces[k].to] += face_flows[k];
  }
  for (std::size_t k = 0; k < side_flows.size(); ++k) {
    sources[blocks_.sides[k].block] -= side_flows[k];
  }
  Projection found = {std::vector<double>(sources.size()), {}, side_flows};
  Eigen::VectorXd::Map(found.pressures.data(), std::ssize(sources)) =
      factors_->solve(Eigen::VectorXd::Map(sources.data(), std::ssize(sources)));
  for (const Face& face : blocks_.faces) {
    found.rises.push_back(found.pressures[face.to] - found.pressures[face.from]);
  }
  for (std::size_t k = 0; k < side_flows.size(); ++k) {
    found.side_flows[k] += side_conductances_[k] * found.pressures[blocks_.sides[k].block];
  }
  return found;
}

// By least squares.
std::vector<Vec3> Equations::gradients(const std::vector<double>& rises) const {
  std::vector<Vec3> sums(fits_.size());
  for (std::size_t k = 0; k < rises.size(); ++k) {
    sums[blocks_.faces[k].from] += spans_[k] * (nearness_[k] * rises[k]);
    sums[blocks_.faces[k].to] += spans_[k] * (nearness_[k] * rises[k]);
  }
  std::ranges::transform(fits_, sums, sums.begin(), times);
  return sums;
}

Change Equations::solve(const std::vector<Drift>& drifts, const std::vector<Port>& ports,
                        const std::vector<double>& pressures) {
  if (mobilities_.empty()) {
    mobilities_ = find_mobilities(drifts);
    factorise(ports);
  }
  const std::vector<Block>& blocks = blocks_.blocks;
  const std::vector<Face>& faces = blocks_.faces;
  const std::vector<Side>& sides = blocks_.sides;
  std::vector<double> drives(faces.size());
  std::vector<double> flows(faces.size());
  for (std::size_t k = 0; k < faces.size(); ++k) {
    drives[k] = dot(drifts[faces[k].from].acceleration + drifts[faces[k].to].acceleration, spans_[k]) / 2;
    flows[k] = conductances_[k] * drives[k];
  }
  std::vector<double> side_flows(sides.size());
  for (std::size_t k = 0; k < sides.size(); ++k) {
    if (side_conductances_[k] > 0) {
      const int port = opening_of(sides[k]);
      side_flows[k] = side_conductances_[k] * (pressures[port] - ports[port].pressure +
                                               dot(drifts[sides[k].block].acceleration, sides[k].offset));
    }
  }
  const Projection first = project(flows, side_flows, std::vector<double>(blocks.size()));

  std::ranges::transform(drives, first.rises, drives.begin(), std::minus());
  std::vector<Vec3> forces = gradients(drives);
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    forces[k] = forces[k] * blocks[k].volume;
  }
  Change change = {momentum(drifts).solve(forces), first.pressures, std::vector<double>(ports.size())};

  for (std::size_t k = 0; k < faces.size(); ++k) {
    flows[k] = dot(change.velocities[faces[k].from] + change.velocities[faces[k].to], faces[k].area) / 2;
  }
  // What the whole gains is put back evenly by others. In lockstep, a finer level takes more of that.
  double gain = 0;
  double room = 0;
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    gain += drifts[k].swelling * blocks[k].volume;
    room += blocks[k].volume / blocks[k].cell;
  }
  for (const Port& port : ports) {
    gain += port.outflow;
  }
  std::vector<double> sources(blocks.size());
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    sources[k] = (drifts[k].swelling - gain / room / blocks[k].cell) * blocks[k].volume;
  }
  const Projection second = project(flows, first.side_flows, sources);

  const std::vector<Vec3> slopes = gradients(second.rises);
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    change.velocities[k] -= slopes[k] * mobilities_[k];
    change.pressures[k] += second.pressures[k];
  }
  for (std::size_t k = 0; k < sides.size(); ++k) {
    if (side_conductances_[k] > 0) {
      change.outflows[opening_of(sides[k])] += second.side_flows[k];
    }
  }
  return change;
}

std::vector<BlockChange> Equations::with_slopes(const Change& change) const {
  std::vector<double> rises;
  std::vector<Matrix> sums(fits_.size());  // for each component
  const auto add = [&](int block, const Vec3& span, const Vec3& rise) {
    for (int component = 0; component < 3; ++component) {
      sums[block][component] += span * rise[component];
    }
  };
  for (std::size_t k = 0; k < spans_.size(); ++k) {
    const auto& [from, to, area] = blocks_.faces[k];
    rises.push_back(change.pressures[to] - change.pressures[from]);
    for (const int block : {from, to}) {
      add(block, spans_[k] * nearness_[k], change.velocities[to] - change.velocities[from]);
    }
  }
  for (std::size_t k = 0; k < blocks_.sides.size(); ++k) {
    if (const Side& side = blocks_.sides[k]; side.patch == geometry::wall_patch) {
      add(side.block, side.offset * side_nearness_[k], -change.velocities[side.block]);
    }
  }
  const std::vector<Vec3> slopes = gradients(rises);
  std::vector<BlockChange> changes(fits_.size());
  for (std::size_t k = 0; k < changes.size(); ++k) {
    changes[k] = {static_cast<float>(3 * change.pressures[k]),
                  change.velocities[k].as<float>(),
                  (slopes[k] * 3).as<float>(),
                  {}};
    for (int component = 0; component < 3; ++component) {
      const Vec3 slope = times(wall_fits_[k], sums[k][component]);
      for (int axis = 0; axis < 3; ++axis) {
        changes[k].slopes[axis][component] = static_cast<float>(slope[axis]);
      }
    }
  }
  return changes;
}

void Equations::keep(parallel::Archive& archive, const std::vector<Port>& ports) {
  archive.keep("steady.mobilities", mobilities_);
  if (archive.restores && !mobilities_.empty()) {
    factorise(ports);
  }
}

}  // namespace bruit::steady
