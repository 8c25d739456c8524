// One node's way to its populations and its boundary data: what a GPU thread works with.
#pragma once

#include "lbm/state.hpp"

namespace bruit::lbm {

template <class L, class Real, bool odd>
class Node {
 public:
  using Number = Real;

  __device__ __forceinline__ Node(const StepView<Real>& view, NodeId node) : view_(view), node_(node) {
    const LayoutView& layout = view.layout;
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(layout.groups + node / group_size));
    const Group group = {words.x, words.y, words.z, words.w};
    const int lane = node % group_size;
    record_ = group.record(lane);
    flags_ = group.has_record(lane) ? __ldg(layout.flags + record_) : 0;
    if constexpr (odd) {
      constexpr int loads = segment_length(L::q) / 4;
      const int4* segment =
          reinterpret_cast<const int4*>(layout.segments) + std::size_t{group.segment(lane)} * loads;
      each<loads>([&]<int k>() {
        const int4 four = __ldg(segment + k);
        offsets_[4 * k] = four.x;
        offsets_[4 * k + 1] = four.y;
        offsets_[4 * k + 2] = four.z;
        offsets_[4 * k + 3] = four.w;
      });
    }
    each<L::pairs>([&]<int pair>() {
      mixes_[pair] =
          group.has_record(lane) ? __ldg(layout.mixes + (std::size_t{layout.records} * pair + record_)) : 0;
    });
  }

  __device__ __forceinline__ void load(Real (&f)[L::q]) const {
    f[0] = view_.rest[node_];
    each<L::q - 1>([&]<int k>() { f[opposite(k + 1)] = *slot(k + 1); });
  }
  __device__ __forceinline__ void store(const Real (&f)[L::q]) const {
    view_.rest[node_] = f[0];
    each<L::q - 1>([&]<int k>() { *slot(k + 1) = f[k + 1]; });
  }

  __device__ __forceinline__ bool has_cuts() const { return flags_ > role_flag; }
  __device__ __forceinline__ bool is_cut(int link) const { return (flags_ & 1U << link) != 0; }
  __device__ __forceinline__ Real mix(int link) const { return mixes_[(link - 1) / 2]; }
  __device__ __forceinline__ Real unless_cut(Real value) const { return has_cuts() ? 0 : value; }

  __device__ __forceinline__ bool has_role() const { return (flags_ & role_flag) != 0; }
  __device__ __forceinline__ Real sponge() const { return role().sponge; }
  __device__ __forceinline__ Vec<Real> acceleration() const {
    return role().accelerated ? view_.drives[role().opening].acceleration.template as<Real>() : Vec<Real>{};
  }
  __device__ __forceinline__ void add_pushes(Real (&f)[L::q]) const {
    if (has_role() && role().push_row >= 0) {
      const auto flow = static_cast<Real>(view_.drives[role().opening].flow);
      const float* pushes = view_.layout.pushes + role().push_row * L::q;
      each<L::q - 1>([&]<int k>() { f[k + 1] += flow * __ldg(pushes + k + 1); });
    }
  }

  // Calls body(unknown, values) if the node is on a side with the rule of Zou and He.
  template <class Body>
  __device__ __forceinline__ void if_on_side(Body body) const {
    if (has_role() && role().side_row >= 0) {
      const SideNode& side = view_.layout.sides[role().side_row];
      const std::uint32_t unknown = side.unknown;
      body([&](int link) { return (unknown & 1U << link) != 0 ? Real(1) : Real(0); }, side.values<Real>(view_.drives[side.opening].flow));
    }
  }

  __device__ __forceinline__ void report_unless(bool sound) const {
    if (!sound) {
      compute::store_first(&view_.controls->first_runaway, node_ + 1);
    }
  }

 private:
  __device__ __forceinline__ const Role& role() const { return view_.layout.roles[record_]; }
  __device__ __forceinline__ Real* slot(int link) const {
    const std::int32_t offset = odd && !is_cut(link) ? offsets_[link - 1] : view_.layout.own_offset(link);
    return view_.pair_of(link) + (node_ + offset);
  }

  const StepView<Real>& view_;
  NodeId node_;
  std::uint32_t record_;
  std::uint32_t flags_;
  std::int32_t offsets_[segment_length(L::q)];
  std::int16_t mixes_[L::pairs];
};

}  // namespace bruit::lbm
