// The folder that takes a run's results.
#pragma once

#include <filesystem>
#include <functional>

#include "io/field_series.hpp"

namespace bruit::study {

inline constexpr const char* checkpoint_name = "checkpoint.bruit";
inline constexpr const char* set_aside_name = "checkpoint.earlier.bruit";

// Moves the checkpoint of an unfinished run out of the way, since --resume is easily forgotten. Says if it
// did.
bool set_aside_unfinished(const std::filesystem::path& folder);

// Throws InputError if writing `result`, a file or a run's folder, would replace `input`, or put files
// among those of an input that is a folder.
void refuse_to_replace_input(const std::filesystem::path& input, const std::filesystem::path& result);

// Whether a run may write this file, by its path within the folder. An empty one stands for any result's.
using MayWrite = std::function<bool(const std::filesystem::path& name)>;

// Throws InputError if a file that no run wrote lies where this one may write.
void refuse_to_replace_own_files(const std::filesystem::path& folder, const MayWrite& may_write);

// Throws InputError if it cannot be written to.
void make_output_folder(const std::filesystem::path& folder);

// Makes the folder, and removes what an earlier run wrote there and nothing else. A resumed run keeps its
// checkpoint and its `frames`.
void clear_output_folder(const std::filesystem::path& folder, const io::FieldSeries& frames, bool resumes);

}  // namespace bruit::study
