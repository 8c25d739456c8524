// One node's way to its populations and its boundary data: what a GPU thread works with.
#pragma once

#include "lbm/state.hpp"

namespace bruit::lbm {

// Loads that the compiler will not merge with earlier ones. Reading the index again after the collision,
// from the first-level cache, is cheaper than the registers that would hold it.
__device__ __forceinline__ void load_again(const std::int32_t* address, std::int32_t* four) {
  asm volatile("ld.global.nc.v4.s32 {%0, %1, %2, %3}, [%4];"
               : "=r"(four[0]), "=r"(four[1]), "=r"(four[2]), "=r"(four[3])
               : "l"(address));
}

template <class L, class Real, bool odd>
class Node {
 public:
  using Number = Real;

  // `leaves_cache` says that nothing will read the results soon, so they may be evicted first.
  __device__ __forceinline__ Node(const StepView<Real>& view, NodeId node, bool leaves_cache)
      : view_(view), node_(node), leaves_cache_(leaves_cache) {
    const LayoutView& layout = view.layout;
    const uint4 words =
        __ldg(reinterpret_cast<const uint4*>(layout.groups + static_cast<unsigned>(node) / group_size));
    const Group group = {words.x, words.y, words.z, words.w};
    const int lane = static_cast<unsigned>(node) % group_size;
    record_ = group.record(lane);
    segment_ = group.segment(lane);
    flags_ = group.has_record(lane) ? __ldg(layout.flags + record_) : 0;
    load_offsets();
    each<(L::pairs + 1) / 2>([&]<int k>() { mixes_[k] = 0; });
    if (group.has_record(lane)) {
      const auto* mixes = reinterpret_cast<const std::uint16_t*>(layout.mixes) + record_;
      each<L::pairs>([&]<int pair>() {
        mixes_[pair / 2] |= std::uint32_t{__ldg(mixes + std::size_t{layout.records} * pair)} << pair % 2 * 16;
      });
    }
  }

  __device__ __forceinline__ void load(Real (&f)[L::q]) const {
    f[0] = __ldcg(view_.rest + node_);
    each<L::q - 1>([&]<int k>() { f[opposite(k + 1)] = __ldcg(slot(k + 1)); });
  }
  __device__ __forceinline__ void store(const Real (&f)[L::q]) {
    if constexpr (odd) {
      asm volatile("" : "+r"(segment_), "+r"(node_), "+r"(flags_));
      load_offsets();
    }
    if (odd && leaves_cache_) {
      __stcs(view_.rest + node_, f[0]);
      each<L::q - 1>([&]<int k>() { __stcs(slot(k + 1), f[k + 1]); });
    } else {
      view_.rest[node_] = f[0];
      each<L::q - 1>([&]<int k>() { *slot(k + 1) = f[k + 1]; });
    }
  }

  __device__ __forceinline__ bool has_cuts() const { return flags_ > role_flag; }
  __device__ __forceinline__ bool is_cut(int link) const { return (flags_ & 1U << link) != 0; }
  __device__ __forceinline__ Real mix(int link) const {
    const int pair = (link - 1) / 2;
    std::uint32_t both = mixes_[pair / 2];
    // Keeps the converted value from being held in a register between the two uses.
    asm volatile("" : "+r"(both));
    return static_cast<std::int16_t>(both >> pair % 2 * 16);
  }
  __device__ __forceinline__ Real if_plain(Real value) const { return flags_ == 0 ? value : 0; }

  __device__ __forceinline__ bool has_role() const { return (flags_ & role_flag) != 0; }
  __device__ __forceinline__ Real sponge() const {
    return role().sponge * static_cast<Real>(view_.drives[role().opening].sponge);
  }
  __device__ __forceinline__ Vec<Real> acceleration() const {
    return role().accelerated ? view_.drives[role().opening].acceleration.template as<Real>() : Vec<Real>{};
  }
  __device__ __forceinline__ void add_pushes(Real (&f)[L::q]) const {
    if (has_role() && role().push_row >= 0) {
      const auto flow = static_cast<Real>(view_.drives[role().opening].flow[odd]);
      const float* pushes = view_.layout.pushes + push_slot(role().push_row, L::q, 0, odd);
      each<L::q - 1>([&]<int k>() { f[k + 1] += flow * __ldg(pushes + 2 * (k + 1)); });
    }
  }

  // Calls body(unknown, values) if the node is on a side with the rule of Zou and He.
  template <class Body>
  __device__ __forceinline__ void if_on_side(Body body) const {
    if (view_.layout.sides != nullptr && has_role() && role().side_row >= 0) {
      const SideNode& side = view_.layout.sides[role().side_row];
      const std::uint32_t unknown = side.unknown;
      body([&](int link) { return (unknown & 1U << link) != 0 ? Real(1) : Real(0); },
           side.values<Real>(view_.drives[side.opening].flow[odd]));
    }
  }

  __device__ __forceinline__ void report_unless(bool sound) const {
    if (!sound) {
      compute::store_first(&view_.controls->first_runaway, node_ + 1);
    }
  }

 private:
  __device__ __forceinline__ const Role& role() const { return view_.layout.roles[record_]; }
  __device__ __forceinline__ void load_offsets() {
    if constexpr (odd) {
      const std::int32_t* segment = view_.layout.segments + std::size_t{segment_} * segment_length(L::q);
      each<segment_length(L::q) / 4>([&]<int k>() { load_again(segment + 4 * k, offsets_ + 4 * k); });
    }
  }
  __device__ __forceinline__ Real* slot(int link) const {
    const std::int32_t offset = odd && !is_cut(link) ? offsets_[link - 1] : view_.layout.own_offset(link);
    return view_.pair_of(link) + (node_ + offset);
  }

  const StepView<Real>& view_;
  NodeId node_;
  bool leaves_cache_;
  std::uint32_t record_;
  std::uint32_t segment_;
  std::uint32_t flags_;
  std::int32_t offsets_[segment_length(L::q)];
  std::uint32_t mixes_[(L::pairs + 1) / 2];  // two to a register
};

}  // namespace bruit::lbm
