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

// Single precision serves every run, since the fit itself is far less exact.
struct DonorFlow {
  enum When { now, halfway };  // through the last step
  struct alignas(16) Value {
    float density = 0;
    Vec<float> velocity;
  };

  Value at[2];
};

template <class L, class Real>
BRUIT_INLINE DonorFlow::Value value_at(const Reader& reader, const Reader::Site& site) {
  Real f[L::q];
  Reader::meet_walls(site, reader.stored<L, Real>(site), f);
  const Moments<Real> m = moments<L>(f);
  return {static_cast<float>(m.density),
          (reader.standard() ? m.momentum / (1 + m.density) : m.momentum).template as<float>()};
}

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

// The items after the donors move the sums of the last fills into the balances, which saves a launch.
struct ReadDonors {
  Reader reader;
  const NodeId* nodes;
  DonorFlow* flows;
  std::int64_t donors;
  compute::Tally* sums;
  Balance* balances;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    if (const std::int64_t piece = i - donors; piece >= 0) {
      balances[piece].gained += sums[piece].sum(Balance::gain_sum);
      balances[piece].lean -= Balance::jump_rate * sums[piece].sum(Balance::jump_sum);
      sums[piece] = {};
      return;
    }
    const DonorFlow::Value before = flows[i].at[DonorFlow::now];
    const Reader::Site site = reader.site(nodes[i]);
    const DonorFlow::Value now =
        reader.with_type<Stencil<27>>([&]<class L, class Real>() { return value_at<L, Real>(reader, site); });
    flows[i] = {{now, {(before.density + now.density) / 2, (before.velocity + now.velocity) / 2}}};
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
  BRUIT_INLINE void set_stress(Cube<float>& k, const Vec<float> (&slopes)[3]) const {
    const float swelling = (slopes[0].x + slopes[1].y + slopes[2].z) * (2.0F / 3);
    const Symmetric<float> rate = {2 * slopes[0].x - swelling, 2 * slopes[1].y - swelling,
                                   2 * slopes[2].z - swelling, slopes[0].y + slopes[1].x,
                                   slopes[0].z + slopes[2].x,  slopes[1].z + slopes[2].y};
    const auto factor = static_cast<float>(reader.relaxation_time_at(rate) * (-1.0 / 3));
    k[2][0][0] = factor * rate.xx;
    k[0][2][0] = factor * rate.yy;
    k[0][0][2] = factor * rate.zz;
    k[1][1][0] = factor * rate.xy;
    k[1][0][1] = factor * rate.xz;
    k[0][1][1] = factor * rate.yz;
    add_implied_moments<L>(k, 1);
  }

  // Gives the mass that the node gains.
  template <class Real>
  BRUIT_INLINE double fill(const Receiver& receiver, const Reader::Site& site, const DonorFlow::Value& flow,
                           const Vec<float> (&slopes)[3]) const {
    // All are read before any is written, so that a GPU waits for them together.
    Real* slots[L::q];
    Real before[L::q];
    each<L::q>([&]<int i>() {
      slots[i] = &reader.arriving<Real>(site, i);
      before[i] = *slots[i];
    });
    Cube<float> k = {};
    set_stress(k, slopes);
    to_populations<L>(k, flow.velocity);
    const float inertia = reader.standard() ? 1 + flow.density : 1;
    Real gain = 0;
    each<L::q>([&]<int i>() {
      constexpr auto w = static_cast<float>(L::w(i));
      const Real given =
          (receiver.kept >> i & 1) == 0 ? inertia * population<L, i>(k) + w * flow.density : before[i];
      *slots[i] = given;
      gain += given - before[i];
    });
    return gain;
  }

  BRUIT_INLINE compute::Tally operator()(std::int64_t index) const {
    const Receiver receiver = receivers[index];
    compute::Tally tally;
    if (receiver.first_term == receiver.end_term) {
      return tally;
    }
    const Balance balance = balances[pieces[index / compute::tally_run]];
    const Reader::Site site = reader.site(receiver.node);
    // The density, and then the velocity and its slopes. Rows of four suit a CPU's vectors.
    float density = 0;
    float sums[4][4] = {};
    for (int k = receiver.first_term; k < receiver.end_term; k += BorderTerm::batch * BorderTerm::stride) {
      for (int n = 0; n < BorderTerm::batch; ++n) {
        const BorderTerm term = terms[k + n * BorderTerm::stride];
        compute::prefetch(terms + k + n * BorderTerm::stride + (receiver.end_term - receiver.first_term));
        const DonorFlow::Value donor = donors[term.donor].at[when];
        const float values[] = {donor.density, donor.velocity.x, donor.velocity.y, donor.velocity.z};
        const float weights[] = {term.velocity, term.gradient.x, term.gradient.y, term.gradient.z};
        density += term.density * donor.density;
        each<4>([&]<int row>() {
          for (int column = 0; column < 4; ++column) {
            sums[row][column] += weights[row] * values[column];
          }
        });
      }
    }
    const auto vector = [&](int row) { return Vec<float>{sums[row][1], sums[row][2], sums[row][3]}; };
    DonorFlow::Value flow = {density, vector(0)};
    const Vec<float> slopes[] = {vector(1), vector(2), vector(3)};
    reader.with_type<L>([&]<class, class Real>() {
      if (receiver.compares) {
        const float jump = flow.density - value_at<L, Real>(reader, site).density;
        return tally.set(Balance::jump_sum, double{receiver.weight} * jump);
      }
      flow.density += static_cast<float>(side * balance.lean - Balance::mass_rate * balance.gained);
      tally.set(Balance::gain_sum, receiver.weight * fill<Real>(receiver, site, flow, slopes));
    });
    return tally;
  }
};

}  // namespace bruit::lbm
