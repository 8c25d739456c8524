// Surfaces from users' files.
#pragma once

#include <filesystem>
#include <vector>

#include "geometry/surface.hpp"

namespace bruit::io {

// Reads STL and VTP files, or folders of them, into one surface in the files' own unit. A file that holds a
// single face gives it its stem as a name. Throws InputError for anything that cannot be read whole.
geometry::Surface read_surface(const std::vector<std::filesystem::path>& files_or_folders);

}  // namespace bruit::io
