// One node's way to its populations in device memory: what a GPU thread works with.
#pragma once

#include "lbm/layout/node_rules.cuh"

namespace bruit::lbm {

// Loads that the compiler will not merge with earlier ones. Reading the index again after the collision,
// from the first-level cache, is cheaper than the registers that would hold it.
__device__ __forceinline__ void load_again(const std::int32_t* address, std::int32_t* four) {
  asm volatile("ld.global.nc.v4.s32 {%0, %1, %2, %3}, [%4];"
               : "=r"(four[0]), "=r"(four[1]), "=r"(four[2]), "=r"(four[3])
               : "l"(address));
}

__device__ __forceinline__ Group group_of(const LayoutView& layout, NodeId node) {
  const uint4 words =
      __ldg(reinterpret_cast<const uint4*>(layout.groups + static_cast<unsigned>(node) / group_size));
  return {words.x, words.y, words.z, words.w};
}

// Odd and even steps differ only in their loads and stores. A wavefront runs both at once, and two copies of
// the collision would not fit in the cache for instructions.
template <class L, class Real>
class Node : public NodeRules<L, Real> {
 public:
  // `leaves_cache` says that nothing will read the results soon, so they may be evicted first.
  __device__ __forceinline__ Node(const StepView<Real>& view, NodeId node, bool odd, bool leaves_cache)
      : Node(view, node, odd, leaves_cache, group_of(view.layout, node),
             static_cast<unsigned>(node) % group_size) {}

  __device__ __forceinline__ void load(Real (&f)[L::q]) {
    f[0] = __ldcg(view_.rest + node_);
    if (odd_) {
      each<L::q - 1>([&]<int k>() { f[opposite(k + 1)] = __ldcg(odd_slot(k + 1)); });
    } else {
      each<L::q - 1>([&]<int k>() { f[opposite(k + 1)] = __ldcg(own_slot(k + 1)); });
    }
    this->load_corrections();
  }
  __device__ __forceinline__ void store(const Real (&f)[L::q]) {
    asm volatile("" : "+r"(segment_), "+r"(node_), "+r"(flags_));
    if (!odd_) {
      view_.rest[node_] = f[0];
      each<L::q - 1>([&]<int k>() { *own_slot(k + 1) = f[k + 1]; });
      return;
    }
    load_offsets();
    if (leaves_cache_) {
      __stcs(view_.rest + node_, f[0]);
      each<L::q - 1>([&]<int k>() { __stcs(odd_slot(k + 1), f[k + 1]); });
    } else {
      view_.rest[node_] = f[0];
      each<L::q - 1>([&]<int k>() { *odd_slot(k + 1) = f[k + 1]; });
    }
  }

  __device__ __forceinline__ void report_unless(bool sound) const {
    if (!sound) {
      compute::store_first(&view_.controls->first_runaway, node_ + 1);
    }
  }

 private:
  using Rules = NodeRules<L, Real>;
  using Rules::flags_;
  using Rules::odd_;
  using Rules::view_;

  __device__ __forceinline__ Node(const StepView<Real>& view, NodeId node, bool odd, bool leaves_cache,
                                  const Group& group, int lane)
      : Rules(view, odd, group.has_record(lane), group.record(lane)),
        node_(node),
        leaves_cache_(leaves_cache),
        segment_(group.segment(lane)) {
    if (odd) {
      load_offsets();
    }
  }

  __device__ __forceinline__ void load_offsets() {
    const std::int32_t* segment = view_.layout.segments + std::size_t{segment_} * segment_length(L::q);
    each<segment_length(L::q) / 4>([&]<int k>() { load_again(segment + 4 * k, offsets_ + 4 * k); });
  }
  __device__ __forceinline__ Real* own_slot(int link) const {
    return view_.pair_of(link) + (node_ + view_.layout.own_offset(link));
  }
  __device__ __forceinline__ Real* odd_slot(int link) const {
    const std::int32_t offset = this->is_cut(link) ? view_.layout.own_offset(link) : offsets_[link - 1];
    return view_.pair_of(link) + (node_ + offset);
  }

  NodeId node_;
  bool leaves_cache_;
  std::uint32_t segment_;
  std::int32_t offsets_[segment_length(L::q)];
};

}  // namespace bruit::lbm
