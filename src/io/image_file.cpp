#include "io/image_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bruit::io {

namespace fs = std::filesystem;

Int3 checked_size(const fs::path& file, const std::vector<double>& lengths) {
  const std::string shape = fmt::format("{}", fmt::join(lengths, " x "));
  const auto is_length = [](double length) { return length >= 1 && length == std::floor(length); };
  if (!std::ranges::all_of(lengths, is_length)) {
    refuse_file(file, fmt::format("the file is damaged: its size is {}. Export it again.", shape));
  }
  if (lengths.size() < 3 || std::min({lengths[0], lengths[1], lengths[2]}) < 2) {
    refuse_file(file, fmt::format("the image is {}, a single slice. Give the whole volume.", shape));
  }
  if (std::any_of(lengths.begin() + 3, lengths.end(), [](double length) { return length > 1; })) {
    refuse_file(file, fmt::format("the image is {}, so it has several times, layers or colours. Export one "
                                  "volume with one value in each voxel.",
                                  shape));
  }
  if (lengths[0] * lengths[1] * lengths[2] > geometry::most_image_voxels) {
    refuse_file(
        file, fmt::format("the image is {}, beyond the limit of {:.0f} voxels. Crop it to the vessel.", shape,
                          geometry::most_image_voxels));
  }
  return Vec3{lengths[0], lengths[1], lengths[2]}.as<int>();
}

}  // namespace bruit::io
