// An iteration of a rectangle of nodes inside a block.
#pragma once

#include "gas/sweep/phases.hpp"

namespace bruit::gas {

// Lanes::cover(rectangle, before, after, body) calls body(row, column) for all but that many lines at each
// end, and returns once all calls are done. Lanes::read_all() does the first phase.
template <class Lanes, class Shape, bool lean>
BRUIT_INLINE void sweep_rectangle(const SweepView<typename Lanes::Real>& view, int which_case,
                                  const Rectangle& tile, typename Lanes::Real* scratch) {
  using T = typename Lanes::Number;
  constexpr int up = Shape::columns;
  const Phases<Lanes, Shape, lean> phases(view, which_case, scratch);
  const auto place = [&](int row, int column) { return tile.first + row * tile.pitch + column; };

  Lanes::read_all(
      tile, [&](int row, int column) { return phases.read_node(place(row, column)); },
      [&](int row, int column, const Point<T>& point) { phases.keep_node(row * up + column, point); });
  if constexpr (!lean) {
    Lanes::cover(tile, 0, 1, [&](int row, int column) {
      const int k = row * up + column;
      phases.find_viscous_fluxes(k, {k, k + 1, k + up + 1, k + up});
    });
    Lanes::cover(tile, 1, 1, [&](int row, int column) {
      const int k = row * up + column;
      typename Phases<Lanes, Shape, lean>::Gathered viscous = {Conserved<T>::zero(), T(0)};
      phases.gather_viscous(viscous, k, 0);
      phases.gather_viscous(viscous, k - 1, 1);
      phases.gather_viscous(viscous, k - up - 1, 2);
      phases.gather_viscous(viscous, k - up, 3);
      phases.keep_source(k, place(row, column), viscous);
    });
  }
  Lanes::cover(tile, 1, 2, [&](int row, int column) {
    const int k = row * up + column;
    Conserved<T> source = Conserved<T>::zero();
    if constexpr (!lean) {
      source = (phases.source(k) + phases.source(k + 1) + phases.source(k + up + 1) + phases.source(k + up)) *
               T(0.25);
    }
    phases.distribute_residual(k - up, {k, k + 1, k + up + 1, k + up}, source);
  });
  Lanes::cover(tile, 2, 2, [&](int row, int column) {
    const int k = row * up + column;
    const int cells[4] = {k - up, k - up - 1, k - 2 * up - 1, k - 2 * up};
    auto node = phases.share(cells[0], 0);
    each<3>([&]<int other>() { phases.gather(node, cells[other + 1], other + 1); });
    const Sample<T> here = phases.sample(k);
    each<2>([&]<int along_j>() {
      constexpr int step = along_j == 1 ? up : 1;
      const Sample<T> before = phases.sample(k - step);
      const Sample<T> after = phases.sample(k + step);
      const Bend<T> bend = bend_at(before, here, after);
      const auto reach = [&](int a, int b) {
        return T(0.5) * (phases.reach(cells[a], along_j) + phases.reach(cells[b], along_j));
      };
      node.sum =
          node.sum +
          smoothing_flux(after.state - here.state, bend, bend_at(here, after, phases.sample(k + 2 * step)),
                         reach(0, along_j == 1 ? 1 : 3), view.scheme) -
          smoothing_flux(here.state - before.state, bend_at(phases.sample(k - 2 * step), before, here), bend,
                         reach(2, along_j == 1 ? 3 : 1), view.scheme);
    });
    const Conserved<T> change = phases.with_source(node.sum, k) * (T(4) * quick_inverse(node.weight));
    phases.write(place(row, column), tile.columns - 2 - column, here.state, change);
  });
}

}  // namespace bruit::gas
