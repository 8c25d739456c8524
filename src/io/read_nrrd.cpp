// NRRD through Teem, with the layers and names of 3D Slicer's segments.
#include <fmt/format.h>
#include <teem/nrrd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>

#include "io/image_file.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using TeemText = std::unique_ptr<char, decltype(&airFree)>;

struct NrrdLines {
  std::map<int, std::string> by_field;
  std::string data_file;  // kept from Teem, which would open it
  std::uint64_t end = 0;
};

NrrdLines nrrd_lines(const fs::path& file) {
  constexpr int most_lines = 10000;
  constexpr std::size_t longest = 512;  // Teem quotes a bad line in a buffer of twice this
  std::istringstream in(leading_bytes({file}, most_header_bytes));
  std::string line;
  if (!std::getline(in, line) || !line.starts_with("NRRD000")) {
    refuse_file(file, "the file is truncated within its header, or is not NRRD. Export or copy it again.");
  }
  NrrdLines lines;
  for (int count = 0; count < most_lines && std::getline(in, line); ++count) {
    line.resize(std::min({line.size(), line.find_first_of({'\r', '\0'}), longest}));
    const std::size_t colon = line.find(':');
    if (line.starts_with('#')) {
      continue;
    }
    if (colon == 0 || colon == std::string::npos) {
      break;
    }
    const int field =
        line[colon + 1] == '=' ? nrrdField_keyvalue : airEnumVal(nrrdField, line.substr(0, colon).c_str());
    if (field == nrrdField_data_file) {
      lines.data_file = stripped(std::string_view(line).substr(colon + 1));
    } else {
      lines.by_field[field] += line + '\n';
    }
  }
  const bool has_ended = in.good() ? stripped(line).empty() : !lines.data_file.empty();
  if (!has_ended && !lines.data_file.starts_with("LIST")) {
    refuse_file(file, fmt::format("the header is damaged, truncated or too long at {:?}. Export it again.",
                                  line.substr(0, 80)));
  }
  lines.end = in.tellg();
  return lines;
}

// Writers such as pynrrd leave out fields that follow from others, and keep those that directions replace.
std::string header_for_teem(std::map<int, std::string> fields) {
  std::istringstream sizes(fields[nrrdField_sizes]);
  const auto words = std::distance(std::istream_iterator<std::string>(sizes), {});
  fields.try_emplace(nrrdField_dimension, fmt::format("dimension: {}\n", words - 1));
  fields.try_emplace(nrrdField_endian, "endian: little\n");
  if (!fields.contains(nrrdField_space)) {
    fields.try_emplace(nrrdField_space_dimension, "space dimension: 3\n");
  }
  // In the order that Teem needs. A slip in a field that neither places nor stores voxels refuses no file.
  std::vector<int> needed{
      nrrdField_unknown,         nrrdField_type,    nrrdField_dimension,        nrrdField_space,
      nrrdField_space_dimension, nrrdField_sizes,   nrrdField_space_directions, nrrdField_space_origin,
      nrrdField_space_units,     nrrdField_endian,  nrrdField_encoding,         nrrdField_line_skip,
      nrrdField_byte_skip,       nrrdField_keyvalue};
  if (!fields.contains(nrrdField_space_directions)) {
    needed.insert(needed.end(),
                  {nrrdField_spacings, nrrdField_axis_mins, nrrdField_centers, nrrdField_units});
  }
  std::string text = "NRRD0005\n";
  for (const int field : needed) {
    text += fields[field];
  }
  return text;
}

void parse_nrrd(const fs::path& file, const std::string& header, Nrrd& nrrd, NrrdIoState& state) {
  static std::mutex of_messages;  // Teem keeps one list for all threads
  const std::scoped_lock lock(of_messages);
  state.skipData = AIR_TRUE;
  if (nrrdStringRead(&nrrd, header.c_str(), &state) != 0) {
    // Each line is "[nrrd] function: words", and the last has the cause.
    const TeemText messages(biffGetDone(NRRD), airFree);
    std::string_view cause = messages.get();
    cause.remove_prefix(cause.rfind("[nrrd] "));
    refuse_file(file, fmt::format("the header cannot be read ({:?}). Export the image again.",
                                  stripped(cause.substr(cause.find(':') + 1, 200))));
  }
  if (nrrd.type <= nrrdTypeUnknown || nrrd.type >= nrrdTypeBlock || state.seen[nrrdField_encoding] == 0) {
    refuse_file(file, "the header lacks an encoding, or a type of number. Export the image again.");
  }
}

std::vector<geometry::Segments::Name> slicer_names(const fs::path& file, const Nrrd& nrrd,
                                                   std::size_t layers) {
  std::vector<geometry::Segments::Name> names;
  for (int segment = 0;; ++segment) {
    const auto text = [&](const char* key) {
      const TeemText value(nrrdKeyValueGet(&nrrd, fmt::format("Segment{}_{}", segment, key).c_str()),
                           airFree);
      return std::string(value ? value.get() : "");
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

void read_nrrd_frame(const Nrrd& nrrd, const NrrdAxisInfo* axes, ImageFile& result) {
  const auto vector = [](const double* terms) { return Vec3{terms[0], terms[1], terms[2]}; };
  const bool has_directions = std::isfinite(std::fmax(axes[0].spaceDirection[0], axes[2].spaceDirection[0]));
  const bool has_spacings = !std::isnan(axes[0].spacing) || !std::isnan(axes[2].spacing);
  geometry::Image& image = result.image;
  for (int i = 0; i < 3; ++i) {
    const NrrdAxisInfo& axis = axes[i];
    image.steps[i] =
        has_directions ? vector(axis.spaceDirection) : image.steps[i] * (has_spacings ? axis.spacing : 1);
    // An axis's minimum is the edge of a cell, but the place of a node.
    if (!std::isnan(axis.min)) {
      image.origin[i] = axis.min + (axis.center == nrrdCenterNode ? 0 : image.steps[i][i] / 2);
    }
  }
  if (!std::isnan(nrrd.spaceOrigin[0])) {
    image.origin = vector(nrrd.spaceOrigin);
  }
  if (!has_directions && !has_spacings) {
    result.warnings.emplace_back(no_spacing_warning);
  }
  if (nrrd.space >= nrrdSpaceRightAnteriorSuperior && nrrd.space <= nrrdSpaceLeftPosteriorSuperiorTime) {
    result.frame = std::array{"RAS", "LAS", "LPS"}[(nrrd.space - nrrdSpaceRightAnteriorSuperior) % 3];
  }
  const char* unit = nrrd.spaceUnits[0] != nullptr ? nrrd.spaceUnits[0] : axes[0].units;
  result.unit = unit_named(unit != nullptr ? unit : "");
}

StoredVoxels nrrd_storage(const fs::path& file, const NrrdLines& lines, int type, const NrrdIoState& state) {
  StoredVoxels stored = voxels_of(file, lines.end, lines.data_file);
  stored.is_compressed = state.encoding == nrrdEncodingGzip;
  stored.skip = static_cast<double>(state.byteSkip);
  stored.type = type;
  stored.is_text = state.encoding == nrrdEncodingAscii;
  stored.is_big_endian = state.endian == airEndianBig;
  if (!stored.is_compressed && !stored.is_text && state.encoding != nrrdEncodingRaw) {
    refuse_file(file, fmt::format("the encoding is {}. Save it as raw or gzip.", state.encoding->name));
  }
  std::ifstream in(stored.file, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(stored.start));
  for (unsigned line = 0; line < state.lineSkip && in.good(); ++line) {
    stored.start += in.ignore(most_image_bytes, '\n').gcount();
  }
  return stored;
}

}  // namespace

std::string nrrd_data_file(const fs::path& file) {
  return nrrd_lines(file).data_file;
}

ImageFile read_nrrd(const fs::path& file) {
  const NrrdLines lines = nrrd_lines(file);
  const std::unique_ptr<Nrrd, decltype(&nrrdNuke)> nrrd(nrrdNew(), nrrdNuke);
  const std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> state(nrrdIoStateNew(), nrrdIoStateNix);
  parse_nrrd(file, header_for_teem(lines.by_field), *nrrd, *state);

  // Layers lie along an axis that has no direction. Without segments, they are colours or times.
  const auto has_direction = [&](int axis) { return !std::isnan(nrrd->axis[axis].spaceDirection[0]); };
  const bool has_layers = nrrd->dim == 4 && has_direction(0) != has_direction(3);
  const bool layers_first = has_layers && has_direction(3);
  const std::size_t layers = has_layers ? nrrd->axis[layers_first ? 0 : 3].size : 1;
  const NrrdAxisInfo* axes = nrrd->axis + (layers_first ? 1 : 0);
  ImageFile result;
  result.segments.names = slicer_names(file, *nrrd, layers);
  std::vector<double> lengths(has_layers ? 3 : nrrd->dim);
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    lengths[axis] = static_cast<double>(axes[axis].size);
  }
  if (layers > std::max<std::size_t>(result.segments.names.size(), 1)) {
    lengths.push_back(static_cast<double>(layers));
  }
  result.image.size = checked_size(file, lengths, static_cast<double>(layers));
  const std::size_t count = result.image.voxel_count();
  read_nrrd_frame(*nrrd, axes, result);

  std::vector<float> values = voxel_values(nrrd_storage(file, lines, nrrd->type, *state), layers * count);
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
