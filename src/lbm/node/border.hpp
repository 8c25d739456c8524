// The border between two levels, which overlap by a few cells. Both have the same speed of sound, so velocity
// and density need no scaling.
//
// Before each of its steps, a node at the edge of a level (a receiver) is given its populations. Their
// density, velocity and stress come from a fit to the nearby nodes of the other level (its donors). The
// stress is that of the fitted velocity's gradient, so the ringing of one level's stress cannot reach the
// other.
//
// A fit misses the flow by a little, and the two levels count the same flow a little differently. Left alone,
// that would lose fluid, and make a jump in pressure that grows as the Mach number falls. So each connected
// piece of a border adds two offsets to the densities that it gives. The one for both levels takes back the
// mass that the receivers have gained so far. The other, opposite in the two, grows until their mean
// pressures agree in the overlap.
#pragma once

#include "lbm/collision/central.hpp"
#include "lbm/node/reader.hpp"

namespace bruit::lbm {

struct alignas(16) DonorFlow {
  enum When { now, halfway };  // through the last step

  NodeFlow at[2];
};

struct ReadDonors {
  Reader reader;
  const NodeId* nodes;
  DonorFlow* flows;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    const NodeFlow now = reader.flow(nodes[i]);
    const NodeFlow before = flows[i].at[DonorFlow::now];
    flows[i] = {{now, {(before.density + now.density) / 2, (before.velocity + now.velocity) / 2}}};
  }
};

// A donor's weights in a receiver's values. The receivers of a run take turns in the list of terms, so that a
// GPU's threads read side by side.
struct alignas(8) BorderTerm {
  static constexpr int stride = compute::tally_run;
  static constexpr int batch = 12;  // that are read together, and to which a receiver's terms are padded

  int donor = 0;
  float density = 0;
  float velocity = 0;
  Vec<float> gradient = {};  // for each of the receiver's cells
};

struct Receiver {
  NodeId node = 0;
  int first_term = 0;
  int end_term = 0;
  std::uint32_t kept = 0;  // bit i: population i stays as it arrived
  float weight = 0;        // in its piece's sum
  bool compares = false;   // its density with the other level's, and is given nothing
};

// Of one piece of a border.
struct Balance {
  enum Sum { gain_sum, jump_sum };
  // The parts of each error that one step of the coarser level answers. Sound crosses the overlap in seven.
  static constexpr double mass_rate = 0.1;
  static constexpr double jump_rate = 0.05;

  double gained = 0;  // mass, for each cell of the border
  double lean = 0;    // added to the finer level's density, and taken from the coarser's
};

struct UpdateBalances {
  compute::Tally* sums;
  Balance* balances;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    balances[i].gained += sums[i].sum(Balance::gain_sum);
    balances[i].lean -= Balance::jump_rate * sums[i].sum(Balance::jump_sum);
    sums[i] = {};
  }
};

struct FillReceivers {
  using L = Stencil<27>;

  Reader reader;
  const Receiver* receivers;
  const int* pieces;  // for each run of receivers
  const BorderTerm* terms;
  const DonorFlow* donors;
  const Balance* balances;
  double side;  // 1 on the finer level, and -1 on the coarser
  DonorFlow::When when;

  BRUIT_INLINE int total(std::int64_t run) const { return pieces[run]; }

  // As central moments, without a trace.
  BRUIT_INLINE void set_stress(Cube<double>& k, const Vec3 (&slopes)[3]) const {
    const double swelling = (slopes[0].x + slopes[1].y + slopes[2].z) * (2.0 / 3);
    const Symmetric<double> rate = {2 * slopes[0].x - swelling, 2 * slopes[1].y - swelling,
                                    2 * slopes[2].z - swelling, slopes[0].y + slopes[1].x,
                                    slopes[0].z + slopes[2].x,  slopes[1].z + slopes[2].y};
    const double factor = reader.relaxation_time_at(rate) * (-1.0 / 3);
    k[2][0][0] = factor * rate.xx;
    k[0][2][0] = factor * rate.yy;
    k[0][0][2] = factor * rate.zz;
    k[1][1][0] = factor * rate.xy;
    k[1][0][1] = factor * rate.xz;
    k[0][1][1] = factor * rate.yz;
    add_implied_moments<L>(k, 1);
  }

  BRUIT_INLINE compute::Tally operator()(std::int64_t index) const {
    const Receiver receiver = receivers[index];
    compute::Tally tally;
    if (receiver.first_term == receiver.end_term) {
      return tally;
    }
    NodeFlow flow;
    Vec3 slopes[3];
    for (int k = receiver.first_term; k < receiver.end_term; k += BorderTerm::batch * BorderTerm::stride) {
      each<BorderTerm::batch>([&]<int n>() {
        const BorderTerm term = terms[k + n * BorderTerm::stride];
        const NodeFlow donor = donors[term.donor].at[when];
        flow.density += term.density * donor.density;
        flow.velocity += donor.velocity * double{term.velocity};
        each<3>([&]<int axis>() { slopes[axis] += donor.velocity * double{term.gradient[axis]}; });
      });
    }
    if (receiver.compares) {
      tally.set(Balance::jump_sum, receiver.weight * (flow.density - reader.flow(receiver.node).density));
      return tally;
    }
    const Balance balance = balances[pieces[index / compute::tally_run]];
    const double density = flow.density + side * balance.lean - Balance::mass_rate * balance.gained;
    const double inertia = reader.standard() ? 1 + density : 1;
    Cube<double> k = {};
    set_stress(k, slopes);
    to_populations<L>(k, flow.velocity);

    std::int64_t slots[L::q];
    reader.arrival_slots<L>(reader.site(receiver.node), slots);
    double gain = 0;
    reader.populations().with_type([&]<class Real>(Real* all) {
      // All are read before any is written, so that a GPU waits for them together.
      Real before[L::q];
      each<L::q>([&]<int i>() { before[i] = all[slots[i]]; });
      each<L::q>([&]<int i>() {
        constexpr double w = L::w(i);
        const auto given = static_cast<Real>(inertia * population<L, i>(k) + w * density);
        all[slots[i]] = (receiver.kept >> i & 1) == 0 ? given : before[i];
        gain += (receiver.kept >> i & 1) == 0 ? double{given} - before[i] : 0;
      });
    });
    tally.set(Balance::gain_sum, receiver.weight * gain);
    return tally;
  }
};

}  // namespace bruit::lbm
