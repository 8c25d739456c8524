// The folder that takes a run's results.
#pragma once

#include <filesystem>

#include "io/field_series.hpp"

namespace bruit::study {

inline constexpr const char* checkpoint_name = "checkpoint.bruit";

// Makes the folder, and removes what an earlier run wrote there and nothing else. A resumed run keeps its
// checkpoint and its `frames`.
void clear_output_folder(const std::filesystem::path& folder, const io::FieldSeries& frames, bool resumes);

}  // namespace bruit::study
