#include "io/image_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <memory>

#include "io/words.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

// Memory is taken in such steps as data arrive, so a header cannot make it large.
constexpr std::size_t read_stride = 1 << 16;

std::string next_bytes(std::istream& in, std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(in.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

std::string inflate_from(const fs::path& file, std::istream& in, std::size_t most) {
  constexpr int gzip_or_zlib = 32;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + gzip_or_zlib) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  std::string packed;
  std::string bytes;
  for (int status = Z_OK; bytes.size() < most;) {
    if (stream.avail_in == 0) {
      packed = next_bytes(in, read_stride);
      stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
      stream.avail_in = packed.size();
    }
    // Parallel compressors write one gzip member after another.
    if (status == Z_STREAM_END && (*stream.next_in != 0x1f || inflateReset(&stream) != Z_OK)) {
      break;
    }
    stream.avail_out = std::min(most - bytes.size(), read_stride);
    bytes.resize(bytes.size() + stream.avail_out);
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data() + bytes.size() - stream.avail_out);
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.erase(bytes.size() - stream.avail_out);
    if (status != Z_OK && status != Z_STREAM_END) {
      refuse_file(file, fmt::format("the compressed data are {}. Export or copy the file again.",
                                    status == Z_BUF_ERROR ? "truncated" : "damaged"));
    }
  }
  return bytes;
}

void check_amount(const fs::path& file, bool is_short, bool is_long) {
  if (is_short || is_long) {
    refuse_file(file, fmt::format("the file is {}: it holds {} voxels than its header announces. Export or "
                                  "copy it again.",
                                  is_short ? "truncated" : "damaged", is_short ? "fewer" : "more"));
  }
}

std::vector<float> values_in_text(const fs::path& file, std::string_view text, std::size_t count) {
  std::vector<float> values;
  for (std::string_view word; values.size() <= count && !(word = take_word(text)).empty();) {
    const std::optional<double> value = parse_number(word);
    if (!value) {
      refuse_file(file, fmt::format("the file is damaged: it has {:?} for a voxel. Export it again.",
                                    word.substr(0, 40)));
    }
    values.push_back(static_cast<float>(*value));
  }
  check_amount(file, values.size() < count, values.size() > count);
  return values;
}

}  // namespace

Int3 checked_size(const fs::path& file, const std::vector<double>& lengths, double layers) {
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
  if (lengths[0] * lengths[1] * lengths[2] * layers > geometry::most_image_voxels) {
    refuse_file(file,
                fmt::format("{}{} voxels are over the limit of {:.0f}. Crop the image.", shape,
                            layers > 1 ? fmt::format(" x {}", layers) : "", geometry::most_image_voxels));
  }
  return Vec3{lengths[0], lengths[1], lengths[2]}.as<int>();
}

std::string leading_bytes(const StoredVoxels& stored, std::size_t most) {
  const std::uint64_t size = checked_size(stored.file, most_image_bytes, "Crop it to the vessel.");
  const std::uint64_t start = std::min(stored.start, size);
  std::ifstream in(stored.file, std::ios::binary);
  if (!in.seekg(static_cast<std::streamoff>(start))) {
    refuse_file(stored.file, "the file cannot be read. Check its permissions.");
  }
  return stored.is_compressed ? inflate_from(stored.file, in, most)
                              : next_bytes(in, std::min(most, size - start));
}

std::vector<float> voxel_values(const StoredVoxels& stored, std::size_t count) {
  constexpr std::size_t spare = 2;  // some writers end with a line break
  if (!(stored.skip >= -1 && stored.skip < 1 << 30)) {
    refuse_file(stored.file, "the file is damaged: its voxels start at an absurd place. Export it again.");
  }
  const std::size_t width = stored.type.bytes;
  const std::size_t needed = count * width;
  const auto skip = static_cast<std::size_t>(std::max(stored.skip, 0.0));
  const bool is_at_end = stored.skip < 0 && !stored.is_compressed && !stored.is_text;
  std::string bytes =
      leading_bytes(stored, is_at_end || stored.is_text ? SIZE_MAX : skip + needed + spare + 1);
  bytes.erase(0, is_at_end ? bytes.size() - std::min(needed, bytes.size()) : skip);
  if (stored.is_text) {
    return values_in_text(stored.file, bytes, count);
  }
  check_amount(stored.file, bytes.size() < needed, bytes.size() > needed + spare);
  std::vector<float> values(count);
  const Encoding order = stored.is_big_endian ? Encoding::big_endian : Encoding::little_endian;
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<float>(stored.type.decode(&bytes[i * width], order));
  }
  return values;
}

StoredVoxels voxels_of(const fs::path& header, std::uint64_t end, std::string_view name) {
  if (name.starts_with("LIST") || (name.find('%') != name.npos && name.find(' ') != name.npos)) {
    refuse_file(header, "the voxels are in a series of files. Save the image as one file.");
  }
  const fs::path file = name.empty() ? header : header.parent_path() / name;
  if (std::error_code failure; !fs::is_regular_file(file, failure)) {
    refuse_file(header,
                fmt::format("its voxels should be in {:?}, which is missing. Copy both files.", name));
  }
  return {file, name.empty() ? end : 0};
}

std::optional<double> unit_named(std::string_view name) {
  static const std::map<std::string_view, double> units{
      {"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"um", 1e-6}, {"micron", 1e-6}, {"microns", 1e-6}, {"nm", 1e-9}};
  const auto found = units.find(name);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace bruit::io
