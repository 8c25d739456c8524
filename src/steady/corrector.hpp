// Solves a steady flow implicitly, with the lattice's own steps as the measure of how far off it is.
//
// However a flow rings, its mean over a round of steps is as far from steady as its drift over that round
// says. The round ends with the change that equations.hpp finds for that mean. The lattice damps short waves
// by itself. The blocks take the long ones, which would need many crossings of sound and much flushing to
// fade. The steady state is the lattice's own.
#pragma once

#include "steady/block_flow.hpp"
#include "steady/equations.hpp"
#include "steady/mixing.hpp"

namespace bruit::steady {

// On a grid with so many nodes on all its levels.
int steps_in_round(double nodes);

// Before these, the walls' refills are still hastened.
inline constexpr int fewest_rounds = 12;
inline constexpr int usual_rounds = 20;

class Corrector {
 public:
  // The solver has D3Q27, its levels are in lockstep, and it must outlive the corrector. `sponges` are the
  // openings' factors, as in lbm::Drive.
  Corrector(lbm::Solver& solver, const geometry::Nest& nest, std::span<const lbm::LevelNodes> levels,
            const std::vector<double>& sponges);

  // In the solver's hook. It says whether a round has ended, and so correct() is due.
  bool watch();
  // The ports' flows have stood still over the round. It gives those for the next.
  std::vector<double> correct(const std::vector<Port>& ports);

  // The RMS change of the velocity that may still come, over the RMS velocity.
  double distance() const;
  // Whether the changes have stopped shrinking, as they do where the flow has no stable steady state.
  bool has_stalled() const;

  void keep(parallel::Archive& archive, const std::vector<Port>& ports);

 private:
  Corrector(lbm::Solver& solver, std::pair<Blocks, Labels> found, std::span<const lbm::LevelNodes> levels,
            const std::vector<double>& sponges);

  std::int64_t samples_taken() const;
  void hasten_refills();
  std::vector<Drift> drifts() const;
  void move_to(const std::vector<double>& aims);
  double shrinking(std::size_t rounds) const;

  lbm::Solver& solver_;
  Blocks blocks_;
  BlockFlow flow_;
  Equations equations_;
  Mixing mixing_;
  int round_steps_;
  std::vector<double> least_viscosities_;
  std::vector<compute::Tally> last_;
  // Over the round so far. The first two have each block's velocity and density.
  std::vector<double> means_;
  std::vector<double> rates_;
  std::vector<double> pressures_;  // on the ports
  std::vector<double> sizes_;      // of each round's change, as in distance()
};

}  // namespace bruit::steady
