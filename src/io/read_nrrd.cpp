// NRRD, with its voxels attached or in one other file: raw, gzipped or as text.
#include <fmt/format.h>

#include <algorithm>

#include "io/image_file.hpp"
#include "io/scanner.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

Header read_nrrd_header(const fs::path& file, Scanner& scanner) {
  if (const std::string_view magic = scanner.line(); !magic.starts_with("NRRD000")) {
    scanner.refuse("'NRRD0004'", magic);
  }
  Header header(file);
  for (std::string_view line = scanner.line(); !line.empty(); line = scanner.line()) {
    const std::size_t colon = line.find(':');
    if (line[0] == '#' || (colon != std::string_view::npos && line.substr(colon).starts_with(":="))) {
      continue;
    }
    if (colon == std::string_view::npos) {
      scanner.refuse("'field: value'", line);
    }
    header.add(line.substr(0, colon), line.substr(colon + 1));
  }
  if (scanner.rest().empty() && header.text({"data file"}).empty()) {
    scanner.refuse("the voxels", "");
  }
  return header;
}

// Such as "LPS" for left-posterior-superior.
std::string frame_of(std::string_view space) {
  const std::string name = bare_name(space);
  const std::map<std::string, std::string> frames{
      {"rightanteriorsuperior", "RAS"}, {"leftanteriorsuperior", "LAS"}, {"leftposteriorsuperior", "LPS"}};
  for (const auto& [words, letters] : frames) {
    if (name.starts_with(words) || name.starts_with(bare_name(letters))) {
      return letters;
    }
  }
  return "";
}

void read_frame(const Header& header, ImageFile& result) {
  const std::vector<double> spacings = header.numbers({"spacings"}, {1, 1, 1});
  const std::vector<double> steps =
      header.numbers({"space directions"}, {spacings[0], 0, 0, 0, spacings[1], 0, 0, 0, spacings[2]});
  const std::vector<double> origin = header.numbers({"space origin", "axis mins"}, {0, 0, 0});
  for (int axis = 0; axis < 3; ++axis) {
    result.image.steps[axis] = {steps[3 * axis], steps[3 * axis + 1], steps[3 * axis + 2]};
    result.image.origin[axis] = origin[axis];
  }
  // An axis's minimum is the edge of a cell, but the place of a node.
  if (header.text({"space origin"}).empty() && !header.text({"axis mins"}).empty() &&
      !header.text({"centers", "centerings"}).starts_with("node")) {
    result.image.origin = result.image.to_space({0.5, 0.5, 0.5});
  }
  if (header.text({"space directions", "spacings"}).empty()) {
    result.warnings.emplace_back(no_spacing_warning);
  }
  result.frame = frame_of(header.text({"space"}));
  result.unit = unit_named(header.text({"space units", "units"}));
}

Storage storage_of(const fs::path& file, const Header& header) {
  const std::optional<NumberType> type = number_type(header.text({"type"}));
  if (!type) {
    header.refuse("type");
  }
  const std::string encoding = bare_name(header.text({"encoding"}));
  Storage storage{
      *type, bare_name(header.text({"endian"})) == "big" ? Encoding::big_endian : Encoding::little_endian,
      encoding == "gzip" || encoding == "gz", header.numbers({"byte skip"}, {0})[0]};
  if (encoding == "ascii" || encoding == "text" || encoding == "txt") {
    storage.encoding = Encoding::text;
  } else if (!storage.compressed && encoding != "raw") {
    refuse_file(file, fmt::format("the encoding is \"{}\". Save the image as raw or gzip.", encoding));
  }
  return storage;
}

}  // namespace

std::string nrrd_data_file(const fs::path& file) {
  const std::string bytes = image_bytes(file);
  Scanner scanner(file, bytes, "NRRD");
  return std::string(read_nrrd_header(file, scanner).text({"data file"}));
}

ImageFile read_nrrd(const fs::path& file) {
  const std::string bytes = image_bytes(file);
  Scanner scanner(file, bytes, "NRRD");
  const Header header = read_nrrd_header(file, scanner);

  std::vector<double> lengths = header.numbers({"sizes"});
  // 3D Slicer puts a segmentation's layers first.
  if (lengths.size() == 4 && header.text({"space directions"}).starts_with("none")) {
    std::rotate(lengths.begin(), lengths.begin() + 1, lengths.end());
  }
  ImageFile result;
  result.image.size = checked_size(file, lengths);
  read_frame(header, result);

  const std::string_view name = header.text({"data file"});
  const std::string detached = name.empty() ? "" : detached_bytes(file, name);
  std::string_view data = name.empty() ? scanner.rest() : detached;
  const double lines = header.numbers({"line skip"}, {0})[0];
  for (std::size_t line = 0; static_cast<double>(line) < lines && !data.empty(); ++line) {
    data.remove_prefix(std::min(data.find('\n'), data.size() - 1) + 1);
  }
  read_voxels(file, data, storage_of(file, header), result.image);
  return result;
}

}  // namespace bruit::io
