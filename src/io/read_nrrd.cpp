// NRRD, with the layers and names of 3D Slicer's segments.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "io/image_file.hpp"
#include "io/nrrd_header.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

NumberType nrrd_voxel_type(const NrrdHeader& header) {
  constexpr std::array<std::pair<std::string_view, NumberType>, 10> types{
      {{" signedchar int8 int8t ", stored_as<std::int8_t>},
       {" uchar unsignedchar uint8 uint8t ", stored_as<std::uint8_t>},
       {" short shortint signedshort signedshortint int16 int16t ", stored_as<std::int16_t>},
       {" ushort unsignedshort unsignedshortint uint16 uint16t ", stored_as<std::uint16_t>},
       {" int signedint int32 int32t ", stored_as<std::int32_t>},
       {" uint unsignedint uint32 uint32t ", stored_as<std::uint32_t>},
       {" longlong longlongint signedlonglong signedlonglongint int64 int64t ", stored_as<std::int64_t>},
       {" ulonglong unsignedlonglong unsignedlonglongint uint64 uint64t ", stored_as<std::uint64_t>},
       {" float ", stored_as<float>},
       {" double ", stored_as<double>}}};
  for (const auto& [names, type] : types) {
    if (names.find(fmt::format(" {} ", bare_name(header.text("type")))) != names.npos) {
      return type;
    }
  }
  header.refuse("type");
}

// Empty for a space that is not a patient's.
std::string nrrd_space(const NrrdHeader& header) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> spaces{
      {{"rightanteriorsuperior", "RAS"},
       {"leftanteriorsuperior", "LAS"},
       {"leftposteriorsuperior", "LPS"},
       {"scannerxyz", ""},
       {"3drighthanded", ""},
       {"3dlefthanded", ""}}};
  const std::string space = bare_name(header.text("space"));
  for (const auto& [name, letters] : spaces) {
    if (space.starts_with(name) || (!letters.empty() && is_keyword(space.substr(0, 3), letters))) {
      return std::string(letters);
    }
  }
  if (!space.empty()) {
    header.refuse("space");
  }
  return "";
}

std::vector<geometry::Segments::Name> slicer_names(const fs::path& file, const NrrdHeader& header,
                                                   std::size_t layers) {
  std::vector<geometry::Segments::Name> names;
  for (int segment = 0;; ++segment) {
    const auto text = [&](const char* key) {
      return header.value_of(fmt::format("Segment{}_{}", segment, key));
    };
    const auto number = [&](const char* key, int usual, double limit) {
      const double value = text(key).empty() ? usual : parse_number(stripped(text(key))).value_or(-1);
      if (!(value >= 0 && value < limit)) {
        refuse_file(file, fmt::format("the file is damaged: Segment{}_{} is {:?}. Save it again.", segment,
                                      key, text(key)));
      }
      return static_cast<int>(value);
    };
    const std::string name = text("Name").empty() ? text("ID") : text("Name");
    if (name.empty()) {
      return names;
    }
    // Before version 4.11, each segment had a layer of its own, with the label 1.
    names.push_back({name, number("LabelValue", 1, 1e9),
                     number("Layer", layers > 1 ? segment : 0, static_cast<double>(layers))});
  }
}

// Writers such as pynrrd keep the fields that directions replace. `first` is the axis of x.
void read_nrrd_frame(const NrrdHeader& header, const std::vector<Vec3>& directions, std::size_t first,
                     ImageFile& result) {
  geometry::Image& image = result.image;
  if (!std::isnan(directions[first].x) || !std::isnan(directions[first + 2].x)) {
    image.steps = {directions[first], directions[first + 1], directions[first + 2]};
  } else {
    const std::size_t axes = directions.size();
    const std::vector<double> spacings = header.numbers("spacings", axes);
    const std::vector<double> minima = header.numbers("axis mins", axes);
    const std::vector<std::string> centres =
        header.words(header.has("centers") ? "centers" : "centerings", axes);
    const bool has_spacings = !std::isnan(spacings[0]) || !std::isnan(spacings[2]);
    for (int i = 0; i < 3; ++i) {
      image.steps[i] = image.steps[i] * (has_spacings ? spacings[i] : 1);
      // An axis's minimum is the edge of a cell, but the place of a node.
      if (!std::isnan(minima[i])) {
        image.origin[i] = minima[i] + (is_keyword(centres[i], "node") ? 0 : image.steps[i][i] / 2);
      }
    }
    if (!has_spacings) {
      result.warnings.emplace_back(no_spacing_warning);
    }
  }
  if (const Vec3 origin = header.vectors("space origin", 1)[0]; !std::isnan(origin.x)) {
    image.origin = origin;
  }
  result.frame = nrrd_space(header);
  const bool has_own_units = !header.has("space units") && !header.has("space directions");
  const std::vector<std::string> units = header.words(has_own_units ? "units" : "space units", 0);
  result.unit = unit_named(units.empty() ? "" : units[0]);
}

StoredVoxels nrrd_storage(const fs::path& file, const NrrdHeader& header) {
  StoredVoxels stored = voxels_of(file, header.end(), header.text("data file"));
  stored.type = nrrd_voxel_type(header);
  stored.skip = header.whole_number("byte skip", -1, 0);
  const std::string endian = bare_name(header.text("endian"));
  stored.is_big_endian = endian == "big";
  if (header.has("endian") && !stored.is_big_endian && endian != "little") {
    header.refuse("endian");
  }
  const std::string encoding = bare_name(header.text("encoding"));
  stored.is_compressed = encoding == "gzip" || encoding == "gz";
  stored.is_text = encoding == "ascii" || encoding == "text" || encoding == "txt";
  if (!stored.is_compressed && !stored.is_text && encoding != "raw") {
    refuse_file(file, fmt::format("the encoding is {:?}. Save it as raw or gzip.", encoding.substr(0, 80)));
  }
  std::ifstream in(stored.file, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(stored.start));
  for (int lines = static_cast<int>(header.whole_number("line skip", 0, 0)); lines > 0 && in.good();
       --lines) {
    stored.start += in.ignore(most_image_bytes, '\n').gcount();
  }
  return stored;
}

}  // namespace

std::string nrrd_data_file(const fs::path& file) {
  return NrrdHeader(file).text("data file");
}

ImageFile read_nrrd(const fs::path& file) {
  const NrrdHeader header(file);
  const StoredVoxels stored = nrrd_storage(file, header);
  std::vector<double> lengths = header.numbers("sizes", 0);
  const auto axes = static_cast<double>(lengths.size());
  const auto is_length = [](double length) {
    return length >= 1 && length < 1e15 && length == std::floor(length);
  };
  if (lengths.empty() || axes > 16 || header.whole_number("dimension", 1, axes) != axes ||
      !std::ranges::all_of(lengths, is_length)) {
    header.refuse("sizes");
  }

  // Layers lie along an axis that has no direction. Without segments, they are colours or times.
  const std::vector<Vec3> directions = header.vectors("space directions", lengths.size());
  const auto has_direction = [&](int axis) { return !std::isnan(directions[axis].x); };
  const bool has_layers = lengths.size() == 4 && has_direction(0) != has_direction(3);
  const bool layers_first = has_layers && has_direction(3);
  std::size_t layers = 1;
  if (has_layers) {
    const auto place = lengths.begin() + (layers_first ? 0 : 3);
    layers = static_cast<std::size_t>(*place);
    lengths.erase(place);
  }
  ImageFile result;
  result.segments.names = slicer_names(file, header, layers);
  if (layers > std::max<std::size_t>(result.segments.names.size(), 1)) {
    lengths.push_back(static_cast<double>(layers));
  }
  result.image.size = checked_size(file, lengths, static_cast<double>(layers));
  const std::size_t count = result.image.voxel_count();
  read_nrrd_frame(header, directions, layers_first ? 1 : 0, result);

  std::vector<float> values = voxel_values(stored, layers * count);
  result.segments.upper_layers.assign(layers - 1, result.image);
  for (std::size_t layer = 0; layer < layers && layers > 1; ++layer) {
    std::vector<float>& own = (layer == 0 ? result.image : result.segments.upper_layers[layer - 1]).values;
    own.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      own[i] = values[layers_first ? i * layers + layer : layer * count + i];
    }
  }
  if (layers == 1) {
    result.image.values = std::move(values);
  }
  return result;
}

}  // namespace bruit::io
