// The folder that takes a run's results.
#pragma once

#include <filesystem>

#include "io/field_series.hpp"

namespace bruit::study {

inline constexpr const char* checkpoint_name = "checkpoint.bruit";
inline constexpr const char* set_aside_name = "checkpoint.earlier.bruit";

// Moves the checkpoint of an unfinished run out of the way, since --resume is easily forgotten. Says if it
// did.
bool set_aside_unfinished(const std::filesystem::path& folder);

// Makes the folder, and removes what an earlier run wrote there and nothing else. A resumed run keeps its
// checkpoint and its `frames`.
void clear_output_folder(const std::filesystem::path& folder, const io::FieldSeries& frames, bool resumes);

}  // namespace bruit::study
