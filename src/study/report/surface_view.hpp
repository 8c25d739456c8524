// The page of `bruit inspect --view`.
#pragma once

#include "study/load_shape.hpp"

namespace bruit::study {

// Throws InputError unless the file is named as HTML, so that a slip cannot overwrite a surface.
void write_surface_view(const std::filesystem::path& file, const Case& setup, const LoadedShape& loaded);

}  // namespace bruit::study
