// A pack of consecutive nodes' way to their populations and boundary data: what a CPU thread works with.
#pragma once

#include <algorithm>

#include "compute/built_with.hpp"
#include "compute/pack.hpp"
#include "lbm/layout/state.hpp"

namespace bruit::lbm {

// What the layout says of a pack.
struct PackSite {
  // `start` is a multiple of `width`.
  BRUIT_INLINE PackSite(const LayoutView& layout, NodeId start, int width, int q, bool is_odd)
      : first(start), odd(is_odd) {
    const Group& group = layout.groups[static_cast<unsigned>(first) / group_size];
    const int lane = static_cast<int>(static_cast<unsigned>(first) % group_size);
    const std::uint32_t all = (1U << width) - 1;
    live = all;
    if (first < layout.first || first + width > layout.end) {
      live = (all << std::max(layout.first - first, 0)) & (all >> std::max(first + width - layout.end, 0));
    }
    has_record = group.has_record(lane);
    record = group.record(lane);
    segment = layout.segments + std::size_t{group.segment(lane)} * segment_length(q);
    segment_starts = odd ? group.segment_starts >> lane & all & ~1U : 0;
    is_whole = live == all && segment_starts == 0;
    // The populations already take more streams than a core follows by itself.
    __builtin_prefetch(&group + 16);
    __builtin_prefetch(layout.flags + record + 64);
    if (odd) {
      __builtin_prefetch(segment + 64);
      __builtin_prefetch(segment + 80);
    }
  }

  NodeId first;
  bool odd;
  bool has_record;
  bool is_whole;  // every lane is live, and in one segment if that matters
  std::uint32_t live;
  std::uint32_t record;
  const std::int32_t* segment;
  std::uint32_t segment_starts;
};

// Kept by the caller from pack to pack. Masks that are read from memory cost less than ones worked out again.
template <class L, class Set>
struct PackScratch {
  std::int64_t own[L::q];  // each link's own slot, from the pack's place in the first array
  std::int64_t pair_starts[L::q];
  typename Set::Mask cuts[L::q];

  explicit PackScratch(const LayoutView& layout) : own(), pair_starts(), cuts() {
    for (int link = 1; link < L::q; ++link) {
      pair_starts[link] = layout.pair_start(link);
      own[link] = pair_starts[link] + layout.own_offset(link);
    }
  }
};

// An `interior` pack is whole and has no record, which leaves it a short path with no branches.
template <class L, class Set, bool interior>
class NodePack {
 public:
  using Number = compute::Pack<Set>;
  using Real = typename Set::Real;
  using Mask = typename Set::Mask;
  using Scratch = PackScratch<L, Set>;
  static constexpr int width = Set::width;
  // An x86 without AVX2 is too rare to repay the time that compiling for speed takes.
  static constexpr bool is_fallback = compute::built_for_x86 && width * sizeof(Real) == 16;

  BRUIT_INLINE NodePack(const StepView<Real>& view, const PackSite& site, Scratch& scratch)
      : view_(view), site_(site), scratch_(scratch) {
    if constexpr (!interior) {
      static constexpr std::uint32_t no_flags[width] = {};
      const std::uint32_t* flags = site.has_record ? view.layout.flags + site.record : no_flags;
      with_cuts_ = Set::bits_of(Set::having(flags, ~role_flag));
      with_role_ = Set::bits_of(Set::having(flags, role_flag));
      each<L::q - 1>([&]<int k>() { scratch.cuts[k + 1] = Set::having(flags, 2U << k); });
      asm("" : "+m"(scratch));
    }
  }

  BRUIT_INLINE void load(Number (&f)[L::q]) const { is_fallback ? load_apart(f) : load_inline(f); }
  BRUIT_INLINE void store(const Number (&f)[L::q]) const { is_fallback ? store_apart(f) : store_inline(f); }
  BRUIT_INLINE bool has_cuts() const { return with_cuts_ != 0; }
  BRUIT_INLINE Mask is_cut(int link) const { return scratch_.cuts[link]; }
  BRUIT_INLINE Number mix(int link) const {
    return Number::load(view_.layout.mixes + std::size_t{site_.record} * mix_rows(L::q) +
                        (link - 1) / 2 * width);
  }
  BRUIT_INLINE Number correction(int row) const {
    return Number::load(view_.corrections + std::size_t{site_.record} * correction_rows(L::q) + row * width);
  }
  BRUIT_INLINE Number if_plain(const Number& value) const {
    return select(Set::mask_of(with_cuts_ | with_role_), Number(0), value);
  }

  BRUIT_INLINE bool has_role() const { return with_role_ != 0; }
  BRUIT_INLINE Number sponge() const {
    Real steps[width];
    for (int lane = 0; lane < width; ++lane) {
      steps[lane] = role(lane).sponge * static_cast<Real>(view_.drives[role(lane).opening].sponge);
    }
    return Number::load(steps);
  }
  BRUIT_INLINE Number unless_driven() const {
    Real ones[width];
    for (int lane = 0; lane < width; ++lane) {
      ones[lane] = role(lane).is_driven() ? 0 : 1;
    }
    return Number::load(ones);
  }
  BRUIT_INLINE Vec<Number> acceleration() const {
    Vec<Number> result = {Number(0), Number(0), Number(0)};
    for (std::uint32_t left = with_role_; left != 0;) {
      const int opening = role(__builtin_ctz(left)).opening;
      std::uint32_t accelerated = 0;
      for (int lane = 0; lane < width; ++lane) {
        const bool shares = role(lane).opening == opening;
        accelerated |= static_cast<std::uint32_t>(shares && role(lane).accelerated) << lane;
        left &= ~(static_cast<std::uint32_t>(shares) << lane);
      }
      each<3>([&]<int axis>() {
        result[axis] =
            select(Set::mask_of(accelerated), Number(view_.drives[opening].acceleration[axis]), result[axis]);
      });
    }
    return result;
  }
  BRUIT_INLINE void add_pushes(Number (&f)[L::q]) const {
    for (std::uint32_t left = with_role_ & with_cuts_; left != 0; left &= left - 1) {
      const int lane = __builtin_ctz(left);
      if (role(lane).push_row >= 0) {
        const Number flow = select(Set::mask_of(1U << lane),
                                   Number(view_.drives[role(lane).opening].flow[site_.odd]), Number(0));
        const float* pushes = view_.layout.pushes + push_slot(role(lane).push_row, L::q, 0, site_.odd);
        each<L::q - 1>([&]<int k>() { f[k + 1] += flow * Number(pushes[2 * (k + 1)]); });
      }
    }
  }

  // For any nodes on a side with the rule of Zou and He. The copy lets `f` stay in registers.
  BRUIT_INLINE void meet_side(Number (&f)[L::q]) const {
    if (view_.layout.sides != nullptr && has_role()) {
      Number copy[L::q];
      each<L::q>([&]<int i>() { copy[i] = f[i]; });
      side_rule(copy, view_, view_.layout.roles + site_.record, with_role_, site_.odd);
      each<L::q>([&]<int i>() { f[i] = copy[i]; });
    }
  }

  BRUIT_INLINE void report_unless(Mask sound) const {
    if (const std::uint32_t runaways = site_.live & ~Set::bits_of(sound); runaways != 0) {
      compute::store_first(&view_.controls->first_runaway, site_.first + __builtin_ctz(runaways) + 1);
    }
  }

 private:
  static constexpr int prefetch_distance = 256 / sizeof(Real);

  BRUIT_INLINE const Role& role(int lane) const { return view_.layout.roles[site_.record + lane]; }

  BRUIT_INLINE void load_inline(Number (&f)[L::q]) const {
    const auto ask_ahead = [](const Real* slot) { __builtin_prefetch(slot + prefetch_distance, 1); };
    if (has_whole_slots()) {
      return for_whole_slots([&]<int link>(const Real* slot) {
        ask_ahead(slot);
        f[opposite(link)] = Number::load(slot);
      });
    }
    for_parts_of_slots([&]<int link, bool is_first>(Mask mask, const Real* slot) {
      if constexpr (is_first) {
        ask_ahead(slot);
        f[opposite(link)] = Number(0);
      }
      f[opposite(link)].load_where(mask, slot);
    });
  }
  BRUIT_INLINE void store_inline(const Number (&f)[L::q]) const {
    // Stops the compiler from keeping every address of the load through the collision.
    asm("" : "+m"(scratch_));
    if (has_whole_slots()) {
      for_whole_slots([&]<int link>(Real* slot) { f[link].store(slot); });
    } else if constexpr (Set::masks_quickly) {
      for_parts_of_slots([&]<int link, bool>(Mask mask, Real* slot) { f[link].store_where(mask, slot); });
    } else {
      Real values[L::q][width];
      each<L::q>([&]<int link>() { f[link].store(values[link]); });
      store_by_lanes(values, view_, site_);
    }
  }
  [[gnu::noinline]] static void store_by_lanes(const Real (&values)[L::q][width], const StepView<Real>& view,
                                               const PackSite& site) {
    const std::int32_t* segment = site.segment;
    const LayoutView layout = view.layout;
    for (int lane = 0; lane < width; ++lane) {
      segment += (site.segment_starts >> lane & 1) * segment_length(L::q);
      if ((site.live >> lane & 1) == 0) {
        continue;
      }
      const std::uint32_t moves = !site.odd ? 0 : site.has_record ? ~layout.flags[site.record + lane] : ~0U;
      Real* pair = view.rest + site.first + lane;
      *pair = values[0][lane];
      pair -= layout.stride;
      each<L::q - 1>([&]<int k>() {
        const std::int32_t own = layout.own_offset(k + 1);
        pair += k % 2 == 0 ? 2 * std::int64_t{layout.stride} : 0;
        // Without a branch, which no processor could foresee.
        pair[own ^ ((own ^ segment[k]) & -static_cast<std::int32_t>(moves >> (k + 1) & 1))] =
            values[k + 1][lane];
      });
    }
  }
  [[gnu::noinline, gnu::flatten]] void load_apart(Number (&f)[L::q]) const { load_inline(f); }
  [[gnu::noinline, gnu::flatten]] void store_apart(const Number (&f)[L::q]) const { store_inline(f); }

  // Long and seldom used, so it is compiled once for all collisions.
  [[gnu::noinline, gnu::flatten]] static void side_rule(Number (&f)[L::q], const StepView<Real>& view,
                                                        const Role* roles, std::uint32_t lanes, bool odd) {
    std::uint32_t unknown[width] = {};
    SideValues<Number> all_values = {{Number(0), Number(0), Number(0)}, Number(0), Number(0)};
    for (; lanes != 0; lanes &= lanes - 1) {
      if (const int lane = __builtin_ctz(lanes); roles[lane].side_row >= 0) {
        const SideNode& side = view.layout.sides[roles[lane].side_row];
        const SideValues<Number> values = side.values<Number>(view.drives[side.opening].flow[odd]);
        const Number here = select(Set::mask_of(1U << lane), Number(1), Number(0));
        unknown[lane] = side.unknown;
        all_values.velocity += values.velocity * here;
        all_values.density += values.density * here;
        all_values.holds_density += values.holds_density * here;
      }
    }
    zou_he<L>(
        f, [&](int link) { return select(Set::having(unknown, 1U << link), Number(1), Number(0)); },
        all_values, view.standard);
  }

  // Whether one address serves every lane.
  BRUIT_INLINE bool has_whole_slots() const {
    return interior || (site_.is_whole && !(site_.odd && has_cuts()));
  }
  BRUIT_INLINE Real* own(int link) const { return view_.rest + site_.first + scratch_.own[link]; }
  BRUIT_INLINE Real* beside(int link, const std::int32_t* segment) const {
    return view_.rest + site_.first + (scratch_.pair_starts[link] + segment[link - 1]);
  }
  template <class Body>
  BRUIT_INLINE static void each_link(Body body) {
    each<L::q - 1>([&]<int k>() { body.template operator()<k + 1>(); });
  }

  // Calls whole<link>(address).
  template <class Whole>
  BRUIT_INLINE void for_whole_slots(Whole whole) const {
    whole.template operator()<0>(own(0));
    if (site_.odd) {
      each_link([&]<int link>() { whole.template operator()<link>(beside(link, site_.segment)); });
    } else {
      each_link([&]<int link>() { whole.template operator()<link>(own(link)); });
    }
  }

  // Calls part<link, is_first>(mask, address) for each link's several addresses.
  template <class Part>
  BRUIT_INLINE void for_parts_of_slots(Part part) const {
    const std::int32_t* segment = site_.segment;
    const Mask live = Set::mask_of(site_.live);
    part.template operator()<0, true>(live, own(0));
    if (!site_.odd) {
      return each_link([&]<int link>() { part.template operator()<link, true>(live, own(link)); });
    }
    std::uint32_t starts = site_.segment_starts;
    const auto next_lanes = [&](std::uint32_t from) { return Set::mask_of(from & (starts - 1) & ~starts); };
    const Mask first_lanes = next_lanes(site_.live);
    each_link([&]<int link>() {
      part.template operator()<link, true>(Set::without(first_lanes, is_cut(link)), beside(link, segment));
    });
    while (starts != 0) {
      const std::uint32_t from = site_.live & (starts | -starts);
      starts &= starts - 1;
      segment += segment_length(L::q);
      const Mask lanes = next_lanes(from);
      each_link([&]<int link>() {
        part.template operator()<link, false>(Set::without(lanes, is_cut(link)), beside(link, segment));
      });
    }
    // Only owned nodes have cuts.
    each_link([&]<int link>() { part.template operator()<link, false>(is_cut(link), own(link)); });
  }

  const StepView<Real>& view_;
  const PackSite& site_;
  Scratch& scratch_;
  std::uint32_t with_cuts_ = 0;
  std::uint32_t with_role_ = 0;
};

}  // namespace bruit::lbm
