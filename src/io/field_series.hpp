// Fields over time as ParaView files in fields/, listed with their times in fields.pvd.
#pragma once

#include <filesystem>
#include <vector>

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

  void keep(parallel::Archive& archive);
  // Removes the files that a series wrote in the folder, except for the frames of this one.
  void remove_others() const;

 private:
  void write_listing() const;

  std::filesystem::path folder_;
  parallel::Team team_;
  std::vector<double> times_;
  std::vector<double> parts_;  // that wrote each frame
};

}  // namespace bruit::io
