// The resident schedule on a GPU. Each multiprocessor keeps its block in shared memory.
//
// A message between multiprocessors takes as long as several steps of a small block. So a core also holds
// `depth` layers of its neighbours' nodes and steps them itself, one layer fewer each step, and the cores
// trade edges once in a round of `depth` steps.
#pragma once

#include "compute/buffer.hpp"
#include "lbm/schedule/resident/core_mesh.hpp"
#include "lbm/schedule/resident/resident.hpp"

namespace bruit::lbm {

struct HaloMeshView {
  // A held place's word has its layer outside the block, and above that 1 + its record, if it has one.
  static constexpr int layer_bits = 4;
  static constexpr std::uint32_t no_layer = (1U << layer_bits) - 1;
  static constexpr int line_words = 32;

  struct alignas(8) Held {
    std::int32_t place;
    NodeId node;
  };
  // Where a core's lists are. Its held nodes are the neighbours', then its own that others hold, then the
  // rest.
  struct Lists {
    int first_held;
    int first_edge;
    int first_inner;
    int end_held;
    int first_neighbour;
    int end_neighbour;
    int first_recorded;
    int end_recorded;
  };

  int cores = 0;
  int depth = 0;
  Int3 extent;  // of the places that a core holds
  std::size_t shared_bytes = 0;
  const Lists* lists = nullptr;
  const Held* held = nullptr;
  const int* neighbours = nullptr;
  const int* recorded = nullptr;         // the places of nodes with a record
  const std::uint32_t* words = nullptr;  // [core][place]
  const NodeId* nodes = nullptr;         // [core][place]
  void* edges = nullptr;                 // two arrays like the populations, for alternate rounds
  std::uint32_t* rounds = nullptr;       // that each core has finished, a cache line apart

  BRUIT_INLINE int places() const { return extent.x * extent.y * extent.z; }
};

// Exists only when built_with_cuda, and for D2Q9 and D3Q19.
template <int links>
void launch_resident_kernel(const compute::Device& device, const State& state, const HaloMeshView& mesh,
                            int steps);

class HaloMesh : public Resident {
 public:
  HaloMesh(const compute::Device& device, const State& state, const geometry::Voxels& voxels,
           const LayoutTables& tables, const CoreMesh& mesh);

  void advance(std::int64_t steps) override;
  std::size_t bytes() const override;

 private:
  struct Tables;
  static Tables make_tables(const geometry::Voxels& voxels, const LayoutTables& layout, const CoreMesh& mesh);
  HaloMesh(const compute::Device& device, const State& state, const CoreMesh& mesh, const Tables& tables);

  compute::Device device_;
  State state_;
  compute::Buffer<HaloMeshView::Lists> lists_;
  compute::Buffer<HaloMeshView::Held> held_;
  compute::Buffer<int> neighbours_;
  compute::Buffer<int> recorded_;
  compute::Buffer<std::uint32_t> words_;
  compute::Buffer<NodeId> nodes_;
  compute::Buffer<std::byte> edges_;
  compute::Buffer<std::uint32_t> rounds_;
  HaloMeshView view_;
};

}  // namespace bruit::lbm
