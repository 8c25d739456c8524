#include "lbm/schedule/resident/halo_mesh.hpp"

#include <algorithm>
#include <set>

#include "compute/built_with.hpp"

namespace bruit::lbm {

struct HaloMesh::Tables {
  std::vector<HaloMeshView::Lists> lists;
  std::vector<HaloMeshView::Held> held;
  std::vector<int> neighbours;
  std::vector<int> recorded;
  std::vector<std::uint32_t> words;
  std::vector<NodeId> nodes;
};

HaloMesh::Tables HaloMesh::make_tables(const geometry::Voxels& voxels, const LayoutTables& layout,
                                       const CoreMesh& mesh) {
  const geometry::Grid& grid = voxels.grid();
  Tables tables;
  std::vector<bool> is_edge(voxels.count());
  // Both ways, so that no core gets two rounds ahead of one that reads its edges.
  std::vector<std::set<int>> neighbours(mesh.count());
  for (int core = 0; core < mesh.count(); ++core) {
    const Int3 first = mesh.first_of(core);
    const Int3 end = mesh.end_of(core);
    for_each_place(first - mesh.margin, first - mesh.margin + mesh.held(), [&](Int3 place) {
      int layer = 0;
      for (int axis = 0; axis < 3; ++axis) {
        layer = std::max({layer, first[axis] - place[axis], place[axis] + 1 - end[axis]});
        place[axis] += grid.periodic[axis] ? mesh.depth * grid.size[axis] : 0;
      }
      place = grid.wrapped(place);
      const NodeId node =
          layer > mesh.depth || grid.sides_passed(place) != 0 ? geometry::no_node : voxels.find(place);
      tables.nodes.push_back(node);
      if (node == geometry::no_node) {
        return tables.words.push_back(HaloMeshView::no_layer);
      }
      const Group& group = layout.groups[node / group_size];
      const int lane = node % group_size;
      tables.words.push_back(
          (group.has_record(lane) ? group.record(lane) + 1 : 0) << HaloMeshView::layer_bits | layer);
      if (layer > 0) {
        is_edge[node] = true;
        neighbours[core].insert(mesh.owner(place));
        neighbours[mesh.owner(place)].insert(core);
      }
    });
  }
  const int places = static_cast<int>(tables.nodes.size()) / mesh.count();
  for (int core = 0; core < mesh.count(); ++core) {
    std::array<int, 3> starts{};
    for (int kind = 0; kind < 3; ++kind) {
      starts[kind] = static_cast<int>(tables.held.size());
      for (int place = 0; place < places; ++place) {
        const NodeId node = tables.nodes[core * places + place];
        const bool is_own = (tables.words[core * places + place] & HaloMeshView::no_layer) == 0;
        if (node != geometry::no_node && kind == (!is_own ? 0 : is_edge[node] ? 1 : 2)) {
          tables.held.push_back({place, node});
        }
      }
    }
    const int first_neighbour = static_cast<int>(tables.neighbours.size());
    tables.neighbours.insert(tables.neighbours.end(), neighbours[core].begin(), neighbours[core].end());
    const int first_recorded = static_cast<int>(tables.recorded.size());
    for (int place = 0; place < places; ++place) {
      if (tables.words[core * places + place] > HaloMeshView::no_layer) {
        tables.recorded.push_back(place);
      }
    }
    tables.lists.push_back({starts[0], starts[1], starts[2], static_cast<int>(tables.held.size()),
                            first_neighbour, static_cast<int>(tables.neighbours.size()), first_recorded,
                            static_cast<int>(tables.recorded.size())});
  }
  return tables;
}

HaloMesh::HaloMesh(const compute::Device& device, const State& state, const geometry::Voxels& voxels,
                   const LayoutTables& tables, const CoreMesh& mesh)
    : HaloMesh(device, state, mesh, make_tables(voxels, tables, mesh)) {}

HaloMesh::HaloMesh(const compute::Device& device, const State& state, const CoreMesh& mesh,
                   const Tables& tables)
    : device_(device),
      state_(state),
      lists_(device, tables.lists),
      held_(device, tables.held),
      neighbours_(device, tables.neighbours),
      recorded_(device, tables.recorded),
      words_(device, tables.words),
      nodes_(device, tables.nodes),
      edges_(device, std::size_t{2} * state.layout.stride * link_count(state.method.lattice) *
                         bytes_of(state.method.precision)),
      rounds_(device, mesh.count() * HaloMeshView::line_words),
      view_{mesh.count(),  mesh.depth,    mesh.held(),        held_bytes(mesh, state.method),
            lists_.data(), held_.data(),  neighbours_.data(), recorded_.data(),
            words_.data(), nodes_.data(), edges_.data(),      rounds_.data()} {}

void HaloMesh::advance(std::int64_t steps) {
  // A launch stays short enough for a card that also drives a screen.
  constexpr std::int64_t longest = 4096;
  if constexpr (compute::built_with_cuda) {
    const auto launch =
        state_.method.lattice == Lattice::d2q9 ? launch_resident_kernel<9> : launch_resident_kernel<19>;
    for (; steps > 0; steps -= longest) {
      rounds_.clear();
      launch(device_, state_, view_, static_cast<int>(std::min(steps, longest)));
    }
  }
}

std::size_t HaloMesh::bytes() const {
  return held_.bytes() + words_.bytes() + nodes_.bytes() + edges_.bytes();
}

}  // namespace bruit::lbm
