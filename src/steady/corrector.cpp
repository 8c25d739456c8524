#include "steady/corrector.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bruit::steady {
namespace {

constexpr int samples = 8;  // in a round
constexpr int numbers = SumBlocks::density + 1;

// The blocks are few enough to be solved on one core, in far less than a round's time on a CPU.
int block_size(double nodes) {
  constexpr double most_blocks = 2.5e4;
  return std::max(2, static_cast<int>(std::ceil(std::cbrt(nodes / most_blocks))));
}

double all_nodes(const lbm::Solver& solver) {
  double nodes = 0;
  for (int index = 0; index < solver.levels(); ++index) {
    nodes += static_cast<double>(solver.level(index).all_nodes());
  }
  return nodes;
}

// The fluid's, or that of a sponge.
std::vector<double> least_viscosities(const lbm::Solver& solver, std::size_t blocks, const Labels& labels,
                                      std::span<const lbm::LevelNodes> levels,
                                      const std::vector<double>& sponges) {
  struct Sponge {
    int block;
    double viscosity;
  };
  std::vector<Sponge> found;
  for (int index = 0; index < solver.levels(); ++index) {
    const double full = std::ldexp(solver.level(index).state().sponge_viscosity, -index);
    for (std::size_t port = 0; port < sponges.size(); ++port) {
      for (const lbm::ZoneNode& zone : levels[index].openings[port].zone) {
        const int block = labels[index][zone.node - levels[index].voxels.first_owned()].block;
        found.insert(found.end(), block >= 0 ? 1 : 0, {block, zone.sponge * sponges[port] * full});
      }
    }
  }
  std::vector<double> viscosities(blocks, solver.state().viscosity);
  for (const auto& [block, viscosity] : solver.team().joined(found)) {
    viscosities[block] = std::max(viscosities[block], viscosity);
  }
  return viscosities;
}

}  // namespace

// The fastest fluid passes about three blocks.
int steps_in_round(double nodes) {
  return samples * lbm::hook_interval * block_size(nodes);
}

Corrector::Corrector(lbm::Solver& solver, const geometry::Nest& nest, std::span<const lbm::LevelNodes> levels,
                     const std::vector<double>& sponges)
    : Corrector(solver, make_blocks(solver, nest, block_size(all_nodes(solver))), levels, sponges) {}

Corrector::Corrector(lbm::Solver& solver, std::pair<Blocks, Labels> found,
                     std::span<const lbm::LevelNodes> levels, const std::vector<double>& sponges)
    : solver_(solver),
      blocks_(std::move(found.first)),
      flow_(solver, blocks_, found.second),
      equations_(blocks_),
      mixing_(3 * blocks_.blocks.size(), numbers * blocks_.blocks.size() + sponges.size()),
      round_steps_(steps_in_round(all_nodes(solver))),
      least_viscosities_(least_viscosities(solver, blocks_.blocks.size(), found.second, levels, sponges)),
      means_(numbers * blocks_.blocks.size()),
      rates_(means_.size()),
      pressures_(sponges.size()) {
  hasten_refills();
}

// Rounds start one hook late, so that a run does not end just after a change.
std::int64_t Corrector::samples_taken() const {
  return (solver_.steps() - lbm::hook_interval) / (round_steps_ / samples);
}

// The walls put their leaks back with a lag of 800 steps, which the blocks cannot see. A mean over the steps
// so far gets there sooner.
void Corrector::hasten_refills() {
  const auto steps = static_cast<double>(samples_taken() * round_steps_) / samples;
  solver_.hasten_refills(1.5 / (5 + steps / lbm::QuadraticWalls::interval));
}

// Hann's window lets little sound through. The mean drift under it is the sum of the flow times its slope.
bool Corrector::watch() {
  if (samples_taken() == 0 || (solver_.steps() - lbm::hook_interval) % (round_steps_ / samples) != 0) {
    return false;
  }
  hasten_refills();
  const auto sample = static_cast<int>(samples_taken() % samples);
  last_ = flow_.read(sample == 0 && solver_.state().rheology != nullptr);
  constexpr double turn = 2 * std::numbers::pi / samples;
  const double weight = (1 - std::cos(turn * sample)) / samples;
  const double slope = -2 * std::tan(turn / 2) * std::sin(turn * sample) / round_steps_;
  for (std::size_t k = 0; k < means_.size(); ++k) {
    const double value = last_[k / numbers].sum(static_cast<int>(k % numbers));
    means_[k] += weight * value;
    rates_[k] += slope * value;
  }
  const std::vector<compute::Tally> readings = solver_.read_openings();
  for (std::size_t port = 0; port < pressures_.size(); ++port) {
    pressures_[port] += weight * readings[port].sum(lbm::density_reading) / 3;
  }
  return sample == 0;
}

// In lockstep, a finer level's step is as much shorter as its cells are.
std::vector<Drift> Corrector::drifts() const {
  std::vector<Drift> found;
  for (std::size_t k = 0; k < blocks_.blocks.size(); ++k) {
    const double cell = blocks_.blocks[k].cell;
    const double* mean = &means_[numbers * k];
    const double* rate = &rates_[numbers * k];
    found.push_back({{mean[0], mean[1], mean[2]},
                     std::max(least_viscosities_[k], last_[k].sum(SumBlocks::viscosity) * cell),
                     Vec3{rate[0], rate[1], rate[2]} / cell,
                     rate[SumBlocks::density] / cell});
  }
  return found;
}

std::vector<double> Corrector::correct(const std::vector<Port>& ports) {
  const std::vector<Drift> found = drifts();
  const Change change = equations_.solve(found, ports, pressures_);
  std::vector<double> errors;
  std::vector<double> aims = means_;
  double of_change = 0;
  double of_flow = 0;
  for (std::size_t k = 0; k < found.size(); ++k) {
    of_change += dot(change.velocities[k], change.velocities[k]);
    of_flow += dot(found[k].velocity, found[k].velocity);
    for (int axis = 0; axis < 3; ++axis) {
      aims[numbers * k + axis] += errors.emplace_back(change.velocities[k][axis]);
    }
    aims[numbers * k + SumBlocks::density] += 3 * change.pressures[k];
  }
  sizes_.push_back(of_flow > 0 ? std::sqrt(of_change / of_flow) : 0);
  for (std::size_t port = 0; port < ports.size(); ++port) {
    aims.push_back(ports[port].outflow + change.outflows[port]);
  }
  aims = mixing_.mix(errors, aims);
  move_to(aims);
  for (std::vector<double>* sums : {&means_, &rates_, &pressures_}) {
    std::ranges::fill(*sums, 0);
  }
  return {aims.end() - std::ssize(ports), aims.end()};
}

// The level of the pressures is free, and is that which keeps the lattice's mass.
void Corrector::move_to(const std::vector<double>& aims) {
  Change change;
  double mass = 0;
  double room = 0;
  for (std::size_t k = 0; k < last_.size(); ++k) {
    const auto gap = [&](int number) { return aims[numbers * k + number] - last_[k].sum(number); };
    change.velocities.push_back({gap(0), gap(1), gap(2)});
    mass += change.pressures.emplace_back(gap(SumBlocks::density) / 3) * blocks_.blocks[k].room;
    room += blocks_.blocks[k].room;
  }
  for (double& pressure : change.pressures) {
    pressure -= mass / room;
  }
  flow_.change(equations_.with_slopes(change));
}

// Of the changes from one round to the next, over the last so many.
double Corrector::shrinking(std::size_t rounds) const {
  const double before = sizes_.size() > rounds ? sizes_[sizes_.size() - 1 - rounds] : 0;
  return before > 0 ? std::pow(sizes_.back() / before, 1 / static_cast<double>(rounds)) : 1;
}

// Changes that shrink by a ratio r add up to 1 / (1 - r) of the last. Those of round-off do not shrink.
double Corrector::distance() const {
  return sizes_.empty() ? 1 : sizes_.back() / std::max(1 - shrinking(8), 0.01);
}

bool Corrector::has_stalled() const {
  constexpr std::size_t rounds = 16;
  constexpr double round_off = 1e-4;
  return sizes_.size() > rounds && sizes_.back() > round_off && !(shrinking(rounds) < 0.97);
}

void Corrector::keep(parallel::Archive& archive, const std::vector<Port>& ports) {
  archive.keep("steady.means", means_);
  archive.keep("steady.rates", rates_);
  archive.keep("steady.pressures", pressures_);
  archive.keep("steady.sizes", sizes_);
  mixing_.keep(archive, solver_.team());
  equations_.keep(archive, ports);
  hasten_refills();
}

}  // namespace bruit::steady
