// The coarse grids of a part; tasks.hpp says what they do.
#pragma once

#include <memory>

#include "gas/mesh/problem.hpp"
#include "gas/sweep/view.hpp"

namespace bruit::gas {

// With the finest. Each coarser one needs every block and stretch to halve.
int most_grids(const blocks::BlockGrid& grid);
// No more than help: a grid too coarse to follow its curves makes the corrections unstable.
int useful_grids(const blocks::BlockGrid& grid, bool viscous);

template <class Real>
class Multigrid {
 public:
  // `rule_of` gives the place of a finest node's rule, or -1.
  Multigrid(const compute::Device& device, const parallel::Team& team, const Problem& problem, int cases,
            const parallel::Numbering& finest, const std::function<int(int)>& rule_of);
  Multigrid(const Multigrid&) = delete;
  Multigrid& operator=(const Multigrid&) = delete;
  ~Multigrid();

  // Queues the corrections to view.next that view.changes call for.
  void correct(const SweepView<Real>& view);
  std::size_t bytes() const;

 private:
  struct Level;

  compute::Device device_;
  std::vector<Level> levels_;  // from the second finest
  compute::Buffer<std::int32_t> rules_;
  int first_;
};

}  // namespace bruit::gas
