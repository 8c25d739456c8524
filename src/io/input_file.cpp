#include "io/input_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "core/error.hpp"

namespace bruit::io {

void refuse_file(const std::filesystem::path& file, std::string_view message) {
  throw InputError(fmt::format("{}: {}", file.string(), message));
}

std::uint64_t checked_size(const std::filesystem::path& file, std::uint64_t most_bytes,
                           std::string_view remedy_if_larger) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (failure) {
    refuse_file(file, fmt::format("{}. Check the path and its permissions.", failure.message()));
  }
  if (size == 0) {
    refuse_file(file, "the file is empty. Export or copy it again.");
  }
  if (size > most_bytes) {
    const bool large = most_bytes >> 30 > 0;
    refuse_file(file, fmt::format("the file is over the limit of {} {}. {}", most_bytes >> (large ? 30 : 20),
                                  large ? "GiB" : "MiB", remedy_if_larger));
  }
  return size;
}

std::string file_bytes(const std::filesystem::path& file, std::uint64_t most_bytes,
                       std::string_view remedy_if_larger) {
  const std::uint64_t size = checked_size(file, most_bytes, remedy_if_larger);
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse_file(file, "the file cannot be read. Check its permissions.");
  }
  return bytes;
}

std::string file_start(const std::filesystem::path& file, std::size_t count) {
  std::string start(count, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

bool is_whole_vtk_xml(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  std::string tail(std::clamp<std::streamoff>(stream.tellg(), 0, 1024), '\0');
  stream.seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
  return tail.find("</VTKFile>") != std::string::npos;
}

}  // namespace bruit::io
