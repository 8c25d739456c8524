// The folder that takes a run's results.
#pragma once

#include <filesystem>

namespace bruit::study {

// Makes the folder, and removes what an earlier run wrote there and nothing else.
void clear_output_folder(const std::filesystem::path& folder);

}  // namespace bruit::study
