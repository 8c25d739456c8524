// How Bruit's results are known by their names.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bruit {

// Of the frame to which a file belongs, by its path within a results folder.
std::optional<std::int64_t> frame_number(const std::string& name);
// Those paths for all files in a folder of frames that have such a name, whoever wrote them.
std::vector<std::string> frame_files(const std::filesystem::path& fields);

// For a folder that has no list of its files, because version 0.1.0 wrote it or a copy left the list out:
// those that their names and first bytes show to be Bruit's. Where a case chooses a file's name, a user's
// copy would look the same, so such a file counts only if it is among the `wanted` ones, which are to be
// written.
std::vector<std::string> unlisted_results(const std::filesystem::path& folder,
                                          const std::vector<std::string>& wanted);

}  // namespace bruit
