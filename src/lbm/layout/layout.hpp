// A layout's tables in a device's memory.
#pragma once

#include "compute/buffer.hpp"
#include "lbm/layout/tables.hpp"

namespace bruit::lbm {

class Layout {
 public:
  Layout(const compute::Device& device, const geometry::Voxels& voxels, const LayoutTables& tables)
      : groups_(device, tables.groups),
        segments_(device, tables.segments),
        flags_(device, tables.flags),
        mixes_(device, tables.mixes),
        roles_(device, tables.roles),
        pushes_(device, tables.pushes),
        sides_(device, tables.sides),
        push_slots_(tables.push_slots),
        view_{voxels.first_owned(),
              voxels.end_owned(),
              tables.stride,
              tables.granule,
              groups_.data(),
              segments_.data(),
              flags_.data(),
              mixes_.data(),
              roles_.data(),
              pushes_.data(),
              tables.sides.empty() ? nullptr : sides_.data()} {}

  const LayoutView& view() const { return view_; }
  float* pushes() const { return pushes_.data(); }
  // Where in pushes() each of an opening's links has its push for even steps, for a profile that changes
  // in time. That for odd steps follows it.
  const std::vector<std::int32_t>& push_slots(int opening) const { return push_slots_[opening]; }

  std::size_t bytes() const {
    return groups_.bytes() + segments_.bytes() + flags_.bytes() + mixes_.bytes() + roles_.bytes() +
           pushes_.bytes() + sides_.bytes();
  }

 private:
  compute::Buffer<Group> groups_;
  compute::Buffer<std::int32_t> segments_;
  compute::Buffer<std::uint32_t> flags_;
  compute::Buffer<std::int16_t> mixes_;
  compute::Buffer<Role> roles_;
  compute::Buffer<float> pushes_;
  compute::Buffer<SideNode> sides_;
  std::vector<std::vector<std::int32_t>> push_slots_;
  LayoutView view_;
};

}  // namespace bruit::lbm
