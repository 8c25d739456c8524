// The GPU's resident kernel: one block for each core of the mesh, for many steps.
#pragma once

#include "lbm/schedule/gpu_kernel.cuh"
#include "lbm/schedule/resident/halo_mesh.hpp"

namespace bruit::lbm {

// A node in shared memory, which streams in place as layout/view.hpp describes, but needs no index.
template <class L, class Real, bool odd>
class HeldNode : public NodeRules<L, Real> {
 public:
  __device__ __forceinline__ HeldNode(const StepView<Real>& view, const HaloMeshView& mesh, Real* block,
                                      int place, std::uint32_t record)
      : NodeRules<L, Real>(view, odd, record != 0, record - 1), mesh_(mesh), block_(block), place_(place) {}

  __device__ __forceinline__ void load(Real (&f)[L::q]) const {
    each<L::q>([&]<int link>() { f[opposite(link)] = slot<link>(); });
  }
  __device__ __forceinline__ void store(const Real (&f)[L::q]) const {
    each<L::q>([&]<int link>() { slot<link>() = f[link]; });
  }
  __device__ __forceinline__ void report_unless(bool sound) const {
    if (!sound) {
      compute::store_first(&this->view_.controls->first_runaway,
                           mesh_.nodes[blockIdx.x * mesh_.places() + place_] + 1);
    }
  }

 private:
  template <int link>
  __device__ __forceinline__ Real& slot() const {
    constexpr Int3 c = L::c(link);
    const int beside = link * mesh_.places() + c.x + mesh_.extent.x * (c.y + mesh_.extent.y * c.z);
    return block_[place_ +
                  (odd && link != 0 && !this->is_cut(link) ? beside : opposite(link) * mesh_.places())];
  }

  const HaloMeshView& mesh_;
  Real* block_;
  int place_;
};

// A thread's share of its block's nodes. Those at boundaries take several times as long, and hold up every
// other node in their warp, so they have warps of their own.
struct Share {
  __device__ __forceinline__ Share(const HaloMeshView& mesh, const HaloMeshView::Lists& lists) {
    constexpr int boundary_cost = 8;
    const int recorded = lists.end_recorded - lists.first_recorded;
    const int warps = blockDim.x / 32;
    const int fair = (warps * boundary_cost * recorded - 1) / (boundary_cost * recorded + mesh.places()) + 1;
    const int listing = 32 * min(min((recorded + 31) / 32, fair), warps - 1);
    list = threadIdx.x < listing ? mesh.recorded + lists.first_recorded : nullptr;
    first = list != nullptr ? threadIdx.x : threadIdx.x - listing;
    end = list != nullptr ? recorded : mesh.places();
    step = list != nullptr ? listing : blockDim.x - listing;
  }

  const int* list;  // or else every place without a record
  int first;
  int end;
  int step;
};

// Nodes further out than `layers` no longer matter to the block in this round.
template <class L, Collision collision, bool odd, class Real>
__device__ __forceinline__ void step_block(const StepView<Real>& view, const HaloMeshView& mesh,
                                           const Share& share, Real* block, const std::uint32_t* words,
                                           std::uint32_t layers) {
  if (share.list == nullptr) {
    for (int place = share.first; place < share.end; place += share.step) {
      if (words[place] <= layers) {
        update<L, collision>(HeldNode<L, Real, odd>(view, mesh, block, place, 0), view);
      }
    }
  } else {
    for (int k = share.first; k < share.end; k += share.step) {
      const int place = __ldg(share.list + k);
      if (const std::uint32_t word = words[place]; (word & HaloMeshView::no_layer) <= layers) {
        update<L, collision>(
            HeldNode<L, Real, odd>(view, mesh, block, place, word >> HaloMeshView::layer_bits), view);
      }
    }
  }
  __syncthreads();
}

template <class L, bool inwards, class Real>
__device__ __forceinline__ void copy_held(const HaloMeshView& mesh, int first, int end, Real* block,
                                          Real* lattice, int stride) {
  for (int k = first + threadIdx.x; k < end; k += blockDim.x) {
    const HaloMeshView::Held held = mesh.held[k];
    Real values[L::q];
    each<L::q>([&]<int i>() {
      values[i] =
          inwards ? __ldcg(lattice + (i * stride + held.node)) : block[i * mesh.places() + held.place];
    });
    each<L::q>([&]<int i>() {
      (inwards ? block[i * mesh.places() + held.place] : lattice[i * stride + held.node]) = values[i];
    });
  }
}

// Says that this core has finished so many rounds, and waits until its neighbours have.
__device__ __forceinline__ void meet_neighbours(const HaloMeshView& mesh, const HaloMeshView::Lists& lists,
                                                std::uint32_t rounds) {
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) {
    Counter(mesh.rounds[blockIdx.x * HaloMeshView::line_words]).store(rounds, cuda::memory_order_release);
  }
  __syncwarp();
  for (int k = lists.first_neighbour + threadIdx.x; k < lists.end_neighbour; k += blockDim.x) {
    const Counter theirs(mesh.rounds[mesh.neighbours[k] * HaloMeshView::line_words]);
    while (theirs.load(cuda::memory_order_acquire) < rounds) {
    }
  }
  __syncthreads();
}

// Its loops keep more in registers than a single step does.
template <class L, class Real, bool lean>
constexpr int resident_threads() {
  return most_threads<L, Real, lean>() * 3 / 4;
}

template <class L, Collision collision, class Real, bool lean>
__global__ void __launch_bounds__(resident_threads<L, Real, lean>(), 1)
    resident_kernel(const __grid_constant__ StepView<Real> given, const __grid_constant__ HaloMeshView mesh,
                    int steps) {
  extern __shared__ double shared[];
  const StepView<Real> view = lean ? given.lean() : given;
  const int stride = view.layout.stride;
  const HaloMeshView::Lists lists = mesh.lists[blockIdx.x];
  const Share share(mesh, lists);
  Real* const block = reinterpret_cast<Real*>(shared);
  auto* const words = reinterpret_cast<std::uint32_t*>(block + L::q * mesh.places());
  for (int place = threadIdx.x; place < mesh.places(); place += blockDim.x) {
    words[place] = mesh.words[blockIdx.x * mesh.places() + place];
  }
  copy_held<L, true>(mesh, lists.first_held, lists.end_held, block, view.rest, stride);
  for (std::uint32_t round = 1; steps > 0; ++round) {
    __syncthreads();
    for (int left = min(steps, mesh.depth); left > 0; left -= 2, steps -= 2) {
      step_block<L, collision, false>(view, mesh, share, block, words, left);
      step_block<L, collision, true>(view, mesh, share, block, words, left - 1);
    }
    Real* const edges = static_cast<Real*>(mesh.edges) + round % 2 * L::q * stride;
    copy_held<L, false>(mesh, lists.first_edge, steps > 0 ? lists.first_inner : 0, block, edges, stride);
    // After the last round too: a neighbour must have read the lattice before it is overwritten.
    meet_neighbours(mesh, lists, round);
    copy_held<L, true>(mesh, lists.first_held, steps > 0 ? lists.first_edge : 0, block, edges, stride);
  }
  copy_held<L, false>(mesh, lists.first_edge, lists.end_held, block, view.rest, stride);
}

template <int links>
void launch_resident_kernel(const compute::Device& device, const State& state, const HaloMeshView& mesh,
                            int steps) {
  using L = Stencil<links>;
  with_kernel<L>(state.method, [&]<Collision collision, class Real>() {
    const bool lean = state.is_lean();
    const auto kernel =
        lean ? resident_kernel<L, collision, Real, true> : resident_kernel<L, collision, Real, false>;
    const int most = lean ? resident_threads<L, Real, true>() : resident_threads<L, Real, false>();
    compute::launch_together(device, kernel, mesh.cores, std::min(most, (mesh.places() / 32 + 4) * 32),
                             mesh.shared_bytes, StepView<Real>(state), mesh, steps);
  });
}

}  // namespace bruit::lbm
