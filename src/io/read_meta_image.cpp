// MetaImage through MetaIO's reader of fields. Its class for whole images prints its complaints, and writes
// beyond its arrays if a header is damaged.
#include <fmt/format.h>
#include <vtkmetaio/metaUtils.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <sstream>

#include "io/image_file.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
namespace meta = vtkmetaio;

class MetaHeader {
 public:
  explicit MetaHeader(const fs::path& file) {
    declare(meta::MET_INT, {"NDims", "ElementNumberOfChannels", "HeaderSize"});
    declare(meta::MET_FLOAT_ARRAY,
            {"DimSize", "ElementSpacing", "ElementSize", "Offset", "Position", "Origin"});
    declare(meta::MET_FLOAT_MATRIX, {"TransformMatrix", "Orientation", "Rotation"});
    declare(meta::MET_STRING, {"ElementType", "BinaryData", "CompressedData", "BinaryDataByteOrderMSB",
                               "ElementByteOrderMSB", "DistanceUnits", "ElementDataFile"});
    fields_[0]->defined = true;
    fields_[0]->value[0] = 3;
    std::istringstream in(leading_bytes({file}, most_header_bytes));
    // ElementDataFile is the last field.
    for (std::string line; find({"ElementDataFile"}) == nullptr; end_ += line.size() + 1) {
      if (!std::getline(in, line) || (line.find_first_not_of(" \t\r") != line.npos && !take_line(line))) {
        refuse_file(file, fmt::format("the header is damaged or truncated at {:?}. Export the image again.",
                                      line.substr(0, 80)));
      }
    }
  }

  int dimensions() const { return static_cast<int>(fields_[0]->value[0]); }
  std::uint64_t end() const { return end_; }

  // The first of these that the header has.
  const double* find(std::initializer_list<const char*> names) const {
    for (const char* name : names) {
      if (const meta::MET_FieldRecordType& field = records_.at(name); field.defined) {
        return field.value;
      }
    }
    return nullptr;
  }

  double number(std::initializer_list<const char*> names, int item, double usual) const {
    return find(names) != nullptr ? find(names)[item] : usual;
  }

  std::string text(std::initializer_list<const char*> names) const {
    return find(names) != nullptr ? reinterpret_cast<const char*>(find(names)) : "";
  }

  // Empty for LOCAL, or for the part of that word in a file cut short.
  std::string data_file() const {
    const std::string name = text({"ElementDataFile"});
    return is_keyword(name, std::string_view("local").substr(0, name.size())) ? "" : name;
  }

 private:
  void declare(meta::MET_ValueEnumType type, std::initializer_list<const char*> names) {
    const bool is_list = type == meta::MET_FLOAT_ARRAY || type == meta::MET_FLOAT_MATRIX;
    for (const char* name : names) {
      meta::MET_InitReadField(fields_.emplace_back(&records_[name]), name, type, false, is_list ? 0 : -1);
    }
  }

  // MetaIO trusts NDims, and passes over whatever follows a field's numbers, such as a decimal comma.
  bool take_line(const std::string& line) {
    static std::mutex of_separator;  // MetaIO keeps one for all threads
    const std::scoped_lock lock(of_separator);
    const std::size_t equals = line.find('=');
    const auto record = records_.find(std::string(stripped(std::string_view(line).substr(0, equals))));
    if (equals == std::string::npos || record == records_.end()) {
      return equals != std::string::npos;
    }
    std::istringstream in(line.substr(0, line.find_last_not_of(" \t\r") + 1) + '\n');
    meta::MET_Read(in, &fields_, '=', true, false);
    return in.good() && (record->second.type == meta::MET_STRING || in.gcount() == 1) &&
           fields_[0]->value[0] >= 1 && fields_[0]->value[0] <= 10;
  }

  std::map<std::string, meta::MET_FieldRecordType> records_;
  std::vector<meta::MET_FieldRecordType*> fields_;
  std::uint64_t end_ = 0;
};

StoredVoxels meta_storage(const fs::path& file, const MetaHeader& header) {
  static const std::map<std::string, NumberType> types{{"MET_CHAR", stored_as<std::int8_t>},
                                                       {"MET_UCHAR", stored_as<std::uint8_t>},
                                                       {"MET_SHORT", stored_as<std::int16_t>},
                                                       {"MET_USHORT", stored_as<std::uint16_t>},
                                                       {"MET_INT", stored_as<std::int32_t>},
                                                       {"MET_UINT", stored_as<std::uint32_t>},
                                                       {"MET_LONG", stored_as<std::int32_t>},
                                                       {"MET_ULONG", stored_as<std::uint32_t>},
                                                       {"MET_LONG_LONG", stored_as<std::int64_t>},
                                                       {"MET_ULONG_LONG", stored_as<std::uint64_t>},
                                                       {"MET_FLOAT", stored_as<float>},
                                                       {"MET_DOUBLE", stored_as<double>}};
  const auto type = types.find(header.text({"ElementType"}));
  if (type == types.end()) {
    refuse_file(file, "its ElementType is not one number for each voxel. Export the image again.");
  }
  const auto is_true = [](const std::string& flag) { return flag.find_first_of("Tt1") == 0; };
  StoredVoxels stored = voxels_of(file, header.end(), header.data_file());
  stored.is_compressed = is_true(header.text({"CompressedData"}));
  stored.skip = header.number({"HeaderSize"}, 0, 0);
  stored.type = type->second;
  stored.is_text = header.find({"BinaryData"}) != nullptr && !is_true(header.text({"BinaryData"}));
  stored.is_big_endian = is_true(header.text({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}));
  return stored;
}

}  // namespace

std::string meta_data_file(const fs::path& file) {
  return MetaHeader(file).data_file();
}

ImageFile read_meta_image(const fs::path& file) {
  const MetaHeader header(file);
  std::vector<double> lengths(std::max(header.dimensions(), 3), 1);
  for (int axis = 0; axis < header.dimensions(); ++axis) {
    lengths[axis] = header.number({"DimSize"}, axis, 0);
  }
  if (const double channels = header.number({"ElementNumberOfChannels"}, 0, 1); channels != 1) {
    lengths.push_back(channels);
  }
  ImageFile result;
  geometry::Image& image = result.image;
  image.size = checked_size(file, lengths);
  // Each row of the matrix is the direction of one index. AnatomicalOrientation only repeats it.
  for (int axis = 0; axis < 3; ++axis) {
    for (int term = 0; term < 3; ++term) {
      image.steps[axis][term] = header.number({"ElementSpacing", "ElementSize"}, axis, 1) *
                                header.number({"TransformMatrix", "Orientation", "Rotation"},
                                              axis * header.dimensions() + term, axis == term ? 1 : 0);
    }
    image.origin[axis] = header.number({"Offset", "Position", "Origin"}, axis, 0);
  }
  if (header.find({"ElementSpacing", "ElementSize"}) == nullptr) {
    result.warnings.emplace_back(no_spacing_warning);
  }
  result.unit = unit_named(header.text({"DistanceUnits"}));
  image.values = voxel_values(meta_storage(file, header), image.voxel_count());
  return result;
}

}  // namespace bruit::io
