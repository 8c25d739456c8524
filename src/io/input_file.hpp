// What all readers share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace bruit::io {

// Throws InputError. The message gives the cause and the remedy.
[[noreturn]] void refuse_file(const std::filesystem::path& file, std::string_view message);

// In bytes, of a file that must exist and be neither empty nor over the limit.
std::uint64_t checked_size(const std::filesystem::path& file, std::uint64_t most_bytes,
                           std::string_view remedy_if_larger);

// The whole of such a file.
std::string file_bytes(const std::filesystem::path& file, std::uint64_t most_bytes,
                       std::string_view remedy_if_larger);

// At most `count` bytes, and none if the file cannot be read.
std::string file_start(const std::filesystem::path& file, std::size_t count);

// By its last tag. VTK stops parsing where the appended data start, and so never misses the end.
bool is_whole_vtk_xml(const std::filesystem::path& file);

}  // namespace bruit::io
