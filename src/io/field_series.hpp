// Fields on the fluid nodes as ParaView files: fields/frame_NNNNN.vtu, listed with their times in fields.pvd.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "geometry/voxels.hpp"

namespace bruit::io {

struct Field {
  std::string name;
  int components = 1;
  std::vector<double> values;  // for every node, hidden ones too
};

class FieldSeries {
 public:
  // Nodes become points, in units of `metres`, and are joined into cells wherever all corners are fluid.
  FieldSeries(std::filesystem::path folder, const geometry::Voxels& voxels, const std::vector<bool>& hidden,
              double metres, bool single_precision);
  ~FieldSeries();

  // Throws ResourceError if the disk is full.
  void write(double time, const std::vector<Field>& fields);

  // Removes the files that a series wrote there, and no others.
  static void remove_from(const std::filesystem::path& folder);

 private:
  struct Mesh;

  std::filesystem::path folder_;
  bool single_precision_;
  std::unique_ptr<Mesh> mesh_;
  std::string listing_;
  int frames_ = 0;
};

}  // namespace bruit::io
