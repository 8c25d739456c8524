// The folder that takes a study's own files, above those of its runs.
#pragma once

#include <filesystem>
#include <string_view>

namespace bruit::study {

bool file_starts_with(const std::filesystem::path& file, std::string_view start);

// Throws InputError unless the file is new, or starts as those that the study writes do.
void refuse_to_replace_others(const std::filesystem::path& file, std::string_view start);

// A reader never sees the file half written.
void write_whole(const std::filesystem::path& file, std::string_view text);

}  // namespace bruit::study
