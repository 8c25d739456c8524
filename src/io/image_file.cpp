#include "io/image_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>

#include "io/scanner.hpp"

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

std::string inflated(const fs::path& file, std::string_view packed, std::size_t most) {
  constexpr int either_header = 32;
  constexpr std::size_t stride = 1 << 20;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  // It grows only as data arrive, so a header cannot make it large.
  std::string bytes;
  while (bytes.size() < most) {
    const std::size_t before = bytes.size();
    bytes.resize(std::min(most, before + stride));
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data() + before);
    stream.avail_out = bytes.size() - before;
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    const std::size_t offered = std::min(packed.size(), stride);
    stream.avail_in = offered;
    const int status = inflate(&stream, Z_NO_FLUSH);
    bytes.erase(bytes.size() - stream.avail_out);
    packed.remove_prefix(offered - stream.avail_in);
    if (status == Z_STREAM_END) {
      // Parallel compressors write several members.
      if (!packed.starts_with("\x1f\x8b")) {
        break;
      }
      inflateReset(&stream);
    } else if (status != Z_OK) {
      refuse_file(file, fmt::format("the compressed data are {}. Export or copy the file again.",
                                    status == Z_BUF_ERROR ? "truncated" : "damaged"));
    }
  }
  return bytes;
}

void read_voxels(const fs::path& file, std::string_view bytes, const Storage& storage,
                 geometry::Image& image) {
  // Some writers end with a line break.
  constexpr std::size_t spare = 2;
  const std::size_t needed = image.voxel_count() * storage.type.bytes;
  if (!(storage.skip >= -1 && storage.skip < 1 << 30)) {
    refuse_file(file, "the file is damaged: its voxels start at an absurd place. Export it again.");
  }
  auto skip = static_cast<std::size_t>(std::max(storage.skip, 0.0));
  std::string unpacked;
  if (storage.compressed) {
    unpacked = inflated(file, bytes, skip + needed + spare + 1);
    bytes = unpacked;
  } else if (storage.skip < 0 && bytes.size() > needed) {
    skip = bytes.size() - needed;
  }
  bytes.remove_prefix(std::min(skip, bytes.size()));

  Scanner scanner(file, bytes, "an image");
  // Binary voxels are decoded in place, as they may start like a byte-order mark.
  const bool text = storage.encoding == Encoding::text;
  if (text ? bytes.size() < image.voxel_count() : bytes.size() < needed) {
    refuse_file(file,
                "the file is truncated: it holds fewer voxels than it announces. Export or copy it again.");
  }
  image.values.resize(image.voxel_count());
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    image.values[i] = static_cast<float>(
        text ? scanner.number() : storage.type.decode(&bytes[i * storage.type.bytes], storage.encoding));
  }
  if (text ? !scanner.peek().empty() : bytes.size() > needed + spare) {
    refuse_file(file, "the file is damaged: it holds more voxels than it announces. Export it again.");
  }
}

void centre_on_cells(const fs::path& file, geometry::Image& image) {
  image.origin = image.to_space({0.5, 0.5, 0.5});
  image.size = checked_size(file, {image.size.x - 1.0, image.size.y - 1.0, image.size.z - 1.0});
}

void refuse_arrays(const fs::path& file, int count) {
  refuse_file(file, count == 0
                        ? "the file is truncated, or has no array with one value in each voxel. Export "
                          "the segmentation again."
                        : fmt::format("the image has {} arrays. Export only the segmentation.", count));
}

}  // namespace bruit::io
