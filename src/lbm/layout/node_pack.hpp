// A pack of consecutive nodes' way to their populations and boundary data: what a CPU thread works with.
#pragma once

#include <algorithm>

#include "compute/pack.hpp"
#include "lbm/state.hpp"

namespace bruit::lbm {

template <class L, class Set>
class NodePack {
 public:
  using Number = compute::Pack<Set>;
  using Real = typename Set::Real;
  using Mask = typename Set::Mask;
  static constexpr int width = Set::width;

  // `first` is a multiple of the width.
  BRUIT_INLINE NodePack(const StepView<Real>& view, NodeId first, bool odd)
      : view_(view), first_(first), odd_(odd) {
    const LayoutView& layout = view.layout;
    const Group& group = layout.groups[first / group_size];
    const int lane = first % group_size;
    if (first < layout.first || first + width > layout.end) {
      live_ = (all << std::max(layout.first - first, 0)) & (all >> std::max(first + width - layout.end, 0));
    }
    if (group.has_record(lane)) {
      record_ = group.record(lane);
      flags_ = layout.flags + record_;
      with_cuts_ = Set::bits_of(Set::having(flags_, ~role_flag));
      with_role_ = Set::bits_of(Set::having(flags_, role_flag));
    }
    segment_ = layout.segments + std::size_t{group.segment(lane)} * segment_length(L::q);
    segment_starts_ = group.segment_starts >> lane & all & ~1U;
  }

  BRUIT_INLINE void load(Number (&f)[L::q]) const {
    each<L::q>([&]<int i>() { f[i] = Number(0); });
    for_each_slot(
        [&]<int link>(const Real* slot) {
          __builtin_prefetch(slot + prefetch_distance, 1);
          f[opposite(link)] = Number::load(slot);
        },
        [&]<int link>(Mask mask, const Real* slot) { __builtin_prefetch(slot + prefetch_distance, 1); f[opposite(link)].load_where(mask, slot); });
  }
  BRUIT_INLINE void store(const Number (&f)[L::q]) const {
    for_each_slot([&]<int link>(Real* slot) { f[link].store(slot); },
                  [&]<int link>(Mask mask, Real* slot) { f[link].store_where(mask, slot); });
  }

  BRUIT_INLINE bool has_cuts() const { return with_cuts_ != 0; }
  BRUIT_INLINE Mask is_cut(int link) const { return Set::having(flags_, 1U << link); }
  BRUIT_INLINE Number mix(int link) const {
    return Number::load(view_.layout.mixes + std::size_t{view_.layout.records} * ((link - 1) / 2) + record_);
  }
  BRUIT_INLINE Number if_plain(const Number& value) const {
    return select(Set::mask_of(with_cuts_ | with_role_), Number(0), value);
  }

  BRUIT_INLINE bool has_role() const { return with_role_ != 0; }
  BRUIT_INLINE Number sponge() const {
    std::int16_t steps[width];
    each<width>([&]<int lane>() { steps[lane] = role(lane).sponge; });
    return Number::load(steps);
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
        const Number flow =
            select(Set::mask_of(1U << lane), Number(view_.drives[role(lane).opening].flow[odd_]), Number(0));
        const float* pushes = view_.layout.pushes + push_slot(role(lane).push_row, L::q, 0, odd_);
        each<L::q - 1>([&]<int k>() { f[k + 1] += flow * Number(pushes[2 * (k + 1)]); });
      }
    }
  }

  // Calls body(unknown, values) if any node is on a side with the rule of Zou and He.
  template <class Body>
  BRUIT_INLINE void if_on_side(Body body) const {
    if (view_.layout.sides == nullptr || !has_role()) {
      return;
    }
    std::uint32_t unknown[width] = {};
    SideValues<Number> all_values = {{Number(0), Number(0), Number(0)}, Number(0), Number(0)};
    for (std::uint32_t left = with_role_; left != 0; left &= left - 1) {
      if (const int lane = __builtin_ctz(left); role(lane).side_row >= 0) {
        const SideNode& side = view_.layout.sides[role(lane).side_row];
        const SideValues<Number> values = side.values<Number>(view_.drives[side.opening].flow[odd_]);
        const Number here = select(Set::mask_of(1U << lane), Number(1), Number(0));
        unknown[lane] = side.unknown;
        all_values.velocity += values.velocity * here;
        all_values.density += values.density * here;
        all_values.holds_density += values.holds_density * here;
      }
    }
    body([&](int link) { return select(Set::having(unknown, 1U << link), Number(1), Number(0)); }, all_values);
  }

  BRUIT_INLINE void report_unless(Mask sound) const {
    if (const std::uint32_t runaways = live_ & ~Set::bits_of(sound); runaways != 0) {
      compute::store_first(&view_.controls->first_runaway, first_ + __builtin_ctz(runaways) + 1);
    }
  }

 private:
  static constexpr std::uint32_t all = (1U << width) - 1;
  static constexpr int prefetch_distance = 256 / sizeof(Real);

  BRUIT_INLINE const Role& role(int lane) const { return view_.layout.roles[record_ + lane]; }

  // Calls whole<link>(address) where one address serves every lane, and part<link>(mask, address) otherwise.
  template <class Whole, class Part>
  BRUIT_INLINE void for_each_slot(Whole whole, Part part) const {
    const auto own = [&](int link) { return view_.pair_of(link) + (first_ + view_.layout.own_offset(link)); };
    const auto beside = [&](const std::int32_t* segment, int link) {
      return view_.pair_of(link) + (first_ + segment[link - 1]);
    };
    if (live_ == all && !odd_) {
      whole.template operator()<0>(view_.rest + first_);
      each<L::q - 1>([&]<int k>() { whole.template operator()<k + 1>(own(k + 1)); });
      return;
    }
    if (live_ == all && (with_cuts_ | segment_starts_) == 0) {
      whole.template operator()<0>(view_.rest + first_);
      each<L::q - 1>([&]<int k>() { whole.template operator()<k + 1>(beside(segment_, k + 1)); });
      return;
    }
    const Mask live = Set::mask_of(live_);
    const std::uint32_t* cuts = odd_ ? flags_ : all_flags;
    part.template operator()<0>(live, view_.rest + first_);
    if (has_cuts() || !odd_) {
      each<L::q - 1>(
          [&]<int k>() { part.template operator()<k + 1>(live & Set::having(cuts, 2U << k), own(k + 1)); });
    }
    const std::int32_t* segment = segment_;
    std::uint32_t starts = segment_starts_;
    for (std::uint32_t left = odd_ ? live_ : 0; left != 0; segment += segment_length(L::q)) {
      const std::uint32_t before_next = (starts - 1) & ~starts;
      const Mask lanes = Set::mask_of(left & before_next);
      each<L::q - 1>([&]<int k>() {
        part.template operator()<k + 1>(lanes & ~Set::having(cuts, 2U << k), beside(segment, k + 1));
      });
      left &= ~before_next;
      starts &= starts - 1;
    }
  }

  static constexpr std::uint32_t no_flags[16] = {};
  static constexpr std::uint32_t all_flags[16] = {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U,
                                                  ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};

  const StepView<Real>& view_;
  NodeId first_;
  bool odd_;
  std::uint32_t live_ = all;
  std::uint32_t record_ = 0;
  const std::uint32_t* flags_ = no_flags;
  std::uint32_t with_cuts_ = 0;
  std::uint32_t with_role_ = 0;
  const std::int32_t* segment_;
  std::uint32_t segment_starts_;
};

}  // namespace bruit::lbm
