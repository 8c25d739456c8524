// MetaImage, with its voxels attached (.mha) or in one other file (.mhd).
#include "io/image_file.hpp"
#include "io/scanner.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

// ElementDataFile is the last field.
Header read_header(const fs::path& file, Scanner& scanner) {
  Header header(file);
  while (header.text({"ElementDataFile"}).empty()) {
    const std::string_view line = scanner.line();
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos) {
      header.add(line.substr(0, equals), line.substr(equals + 1));
    } else if (!line.empty() || scanner.rest().empty()) {
      scanner.refuse("'Field = value', up to ElementDataFile", line);
    }
  }
  return header;
}

Storage storage_of(const Header& header) {
  static const std::map<std::string, std::string> others{
      {"long", "int32"}, {"ulong", "uint32"}};  // four bytes here, unlike elsewhere
  const std::string_view full_name = header.text({"ElementType"});
  const std::string name = bare_name(full_name.substr(full_name.starts_with("MET_") ? 4 : 0));
  const std::optional<NumberType> type = number_type(others.contains(name) ? others.at(name) : name);
  if (!type) {
    header.refuse("ElementType");
  }
  const auto is_true = [](std::string_view flag) {
    return is_keyword(flag.substr(0, 1), "t") || flag == "1";
  };
  Storage storage{*type, Encoding::little_endian, is_true(header.text({"CompressedData"})),
                  header.numbers({"HeaderSize"}, {0})[0]};
  if (const std::string_view binary = header.text({"BinaryData"}); !binary.empty() && !is_true(binary)) {
    storage.encoding = Encoding::text;
  } else if (is_true(header.text({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}))) {
    storage.encoding = Encoding::big_endian;
  }
  return storage;
}

// Each row of the matrix is the direction of one index. AnatomicalOrientation only repeats it.
void read_frame(const Header& header, int dimensions, ImageFile& result) {
  std::vector<double> identity(dimensions * dimensions, 0);
  for (int axis = 0; axis < dimensions; ++axis) {
    identity[axis * dimensions + axis] = 1;
  }
  const std::vector<double> matrix = header.numbers({"TransformMatrix", "Orientation", "Rotation"}, identity);
  const std::vector<double> origin =
      header.numbers({"Offset", "Position", "Origin"}, std::vector<double>(dimensions, 0));
  const std::vector<double> spacing =
      header.numbers({"ElementSpacing", "ElementSize"}, std::vector<double>(dimensions, 1));
  for (int axis = 0; axis < 3; ++axis) {
    const double* row = &matrix[axis * dimensions];
    result.image.steps[axis] = Vec3{row[0], row[1], row[2]} * spacing[axis];
    result.image.origin[axis] = origin[axis];
  }
  if (header.text({"ElementSpacing", "ElementSize"}).empty()) {
    result.warnings.emplace_back(no_spacing_warning);
  }
  result.unit = unit_named(header.text({"DistanceUnits"}));
}

}  // namespace

std::string meta_data_file(const fs::path& file) {
  const std::string bytes = image_bytes(file);
  Scanner scanner(file, bytes, "MetaImage");
  const std::string name(read_header(file, scanner).text({"ElementDataFile"}));
  return is_keyword(name, "local") ? "" : name;
}

ImageFile read_meta_image(const fs::path& file) {
  const std::string bytes = image_bytes(file);
  Scanner scanner(file, bytes, "MetaImage");
  const Header header = read_header(file, scanner);

  std::vector<double> lengths = header.numbers({"DimSize"});
  const auto dimensions = static_cast<int>(lengths.size());
  if (dimensions > 10 || dimensions != header.numbers({"NDims"})[0]) {
    header.refuse("DimSize");
  }
  if (const double channels = header.numbers({"ElementNumberOfChannels"}, {1})[0]; channels != 1) {
    lengths.resize(std::max(dimensions, 3), 1);
    lengths.push_back(channels);
  }
  ImageFile result;
  result.image.size = checked_size(file, lengths);
  read_frame(header, dimensions, result);

  const std::string_view name = header.text({"ElementDataFile"});
  if (is_keyword(name, "local")) {
    read_voxels(file, scanner.rest(), storage_of(header), result.image);
  } else if (scanner.rest().empty() && is_keyword(name, std::string_view("local").substr(0, name.size()))) {
    scanner.refuse("the voxels", "");
  } else {
    read_voxels(file, detached_bytes(file, name), storage_of(header), result.image);
  }
  return result;
}

}  // namespace bruit::io
