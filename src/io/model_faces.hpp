// The names and types of a SimVascular model's faces, from the files beside its surface.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "geometry/surface.hpp"

namespace bruit::io {

struct ModelFace {
  std::string name;
  std::optional<geometry::FaceType> type = {};
};

// The .mdl and the .facenames file, which need not exist.
std::array<std::filesystem::path, 2> model_files_beside(const std::filesystem::path& surface_file);

// By ModelFaceID. Where both files name a face, the .mdl holds.
std::map<int, ModelFace> model_faces(const std::filesystem::path& surface_file);

}  // namespace bruit::io
