#include "lbm/schedule/resident/resident.hpp"

#include "lbm/schedule/resident/halo_mesh.hpp"
#include "lbm/schedule/resident/swap_mesh.hpp"

namespace bruit::lbm {

std::vector<std::shared_ptr<Resident>> make_residents(const compute::Device& device, const State& state,
                                                      const geometry::Voxels& voxels,
                                                      const LayoutTables& tables) {
  std::vector<std::shared_ptr<Resident>> residents;
  for (const CoreMesh& mesh : fit_meshes(device, state.method, voxels.grid())) {
    if (device.is_gpu()) {
      residents.push_back(std::make_shared<HaloMesh>(device, state, voxels, tables, mesh));
    } else {
      residents.push_back(std::make_shared<SwapMesh>(device, state, voxels, tables, mesh));
    }
  }
  return residents;
}

}  // namespace bruit::lbm
