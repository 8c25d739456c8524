#include "study/results/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "core/error.hpp"
#include "io/field_series.hpp"

namespace bruit::study {

void clear_output_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) {
    throw ResourceError(fmt::format("{}: cannot be made, because the disk is full", folder.string()));
  }
  if (error || access(folder.c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("--out {}: this is not a folder that can be written to; name another", folder.string()));
  }
  for (const char* name : {"summary.json", "openings.csv"}) {
    std::filesystem::remove(folder / name);
  }
  io::FieldSeries::remove_from(folder);
}

}  // namespace bruit::study
