// Surfaces from users' files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "geometry/surface.hpp"

namespace bruit::io {

// Reads surface files, or folders of them, into one surface in the files' own unit. A file that holds a
// single face gives it its stem as a name. Throws InputError for anything that cannot be read whole.
geometry::Surface read_surface(const std::vector<std::filesystem::path>& files_or_folders,
                               std::vector<std::string>& warnings);

// The images in a folder, by name. There are none for a folder that holds a surface, or for a file.
std::vector<std::filesystem::path> images_in(const std::filesystem::path& folder);

// Every file that is read for a surface, a folder of them, an image or any other input.
std::vector<std::filesystem::path> files_read_for(const std::filesystem::path& given);

}  // namespace bruit::io
