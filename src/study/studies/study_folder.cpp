#include "study/studies/study_folder.hpp"

#include <fmt/format.h>

#include <fstream>

#include "core/error.hpp"
#include "io/write_text.hpp"

namespace bruit::study {

namespace fs = std::filesystem;

bool file_starts_with(const fs::path& file, std::string_view start) {
  std::string found(start.size(), '\0');
  return std::ifstream(file, std::ios::binary).read(found.data(), std::ssize(found)) && found == start;
}

void refuse_to_replace_others(const fs::path& file, std::string_view start) {
  std::error_code left_to_writing;
  if (fs::exists(file, left_to_writing) && !file_starts_with(file, start)) {
    throw InputError(fmt::format("{}: this is not an earlier result, and would be lost; name another --out",
                                 file.string()));
  }
}

void write_whole(const fs::path& file, std::string_view text) {
  const fs::path partial = fs::path(file) += ".partial";
  io::write_text(partial, text);
  fs::rename(partial, file);
}

}  // namespace bruit::study
