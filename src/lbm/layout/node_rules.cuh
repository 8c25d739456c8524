// One node's boundary data, as a GPU thread reads it from the layout's records.
#pragma once

#include "lbm/layout/state.hpp"

namespace bruit::lbm {

// A term that is never fused with the product before it. Kernels in which no branch lies between the two
// would otherwise round differently from the rest.
template <class Real>
struct Unfused {
  Real value;

  __device__ __forceinline__ friend void operator+=(Real& sum, Unfused term) {
    if constexpr (sizeof(Real) == 4) {
      sum = __fadd_rn(sum, term.value);
    } else {
      sum = __dadd_rn(sum, term.value);
    }
  }
};

template <class L, class Real>
class NodeRules {
 public:
  using Number = Real;

  __device__ __forceinline__ NodeRules(const StepView<Real>& view, bool odd, bool has_record,
                                       std::uint32_t record)
      : view_(view), odd_(odd), flags_(has_record ? __ldg(view.layout.flags + record) : 0), record_(record) {
    if (has_record) {
      load_mixes();
    }
  }

  __device__ __forceinline__ bool has_cuts() const { return flags_ > role_flag; }
  // Written plainly, the test is compiled as three instructions instead of one.
  __device__ __forceinline__ bool is_cut(int link) const {
    std::uint32_t bit = 0;
    asm("and.b32 %0, %1, %2;" : "=r"(bit) : "r"(flags_), "r"(1U << link));
    return bit != 0;
  }
  __device__ __forceinline__ Real mix(int link) const {
    const int pair = (link - 1) / 2;
    std::uint32_t both = mixes_[pair / 2];
    // Keeps the converted value from being held in a register between the two uses.
    asm volatile("" : "+r"(both));
    return static_cast<std::int16_t>(both >> pair % 2 * 16);
  }
  __device__ __forceinline__ Real correction(int row) const { return corrections_[row]; }
  __device__ __forceinline__ Unfused<Real> if_plain(Real value) const { return {flags_ == 0 ? value : 0}; }

  __device__ __forceinline__ bool has_role() const { return (flags_ & role_flag) != 0; }
  __device__ __forceinline__ Real sponge() const {
    return role().sponge * static_cast<Real>(view_.drives[role().opening].sponge);
  }
  __device__ __forceinline__ Real unless_driven() const { return role().is_driven() ? 0 : 1; }
  __device__ __forceinline__ Vec<Real> acceleration() const {
    return role().accelerated ? view_.drives[role().opening].acceleration.template as<Real>() : Vec<Real>{};
  }
  __device__ __forceinline__ void add_pushes(Real (&f)[L::q]) const {
    if (has_role() && role().push_row >= 0) {
      const auto flow = static_cast<Real>(view_.drives[role().opening].flow[odd_]);
      const float* pushes = view_.layout.pushes + push_slot(role().push_row, L::q, 0, odd_);
      each<L::q - 1>([&]<int k>() { f[k + 1] += flow * __ldg(pushes + 2 * (k + 1)); });
    }
  }

  // If the node is on a side with the rule of Zou and He.
  __device__ __forceinline__ void meet_side(Real (&f)[L::q]) {
    if (view_.layout.sides != nullptr && has_role() && role().side_row >= 0) {
      const SideNode& side = view_.layout.sides[role().side_row];
      const std::uint32_t unknown = side.unknown;
      zou_he<L>(
          f, [&](int link) { return (unknown & 1U << link) != 0 ? Real(1) : Real(0); },
          side.values<Real>(view_.drives[side.opening].flow[odd_]), view_.standard);
      // That rule needs every register, and a value kept through it would be spilled by every node.
      asm volatile("" : "+r"(record_));
      load_mixes();
    }
  }

 protected:
  __device__ __forceinline__ void load_corrections() {
    if (has_cuts() && view_.corrections != nullptr) {
      load_row<uint4>(view_.corrections + std::size_t{record_} * correction_rows(L::q), corrections_);
    }
  }

  const StepView<Real>& view_;
  bool odd_;
  std::uint32_t flags_;

 private:
  template <class Load, class Item, int count>
  __device__ __forceinline__ static void load_row(const void* row, Item (&items)[count]) {
    Load loads[sizeof items / sizeof(Load)];
    each<sizeof items / sizeof(Load)>([&]<int k>() { loads[k] = __ldg(static_cast<const Load*>(row) + k); });
    memcpy(items, loads, sizeof items);
  }
  __device__ __forceinline__ void load_mixes() {
    load_row<uint2>(view_.layout.mixes + std::size_t{record_} * mix_rows(L::q), mixes_);
  }
  __device__ __forceinline__ const Role& role() const { return view_.layout.roles[record_]; }

  std::uint32_t record_;
  std::uint32_t mixes_[mix_rows(L::q) / 2] = {};  // two to a register
  Real corrections_[(L::pairs + refill_row + 4) / 4 * 4] = {};
};

}  // namespace bruit::lbm
