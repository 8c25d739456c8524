// Images in VTK's formats. read_image checks the frame and the values.
#pragma once

#include <filesystem>

#include "io/read_image.hpp"

namespace bruit::io {

ImageFile read_vti(const std::filesystem::path& file);
ImageFile read_vtk_image(const std::filesystem::path& file);

}  // namespace bruit::io
