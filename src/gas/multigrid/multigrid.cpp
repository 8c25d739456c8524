#include "gas/multigrid/multigrid.hpp"

#include <bit>

#include "geometry/blocks/split_grid.hpp"

namespace bruit::gas {
namespace {

using parallel::Numbering;

// A coarse node belongs to the part that has it on the finest grid, and a coarse cell to the one that has its
// centre.
class Coarse {
 public:
  Coarse(const Topology& finest, const geometry::BlockGrid& grid, int stride)
      : mesh(grid, stride), finest_(finest) {}

  int on_finest(const Index& at) const {
    return finest_.number({at.block, at.i * mesh.stride(), at.j * mesh.stride()});
  }
  // The last row and column number no cells.
  int centre(const Index& at) const {
    const auto middle = [&](int line, int lines) {
      return std::min(line * mesh.stride() + mesh.stride() / 2, lines - 1);
    };
    return finest_.number({at.block, middle(at.i, finest_.ni(at.block)), middle(at.j, finest_.nj(at.block))});
  }

  Numbering share(const parallel::Team& team, const Numbering& of_finest,
                  int (Coarse::*anchor)(const Index&) const) const {
    const auto first_from = [&](int finest_node) {
      int low = 0;
      for (int high = mesh.nodes(); low < high;) {
        const int middle = low + (high - low) / 2;
        (this->*anchor)(mesh.index(middle)) < finest_node ? low = middle + 1 : high = middle;
      }
      return low;
    };
    return {team, first_from(of_finest.first()), first_from(of_finest.end())};
  }

  Topology mesh;

 private:
  const Topology& finest_;
};

template <class Real>
std::vector<CoarseCell<Real>> list_cells(const Coarse& grid, const Numbering& cells,
                                         const Topology& finer_mesh, const Numbering& finer,
                                         const Numbering& finest, bool axisymmetric) {
  std::vector<CoarseCell<Real>> list;
  grid.mesh.for_each(cells.first(), cells.end(), [&](const Index& at, int cell) {
    // A number without a cell is worked on like the rest, and never read.
    if (at.i + 1 == grid.mesh.ni(at.block) || at.j + 1 == grid.mesh.nj(at.block)) {
      return list.push_back({{{1, 0}, {0, 1}, 1, 1}, 0, 0});
    }
    const std::array<int, 4> nodes = grid.mesh.nodes_of(cell);
    const auto place = [&](int k) { return grid.mesh.place(nodes[k]); };
    const Cell<double> shape = cell_of(place(0), place(1), place(2), place(3), axisymmetric);
    list.push_back(
        {{shape.towards_2.as<Real>(), shape.towards_3.as<Real>(), Real(shape.area), Real(shape.depth)},
         finest.owned_place(grid.centre(at)),
         finer.owned_place(finer_mesh.number({at.block, 2 * at.i + 1, 2 * at.j + 1}))});
  });
  return list;
}

std::vector<Parents> list_parents(const Topology& finer_mesh, const Numbering& finer, const Topology& mesh,
                                  Numbering& nodes) {
  std::vector<Parents> list;
  list.reserve(finer.end() - finer.first());
  finer_mesh.for_each(finer.first(), finer.end(), [&](const Index& at, int) {
    const auto parent = [&](int up_i, int up_j) {
      return nodes.place_of(mesh.number({at.block, (at.i + up_i) / 2, (at.j + up_j) / 2}));
    };
    list.push_back({{parent(0, 0), parent(1, 1), parent(1, 0), parent(0, 1)}});
  });
  return list;
}

// Twice what a block's cells of this stride cover.
double area_of(const geometry::Block& block, int stride) {
  double area = 0;
  for (int j = 0; j + 1 < block.nj; j += stride) {
    for (int i = 0; i + 1 < block.ni; i += stride) {
      area += cross(block.at(i + stride, j + stride) - block.at(i, j),
                    block.at(i, j + stride) - block.at(i + stride, j))
                  .z;
    }
  }
  return area;
}

}  // namespace

int most_grids(const geometry::BlockGrid& grid) {
  return std::bit_width(static_cast<unsigned>(geometry::coarsening_factor(grid)));
}

int useful_grids(const geometry::BlockGrid& grid) {
  constexpr int most = 5;
  int grids = 1;
  const auto keeps_its_shape = [&](const geometry::Block& block) {
    return std::abs(area_of(block, 1 << grids) / area_of(block, 1 << (grids - 1)) - 1) < 0.25;
  };
  while (grids < std::min(most, most_grids(grid)) && std::ranges::all_of(grid.blocks, keeps_its_shape)) {
    ++grids;
  }
  return grids;
}

template <class Real>
struct Multigrid<Real>::Level {
  compute::Buffer<CoarseCell<Real>> cells;
  compute::Buffer<CoarseNode> nodes;
  compute::Buffer<std::int32_t> listed;
  compute::Buffer<Parents> parents;  // of the finer grid's nodes
  std::int64_t case_stride;
  compute::Buffer<WeightedShare<Real>> shares;
  std::optional<parallel::Halo> shares_halo = {};
  std::optional<Distributed<Real>> changes = {};
};

template <class Real>
Multigrid<Real>::Multigrid(const compute::Device& device, const parallel::Team& team, const Problem& problem,
                           int cases, const Numbering& finest, const std::function<int(int)>& rule_of)
    : device_(device), rules_(device, 0), first_(finest.owned_place(finest.first())) {
  const Topology finest_mesh(problem.grid, 1);
  std::vector<Numbering> numberings;
  numberings.reserve(problem.grids);
  for (int stride = 2; std::ssize(levels_) + 1 < problem.grids; stride *= 2) {
    const Coarse grid(finest_mesh, problem.grid, stride);
    const Topology finer_mesh(problem.grid, stride / 2);
    const Numbering& finer = numberings.empty() ? finest : numberings.back();
    Numbering& own = numberings.emplace_back(grid.share(team, finest, &Coarse::on_finest));
    Numbering cells = grid.share(team, finest, &Coarse::centre);
    std::vector<CoarseNode> nodes;
    std::vector<std::int32_t> listed;
    grid.mesh.for_each(own.first(), own.end(), [&](const Index& at, int node) {
      const int first = static_cast<int>(listed.size());
      for (const Corner& corner : grid.mesh.corners_at(node)) {
        listed.push_back(4 * cells.place_of(corner.cell) + corner.corner);
      }
      nodes.push_back({first, static_cast<int>(listed.size()), finest.owned_place(grid.on_finest(at)),
                       rule_of(grid.on_finest(at))});
    });
    const std::int64_t case_stride = std::int64_t{4} * cells.size();
    levels_.push_back(
        {{device, list_cells<Real>(grid, cells, finer_mesh, finer, finest, problem.scheme.axisymmetric)},
         {device, nodes},
         {device, listed},
         {device, list_parents(finer_mesh, finer, grid.mesh, own)},
         case_stride,
         {device, static_cast<std::size_t>(cases * case_stride)}});
    constexpr int numbers = 4 * WeightedShare<Real>::numbers;
    std::vector<std::int64_t> offsets(cases * numbers);
    for (int k = 0; k < std::ssize(offsets); ++k) {
      offsets[k] = k / numbers * case_stride * WeightedShare<Real>::numbers + k % numbers;
    }
    levels_.back().shares_halo =
        cells.halo(device, levels_.back().shares.data(), sizeof(Real), numbers, offsets);
  }
  for (std::size_t k = 0; k < levels_.size(); ++k) {
    levels_[k].changes.emplace(device, numberings[k], cases);
  }
  std::vector<std::int32_t> rules(finest.end() - finest.first());
  for (int k = 0; k < std::ssize(rules); ++k) {
    rules[k] = rule_of(finest.first() + k);
  }
  rules_ = {device, rules};
}

template <class Real>
Multigrid<Real>::~Multigrid() = default;

template <class Real>
void Multigrid<Real>::correct(const SweepView<Real>& view) {
  const auto cycle = [&](std::size_t items) {
    return Cycle<Real>{view.scheme, view.flights, view.rules, view.next, static_cast<std::uint32_t>(items)};
  };
  const auto run = [&](const auto& task) {
    compute::for_each(device_, std::int64_t{task.cycle.items} * view.cases, task);
  };
  const auto finer = [&](std::size_t level, const Field<Real>& finest) {
    return level == 0 ? finest : levels_[level - 1].changes->field();
  };
  for (std::size_t k = 0; k < levels_.size(); ++k) {
    Level& level = levels_[k];
    run(DistributeChanges<Real>{cycle(level.cells.size()), level.cells.data(), finer(k, view.changes),
                                level.shares.data(), level.case_stride});
    parallel::exchange(level.shares_halo);
    run(GatherChanges<Real>{cycle(level.nodes.size()), level.nodes.data(), level.listed.data(),
                            level.shares.data(), level.case_stride, level.changes->field()});
  }
  for (std::size_t k = levels_.size(); k-- > 0;) {
    Level& level = levels_[k];
    level.changes->refresh_ghosts();
    run(InterpolateChanges<Real>{cycle(level.parents.size()), level.parents.data(), level.changes->field(),
                                 finer(k, view.next), k == 0 ? first_ : 0, k == 0 ? rules_.data() : nullptr});
  }
}

template <class Real>
std::size_t Multigrid<Real>::bytes() const {
  std::size_t total = rules_.bytes();
  for (const Level& level : levels_) {
    total += level.cells.bytes() + level.nodes.bytes() + level.listed.bytes() + level.parents.bytes() +
             level.shares.bytes() + level.changes->numbers().bytes();
  }
  return total;
}

template class Multigrid<float>;
template class Multigrid<double>;

}  // namespace bruit::gas
