// Looks at the flow between two steps. Tasks built on this run seldom or on few nodes, so each finds its
// lattice and precision as it runs. Only the default method has forms of its own, in gpu/usual_form.cuh.
#pragma once

#include "compute/launch.hpp"
#include "lbm/boundary/bouzidi.hpp"
#include "lbm/boundary/zou_he.hpp"
#include "lbm/collision/moments.hpp"
#include "lbm/layout/state.hpp"

namespace bruit::lbm {

struct NodeFlow {
  double density = 0;  // less 1
  Vec3 velocity;
};

// An array in either precision.
struct Numbers {
  void* data;
  Precision precision;

  BRUIT_INLINE double read(std::int64_t index) const {
    return precision == Precision::f32 ? static_cast<const float*>(data)[index]
                                       : static_cast<const double*>(data)[index];
  }
  // Gives the value as it is stored.
  BRUIT_INLINE double write(std::int64_t index, double value) const {
    if (precision == Precision::f32) {
      return static_cast<float*>(data)[index] = static_cast<float>(value);
    }
    return static_cast<double*>(data)[index] = value;
  }
};

class Reader {
 public:
  // A node's entries in the layout.
  struct Site {
    NodeId node;
    std::uint32_t record;
    std::uint32_t flags;
    const std::int32_t* segment;
  };

  // `odd` is the parity of the next step.
  Reader(const State& state, bool odd) : state_(state), q_(link_count(state.method.lattice)), odd_(odd) {}

  // Whether it reads a vessel with the default method.
  bool is_usual() const {
    return lattice() == Lattice::d3q27 && state_.method.precision == Precision::f32 &&
           state_.layout.sides == nullptr;
  }
  // The same reader, in which the compiler can see that it is.
  BRUIT_INLINE Reader usual() const {
    Reader same = *this;
    same.q_ = 27;
    same.state_.method.lattice = Lattice::d3q27;
    same.state_.method.precision = Precision::f32;
    same.state_.layout.sides = nullptr;
    return same;
  }

  BRUIT_INLINE Lattice lattice() const { return state_.method.lattice; }
  // Gives body<L, Real>(). Without a branch between them, a GPU waits for many reads together.
  template <class Body>
  BRUIT_INLINE auto with_types(Body body) const {
    return with_stencil(lattice(), [&]<class L>(L) { return with_type<L>(body); });
  }
  template <class L, class Body>
  BRUIT_INLINE auto with_type(Body body) const {
    return state_.method.precision == Precision::f32 ? body.template operator()<L, float>()
                                                     : body.template operator()<L, double>();
  }

  // For lengths in cells and times in ticks.
  BRUIT_INLINE int pace() const { return state_.pace; }
  BRUIT_INLINE double per_tick() const { return 1.0 / state_.pace; }
  BRUIT_INLINE NodeFlow in_ticks(const NodeFlow& flow) const {
    return {flow.density * (per_tick() * per_tick()), flow.velocity * per_tick()};
  }

  BRUIT_INLINE bool standard() const { return state_.method.equilibrium == Equilibrium::standard; }
  BRUIT_INLINE Vec3 force() const { return state_.controls->force; }
  BRUIT_INLINE double refill_haste() const { return state_.controls->refill_haste; }
  BRUIT_INLINE double drive(int opening) const { return state_.drives[opening].flow[odd_ ? 1 : 0]; }

  BRUIT_INLINE Site site(NodeId node) const {
    const LayoutView& layout = state_.layout;
    const Group group = layout.groups[node / group_size];
    const int lane = node % group_size;
    return {node, group.record(lane), group.has_record(lane) ? layout.flags[group.record(lane)] : 0,
            layout.segments + std::size_t{group.segment(lane)} * segment_length(q_)};
  }

  // A link's slot in the next step, or in the last one.
  BRUIT_INLINE std::int64_t slot(const Site& site, int link, bool last = false) const {
    const bool moved = odd_ != last && (site.flags >> link & 1) == 0;
    return state_.layout.pair_start(link) + site.node +
           (moved ? site.segment[link - 1] : state_.layout.own_offset(link));
  }
  BRUIT_INLINE double read(std::int64_t index) const { return numbers(state_.populations).read(index); }
  BRUIT_INLINE double write(std::int64_t index, double value) const {
    return numbers(state_.populations).write(index, value);
  }
  // That of a population that arrives at a site for the next step.
  BRUIT_INLINE std::int64_t arrival_slot(const Site& site, int link) const {
    return link == 0 ? site.node : slot(site, opposite(link));
  }
  template <class Real>
  BRUIT_INLINE Real& arriving(const Site& site, int link) const {
    return static_cast<Real*>(state_.populations)[arrival_slot(site, link)];
  }
  // That of one that the last step sent away.
  template <class Real>
  BRUIT_INLINE Real departed(const Site& site, int link) const {
    return static_cast<const Real*>(state_.populations)[slot(site, link, true)];
  }
  // Along a link that is not cut.
  BRUIT_INLINE NodeId neighbour(const Site& site, int link) const {
    return neighbour_in(site.segment, site.node, link, state_.layout.stride);
  }

  // These only for a site with cuts. The push is that of the last step.
  BRUIT_INLINE double mix(const Site& site, int link) const {
    return state_.layout.mixes[in_table(site, (link - 1) / 2, mix_rows(q_))];
  }
  template <class L, class Real>
  BRUIT_INLINE Real& correction(const Site& site, int row) const {
    return static_cast<Real*>(state_.corrections)[in_table(site, row, correction_rows(L::q))];
  }
  BRUIT_INLINE double correction(const Site& site, int row) const {
    return numbers(state_.corrections).read(in_table(site, row, correction_rows(q_)));
  }
  BRUIT_INLINE void set_correction(const Site& site, int row, double value) const {
    numbers(state_.corrections).write(in_table(site, row, correction_rows(q_)), value);
  }
  BRUIT_INLINE double push(const Site& site, int link) const {
    const Role role = (site.flags & role_flag) != 0 ? state_.layout.roles[site.record] : Role();
    return role.push_row < 0 ? 0
                             : state_.drives[role.opening].flow[odd_ ? 0 : 1] *
                                   state_.layout.pushes[push_slot(role.push_row, q_, link, !odd_)];
  }

  // What the last collision sent along a link, and along its opposite.
  struct Departures {
    double out;
    double back;
  };
  // The slot of a cut link holds its push and the mix of bouzidi_on_leaving too, which are undone here.
  BRUIT_INLINE Departures departures(const Site& site, int link) const {
    const bool is_cut = (site.flags >> link & 1) != 0;
    const double mixed = is_cut ? larger(-mix(site, link), 0.0) * mix_resolution : 0;
    const double back = read(slot(site, opposite(link), true));
    return {(read(slot(site, link, true)) - mixed * back) / (1 - mixed) - (is_cut ? push(site, link) : 0),
            back};
  }

  // A site's slots and record as they lie in memory. What it lacks is zero.
  template <class L, class Real>
  struct Stored {
    Real slots[L::q];
    Real mixes[L::pairs] = {};
    Real corrections[L::pairs + rows_after_pairs] = {};
  };
  template <class L, class Real>
  BRUIT_INLINE Stored<L, Real> stored(const Site& site) const {
    Stored<L, Real> found;
    each<L::q>([&]<int i>() { found.slots[i] = arriving<Real>(site, i); });
    if (site.flags > role_flag) {
      if (state_.corrections != nullptr) {
        each<L::pairs + rows_after_pairs>(
            [&]<int row>() { found.corrections[row] = correction<L, Real>(site, row); });
      }
      each<L::pairs>(
          [&]<int pair>() { found.mixes[pair] = state_.layout.mixes[in_table(site, pair, mix_rows(L::q))]; });
    }
    return found;
  }
  // The populations as the next collision will see them, unless the site is on a side of a box.
  template <class L, class Real, class T>
  BRUIT_INLINE static void meet_walls(const Site& site, const Stored<L, Real>& found, T (&f)[L::q]) {
    each<L::q>([&]<int i>() { f[i] = found.slots[i]; });
    if (site.flags > role_flag) {
      const auto is_cut = [&](int link) { return (site.flags >> link & 1) != 0; };
      each_pair<L>([&]<int i, int o>() { bouzidi_on_arrival(f[i], f[o], T{found.mixes[i / 2]}, is_cut(i)); });
      add_corrections<L>(
          f, [&](int row) { return found.corrections[row]; }, is_cut);
    }
  }
  template <class L, class T>
  BRUIT_INLINE void meet_side(const Site& site, T (&f)[L::q]) const {
    if (state_.layout.sides != nullptr && (site.flags & role_flag) != 0 &&
        state_.layout.roles[site.record].side_row >= 0) {
      const SideNode& side = state_.layout.sides[state_.layout.roles[site.record].side_row];
      zou_he<L>(
          f, [&](int link) { return static_cast<T>(side.unknown >> link & 1); },
          side.values<T>(drive(side.opening)), standard());
    }
  }
  template <class L>
  BRUIT_INLINE void arrivals(NodeId node, double (&f)[L::q]) const {
    const Site here = site(node);
    with_type<L>([&]<class, class Real>() { meet_walls(here, stored<L, Real>(here), f); });
    meet_side<L>(here, f);
  }

  BRUIT_INLINE std::uint32_t sharing(const Site& site) const { return state_.sharing[site.record]; }
  // The part of the difference between two refills that passes along their link in one update.
  BRUIT_INLINE double refill_exchange() const { return (1 - refill_rate) / (q_ - 1); }

  // Also adds up what arrives with the populations whose bits are set in `chosen`. Next to a quadratic wall,
  // that includes the fluid that slides along it.
  BRUIT_INLINE NodeFlow flow(NodeId node, std::uint32_t chosen, double& chosen_sum) const {
    return with_stencil(lattice(), [&]<class L>(L) {
      double f[L::q];
      arrivals<L>(node, f);
      if (chosen != 0) {
        each<L::q>([&]<int i>() { chosen_sum += (chosen >> i & 1) != 0 ? f[i] : 0; });
        if (const Site here = site(node); state_.corrections != nullptr && here.flags > role_flag) {
          const double sliding = correction(here, L::pairs + refill_row) * refill_exchange() / refill_rate;
          each<L::q - 1>([&]<int k>() {
            chosen_sum -= (chosen >> (k + 1) & sharing(here) >> opposite(k + 1) & 1) != 0 ? sliding : 0;
          });
        }
      }
      const Moments<double> m = moments<L>(f);
      const Vec3 momentum = m.momentum + force() * 0.5;
      return NodeFlow{m.density, standard() ? momentum / (1 + m.density) : momentum};
    });
  }

  BRUIT_INLINE NodeFlow flow(NodeId node) const {
    double unused = 0;
    return flow(node, 0, unused);
  }

  // The fluid's own, without an eddy model's or a sponge's.
  template <class L>
  BRUIT_INLINE double viscosity(NodeId node) const {
    if (state_.rheology == nullptr) {
      return state_.viscosity;
    }
    double f[L::q];
    arrivals<L>(node, f);
    Moments<double> m = moments<L>(f);
    const double inertia = standard() ? 1 + m.density : 1;
    m.velocity = m.momentum / inertia;
    const double size = root(nonequilibrium_stress<L>(f, m).squared()) / inertia;
    return (relaxation_time_of(state_.rheology, size) - 0.5) / 3;
  }

  // The fluid's own, where the velocity's gradient and its transpose add up to `rate`.
  BRUIT_INLINE double relaxation_time_at(const Symmetric<float>& rate) const {
    double tau = 0.5 + 3 * state_.viscosity;
    for (int round = 0; round < 3 && state_.rheology != nullptr; ++round) {
      tau = relaxation_time_of(state_.rheology, tau / 3 * root(rate.squared()));
    }
    return tau;
  }

 private:
  BRUIT_INLINE Numbers numbers(void* data) const { return {data, state_.method.precision}; }
  BRUIT_INLINE std::int64_t in_table(const Site& site, int row, int rows) const {
#ifdef __CUDA_ARCH__
    return static_cast<std::int64_t>(table_slot(site.record, row, rows, 1));
#else
    return static_cast<std::int64_t>(table_slot(site.record, row, rows, state_.layout.granule));
#endif
  }

  State state_;
  int q_;
  bool odd_;
};

}  // namespace bruit::lbm
