// The resident schedule on CPU threads. A core holds one copy of its own nodes and nothing else.
//
// It streams by the swap trick (Latt 2007; Mattila and others 2007). A collision leaves each population in
// its opposite's place, as an even step of the layout does, so every open link then swaps two values.
#pragma once

#include <array>

#include "compute/buffer.hpp"
#include "lbm/schedule/resident/core_mesh.hpp"
#include "lbm/schedule/resident/resident.hpp"
#include "lbm/schedule/sweep.hpp"

namespace bruit::lbm {

class SwapMesh : public Resident {
 public:
  SwapMesh(const compute::Device& device, const State& state, const geometry::Voxels& voxels,
           const LayoutTables& tables, const CoreMesh& mesh);

  void advance(std::int64_t steps) override;
  std::size_t bytes() const override;

 private:
  // Two runs of populations.
  struct Pairing {
    std::byte* here;
    std::byte* there;
    std::size_t bytes;
  };
  // Nodes up to `end` collide, and these swaps then have both their values.
  struct Pass {
    NodeId end = 0;
    std::vector<Pairing> swaps = {};
  };
  struct Core {
    std::vector<NodeId> nodes;
    std::vector<Pass> passes;  // all cores finish the first's collisions before any swaps
    compute::Buffer<std::byte> populations;
    std::vector<Pairing> homes = {};  // with the state's populations
    LayoutTables records = {};
    Controls controls = {};
    std::array<State, 2> states = {};  // for even and for odd steps
  };

  static void extend(std::vector<Pairing>& runs, const Pairing& next);
  void add_core(const geometry::Voxels& voxels, const CoreMesh& mesh, int index);
  void settle(Core& core, const LayoutTables& tables);
  void link_cores(const geometry::Voxels& voxels);
  std::byte* slot(const State& state, int array, NodeId node) const;
  void finish_step(Core& core, bool odd) const;

  compute::Device device_;
  State state_;
  Sweep sweep_;
  std::size_t number_bytes_;
  std::vector<Drive> odd_drives_;
  std::vector<Core> cores_;
};

}  // namespace bruit::lbm
