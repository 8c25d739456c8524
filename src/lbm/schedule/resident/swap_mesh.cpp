#include "lbm/schedule/resident/swap_mesh.hpp"

#include <algorithm>
#include <cstring>

#include "compute/denormals.hpp"

namespace bruit::lbm {
namespace {

// The bulk is swapped in stretches that are still in the first-level cache.
constexpr NodeId bulk_stretch = 8 * group_size;

NodeId whole_groups(std::size_t nodes) {
  return static_cast<NodeId>((nodes + group_size - 1) / group_size * group_size);
}

// Calls visit(link, neighbour's place) for each of a node's open links.
template <class Visit>
void for_each_open_link(const geometry::Voxels& voxels, NodeId node, Visit visit) {
  const std::uint32_t cut = voxels.cut_links(node);
  const Int3 place = voxels.place(node);
  for (int link = 1; link < std::ssize(voxels.links()); ++link) {
    if ((cut >> link & 1) == 0) {
      visit(link, voxels.grid().wrapped(place + voxels.links()[link]));
    }
  }
}

template <std::size_t chunk>
void swap_chunks(std::byte*& here, std::byte*& there, const std::byte* end) {
  for (; here + chunk <= end; here += chunk, there += chunk) {
    std::byte kept[chunk];
    std::memcpy(kept, here, chunk);
    std::memcpy(here, there, chunk);
    std::memcpy(there, kept, chunk);
  }
}

}  // namespace

SwapMesh::SwapMesh(const compute::Device& device, const State& state, const geometry::Voxels& voxels,
                   const LayoutTables& tables, const CoreMesh& mesh)
    : device_(device),
      state_(state),
      sweep_(choose_sweep(state.method, device.simd())),
      number_bytes_(bytes_of(state.method.precision)),
      odd_drives_(tables.push_slots.size()) {
  for (int index = 0; index < mesh.count(); ++index) {
    add_core(voxels, mesh, index);
  }
  for (Core& core : cores_) {
    settle(core, tables);
  }
  link_cores(voxels);
}

void SwapMesh::extend(std::vector<Pairing>& runs, const Pairing& next) {
  if (!runs.empty() && runs.back().here + runs.back().bytes == next.here &&
      runs.back().there + runs.back().bytes == next.there) {
    runs.back().bytes += next.bytes;
  } else {
    runs.push_back(next);
  }
}

std::byte* SwapMesh::slot(const State& state, int array, NodeId node) const {
  return static_cast<std::byte*>(state.populations) +
         (std::int64_t{state.layout.stride} * array + node) * number_bytes_;
}

// Nodes with a link to another core come first. Collide-then-stream treats all as such.
void SwapMesh::add_core(const geometry::Voxels& voxels, const CoreMesh& mesh, int index) {
  std::vector<NodeId> nodes;
  std::vector<NodeId> bulk;
  for_each_place(mesh.first_of(index), mesh.end_of(index), [&](const Int3& place) {
    if (const NodeId node = voxels.find(place); node != geometry::no_node) {
      bool is_first = state_.method.mesh.variant == Variant::collide_stream;
      for_each_open_link(voxels, node,
                         [&](int, const Int3& other) { is_first = is_first || mesh.owner(other) != index; });
      (is_first ? nodes : bulk).push_back(node);
    }
  });
  const auto count = static_cast<NodeId>(nodes.size() + bulk.size());
  std::vector<Pass> passes = {{std::min(whole_groups(nodes.size()), count)}};
  while (passes.back().end < count) {
    passes.push_back({std::min(passes.back().end + bulk_stretch, count)});
  }
  nodes.insert(nodes.end(), bulk.begin(), bulk.end());
  // Padding aligns the packs, where the budget has room for it.
  const std::size_t node_bytes = voxels.links().size() * number_bytes_;
  const std::size_t padded = (whole_groups(count) | group_size) * node_bytes;
  const bool has_room = static_cast<double>(padded) <= budget_of(device_, state_.method);
  cores_.push_back({std::move(nodes), std::move(passes), {device_, has_room ? padded : count * node_bytes}});
}

// Gives the core a layout of its own, with the records of its nodes.
void SwapMesh::settle(Core& core, const LayoutTables& tables) {
  const int q = link_count(state_.method.lattice);
  const auto count = static_cast<NodeId>(core.nodes.size());
  core.records = select_records(tables, core.nodes);
  State own = state_;
  own.populations = core.populations.data();
  own.controls = &core.controls;
  own.layout.end = count;
  own.layout.stride = static_cast<std::int32_t>(core.populations.size() / (q * number_bytes_));
  own.layout.groups = core.records.groups.data();
  own.layout.flags = core.records.flags.data();
  own.layout.mixes = core.records.mixes.data();
  own.layout.roles = core.records.roles.data();
  // Every step runs as an even one, so an odd one finds its drives and pushes in the even one's places.
  core.states = {own, own};
  core.states[1].drives = odd_drives_.data();
  core.states[1].layout.pushes += push_slot(0, q, 0, true);
  for (int array = 0; array < q; ++array) {
    for (NodeId node = 0; node < count; ++node) {
      extend(core.homes, {slot(own, array, node), slot(state_, array, core.nodes[node]), number_bytes_});
    }
  }
}

void SwapMesh::link_cores(const geometry::Voxels& voxels) {
  struct Seat {
    const Core* core;
    NodeId node;
  };
  std::vector<Seat> seats(voxels.count());
  for (const Core& core : cores_) {
    for (NodeId node = 0; node < std::ssize(core.nodes); ++node) {
      seats[core.nodes[node]] = {&core, node};
    }
  }
  for (Core& core : cores_) {
    std::vector<std::vector<std::vector<Pairing>>> runs(core.passes.size(),
                                                        std::vector<std::vector<Pairing>>(most_links));
    for (NodeId node = 0; node < std::ssize(core.nodes); ++node) {
      for_each_open_link(voxels, core.nodes[node], [&](int link, const Int3& place) {
        if (link < opposite(link)) {
          const Seat other = seats[voxels.find(place)];
          const NodeId later = other.core == &core ? std::max(node, other.node) : node;
          const auto pass =
              std::ranges::upper_bound(core.passes, later, {}, &Pass::end) - core.passes.begin();
          extend(runs[pass][link], {slot(core.states[0], opposite(link), node),
                                    slot(other.core->states[0], link, other.node), number_bytes_});
        }
      });
    }
    for (std::size_t pass = 0; pass < runs.size(); ++pass) {
      for (const std::vector<Pairing>& of_link : runs[pass]) {
        core.passes[pass].swaps.insert(core.passes[pass].swaps.end(), of_link.begin(), of_link.end());
      }
    }
  }
}

void SwapMesh::finish_step(Core& core, bool odd) const {
  NodeId collided = core.passes[0].end;
  for (const Pass& pass : core.passes) {
    if (pass.end > collided) {
      sweep_(core.states[odd ? 1 : 0], std::exchange(collided, pass.end), pass.end, false);
    }
    for (auto [here, there, bytes] : pass.swaps) {
      const std::byte* end = here + bytes;
      swap_chunks<32>(here, there, end);
      swap_chunks<sizeof(float)>(here, there, end);
    }
  }
  if (const std::uint32_t runaway = std::exchange(core.controls.first_runaway, 0); runaway != 0) {
    compute::store_first(&state_.controls->first_runaway, core.nodes[runaway - 1] + 1);
  }
}

void SwapMesh::advance(std::int64_t steps) {
  for (std::size_t k = 0; k < odd_drives_.size(); ++k) {
    odd_drives_[k] = state_.drives[k];
    odd_drives_[k].flow[0] = odd_drives_[k].flow[1];
  }
  for (Core& core : cores_) {
    core.controls = {state_.controls->source, state_.controls->force};
  }
  // A static schedule gives a thread the same cores in every loop.
#pragma omp parallel num_threads(std::min <int>(device_.threads(), cores_.size()))
  {
    const compute::FlushDenormals flush;
#pragma omp for schedule(static) nowait
    for (Core& core : cores_) {
      for (const Pairing& home : core.homes) {
        std::memcpy(home.here, home.there, home.bytes);
      }
    }
    for (std::int64_t step = 0; step < steps; ++step) {
#pragma omp for schedule(static)
      for (Core& core : cores_) {
        sweep_(core.states[step % 2], 0, core.passes[0].end, false);
      }
#pragma omp for schedule(static)
      for (Core& core : cores_) {
        finish_step(core, step % 2 == 1);
      }
    }
#pragma omp for schedule(static) nowait
    for (Core& core : cores_) {
      for (const Pairing& home : core.homes) {
        std::memcpy(home.there, home.here, home.bytes);
      }
    }
  }
}

std::size_t SwapMesh::bytes() const {
  std::size_t total = 0;
  for (const Core& core : cores_) {
    total += core.populations.bytes();
  }
  return total;
}

}  // namespace bruit::lbm
