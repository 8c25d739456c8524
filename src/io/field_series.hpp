// Fields over time as ParaView files in fields/, listed with their times in fields.pvd.
#pragma once

#include <filesystem>
#include <vector>

#include "geometry/blocks/block_grid.hpp"
#include "io/voxel_file.hpp"
#include "parallel/archive.hpp"

namespace bruit::io {

class FieldSeries {
 public:
  FieldSeries(std::filesystem::path folder, parallel::Team team)
      : folder_(std::move(folder)), team_(std::move(team)) {}

  bool ends_at(double time) const { return !times_.empty() && times_.back() == time; }
  // Throws ResourceError if the disk is full.
  void write(double time, VoxelFile& mesh, std::vector<Field> fields);
  // Every part calls it, and the leader writes: only its grid and fields are read, and they must be whole.
  void write(double time, const geometry::BlockGrid& grid, double scale, const std::vector<Field>& fields,
             bool single_precision);

  void keep(parallel::Archive& archive);
  // Removes the files that a series wrote in the folder, except for the frames of this one.
  void remove_others() const;

 private:
  void write_listing() const;

  std::filesystem::path folder_;
  parallel::Team team_;
  std::vector<double> times_;
  std::vector<double> parts_;  // that wrote each frame; 0 for a frame of blocks
};

}  // namespace bruit::io
