#include "gas/multigrid/multigrid.hpp"

#include <bit>

#include "blocks/split_grid.hpp"
#include "gas/multigrid/stage.hpp"

namespace bruit::gas {
namespace {

using parallel::Numbering;

// A coarse node belongs to the part that has it on the finest grid, and a coarse cell to the one that has its
// centre.
class Coarse {
 public:
  Coarse(const Topology& finest, const blocks::BlockGrid& grid, int stride)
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
double area_of(const blocks::Block& block, int stride) {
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

int most_grids(const blocks::BlockGrid& grid) {
  return std::bit_width(static_cast<unsigned>(blocks::coarsening_factor(grid)));
}

int useful_grids(const blocks::BlockGrid& grid, bool viscous) {
  const int most = viscous ? 5 : 6;
  int grids = 1;
  const auto keeps_its_shape = [&](const blocks::Block& block) {
    return std::abs(area_of(block, 1 << grids) / area_of(block, 1 << (grids - 1)) - 1) < 0.25;
  };
  while (grids < std::min(most, most_grids(grid)) && std::ranges::all_of(grid.blocks, keeps_its_shape)) {
    ++grids;
  }
  return grids;
}

// For each case, `each` items at each place of a numbering that is complete.
template <class Real, class Item>
struct Items {
  Items(const compute::Device& device, const Numbering& numbering, int cases, int each)
      : stride(std::int64_t{each} * numbering.size()), all(device, cases * stride) {
    constexpr int numbers = sizeof(Item) / sizeof(Real);
    std::vector<std::int64_t> offsets(cases * each * numbers);
    for (int k = 0; k < std::ssize(offsets); ++k) {
      offsets[k] = k / (each * numbers) * stride * numbers + k % (each * numbers);
    }
    halo = numbering.halo(device, all.data(), sizeof(Real), each * numbers, offsets);
  }

  std::int64_t stride;
  compute::Buffer<Item> all;
  std::optional<parallel::Halo> halo;
};

template <class Real>
struct Multigrid<Real>::Level {
  compute::Buffer<CoarseCell<Real>> cells;
  compute::Buffer<CoarseNode> nodes;
  compute::Buffer<std::int32_t> listed;
  compute::Buffer<Parents> parents;         // of the finer grid's nodes
  Items<Real, WeightedShare<Real>> shares;  // four for each cell
  std::optional<Items<Real, Conserved<Real>>> changes = {};

  CoarseField<Real> field() const { return {changes->all.data(), changes->stride}; }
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
    levels_.push_back(
        {{device, list_cells<Real>(grid, cells, finer_mesh, finer, finest, problem.scheme.axisymmetric)},
         {device, nodes},
         {device, listed},
         {device, list_parents(finer_mesh, finer, grid.mesh, own)},
         {device, cells, cases, 4}});
  }
  for (std::size_t k = 0; k < levels_.size(); ++k) {
    levels_[k].changes.emplace(device, numberings[k], cases, 1);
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
  const Cycle<Real> cycle = {view.scheme, view.freestreams, view.rules, view.next};
  const auto run = [&](const Stage<Real>& stage, std::size_t items) {
    run_stage<Real>(device_, stage, view.cases, static_cast<int>(items));
  };
  for (std::size_t k = 0; k < levels_.size(); ++k) {
    Level& level = levels_[k];
    const auto distribute_from = [&]<class Finer>(const Finer& finer) {
      run(DistributeChanges<Real, Finer>{cycle, level.cells.data(), finer, level.shares.all.data(),
                                         level.shares.stride},
          level.cells.size());
    };
    k == 0 ? distribute_from(view.changes) : distribute_from(levels_[k - 1].field());
    parallel::exchange(level.shares.halo);
    run(GatherChanges<Real>{cycle, level.nodes.data(), level.listed.data(), level.shares.all.data(),
                            level.shares.stride, level.field()},
        level.nodes.size());
  }
  for (std::size_t k = levels_.size(); k-- > 0;) {
    Level& level = levels_[k];
    const auto interpolate_to = [&]<class Finer>(const Finer& finer, int first) {
      run(InterpolateChanges<Real, Finer>{cycle, level.parents.data(), level.field(), finer, first,
                                          rules_.data()},
          level.parents.size());
    };
    parallel::exchange(level.changes->halo);
    k == 0 ? interpolate_to(view.next, first_) : interpolate_to(levels_[k - 1].field(), 0);
  }
}

template <class Real>
std::size_t Multigrid<Real>::bytes() const {
  std::size_t total = rules_.bytes();
  for (const Level& level : levels_) {
    total += level.cells.bytes() + level.nodes.bytes() + level.listed.bytes() + level.parents.bytes() +
             level.shares.all.bytes() + level.changes->all.bytes();
  }
  return total;
}

template class Multigrid<float>;
template class Multigrid<double>;

}  // namespace bruit::gas
