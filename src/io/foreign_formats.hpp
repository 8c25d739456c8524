// Formats that Bruit does not read, so that a refusal can name them.
#pragma once

#include <filesystem>

namespace bruit::io {

enum class Wanted { surface, grid };

// For a file or folder that could not be read. Throws InputError with the remedy if it is of such a format.
void refuse_if_foreign(const std::filesystem::path& path, Wanted wanted);

}  // namespace bruit::io
