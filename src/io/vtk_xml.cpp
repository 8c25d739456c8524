#include "io/vtk_xml.hpp"

#include <fmt/format.h>
#include <vtkBase64Utilities.h>
#include <vtkLZ4DataCompressor.h>
#include <vtkLZMADataCompressor.h>
#include <vtkXMLUtilities.h>
#include <vtkZLibDataCompressor.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/surface_file.hpp"
#include "io/vtk_error_observer.hpp"
#include "io/words.hpp"

namespace bruit::io {

// An array's bytes, raw or in base64. A header is encoded apart, so padding may come anywhere.
class VtkXml::Source {
 public:
  Source(const VtkXml& xml, std::string_view data, bool raw)
      : encoding(text_of(*xml.root_, "byte_order") == "BigEndian" ? Encoding::big_endian
                                                                  : Encoding::little_endian),
        xml_(xml),
        data_(data),
        raw_(raw),
        word_(text_of(*xml.root_, "header_type") == "UInt64" ? stored_as<std::uint64_t>
                                                             : stored_as<std::uint32_t>) {}

  std::string take(double count) {
    if (count > static_cast<double>(data_.size() + ready_.size())) {
      xml_.refuse();
    }
    const auto size = static_cast<std::size_t>(count);
    if (raw_) {
      return std::string(std::exchange(data_, data_.substr(size)).substr(0, size));
    }
    while (ready_.size() < size) {
      decode_group();
    }
    std::string taken = std::exchange(ready_, ready_.substr(size));
    taken.resize(size);
    return taken;
  }

  double header_word() { return word_.decode(take(static_cast<double>(word_.bytes)).data(), encoding); }

  const Encoding encoding;

 private:
  void decode_group() {
    std::array<unsigned char, 4> in{};
    for (unsigned char& letter : in) {
      for (; letter <= ' ' && !data_.empty(); data_.remove_prefix(1)) {
        letter = data_[0];
      }
    }
    std::array<unsigned char, 3> out{};
    const int count =
        vtkBase64Utilities::DecodeTriplet(in[0], in[1], in[2], in[3], &out[0], &out[1], &out[2]);
    if (count == 0) {
      xml_.refuse();
    }
    ready_.append(reinterpret_cast<const char*>(out.data()), count);
  }

  const VtkXml& xml_;
  std::string_view data_;
  bool raw_;
  NumberType word_;
  std::string ready_;
};

VtkXml::VtkXml(const std::filesystem::path& file, std::string kind)
    : file_(file), kind_(std::move(kind)), bytes_(surface_bytes(file)) {
  // Appended data need not be XML.
  const std::size_t tag = bytes_.find("<AppendedData");
  std::string xml = bytes_.substr(0, tag);
  if (tag != std::string::npos) {
    const std::size_t start = bytes_.find('_', tag);
    const std::size_t end = bytes_.rfind("</VTKFile>");
    if (end == std::string::npos || start >= end) {
      refuse();
    }
    appended_ = std::string_view(bytes_).substr(start + 1, end - start - 1);
    appended_is_raw_ = bytes_.substr(tag, start - tag).find("raw") != std::string::npos;
    xml += "</VTKFile>";
  }
  const VtkErrorObserver errors;
  root_ = vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromString(xml.c_str(), VTK_ENCODING_UTF_8));
  if (root_ == nullptr || errors.any()) {
    refuse();
  }
}

void VtkXml::refuse() const {
  refuse_file(file_, fmt::format("the file is truncated, damaged or not VTK {}. Export it again.", kind_));
}

vtkXMLDataElement* VtkXml::child(vtkXMLDataElement& parent, const char* name) const {
  vtkXMLDataElement* found = parent.FindNestedElementWithName(name);
  if (found == nullptr) {
    refuse();
  }
  return found;
}

std::vector<double> VtkXml::attribute(vtkXMLDataElement& element, const char* name,
                                      std::vector<double> usual) const {
  if (std::string_view text = text_of(element, name); !text.empty()) {
    for (double& value : usual) {
      value = parse_number(take_word(text)).value_or(NAN);
      if (!std::isfinite(value)) {
        refuse();
      }
    }
  }
  return usual;
}

// The header holds the number of blocks, their size, the last one's if it is short, and their packed sizes.
std::string VtkXml::decompress(Source& source, double bytes) const {
  constexpr double best_ratio = 1e4;  // LZMA's, on zeros, is about 7,000
  const std::string_view name = text_of(*root_, "compressor");
  vtkSmartPointer<vtkDataCompressor> compressor = vtkSmartPointer<vtkZLibDataCompressor>::New();
  if (name == "vtkLZ4DataCompressor") {
    compressor = vtkSmartPointer<vtkLZ4DataCompressor>::New();
  } else if (name == "vtkLZMADataCompressor") {
    compressor = vtkSmartPointer<vtkLZMADataCompressor>::New();
  }
  const double blocks = source.header_word();
  const double full = source.header_word();
  const double last = source.header_word();
  if ((last > 0 ? (blocks - 1) * full + last : blocks * full) != bytes || last > full || blocks == 0) {
    refuse();
  }
  std::vector<double> packed_sizes;
  while (static_cast<double>(packed_sizes.size()) < blocks) {
    packed_sizes.push_back(source.header_word());
  }
  const VtkErrorObserver errors;
  std::string whole;
  for (const double packed_size : packed_sizes) {
    const std::string packed = source.take(packed_size);
    const std::size_t start = whole.size();
    const auto size = static_cast<std::size_t>(std::min(full, bytes - static_cast<double>(start)));
    if (static_cast<double>(size) > best_ratio * packed_size) {
      refuse();
    }
    whole.resize(start + size);
    if (compressor->Uncompress(reinterpret_cast<const unsigned char*>(packed.data()), packed.size(),
                               reinterpret_cast<unsigned char*>(&whole[start]), size) != size ||
        errors.any()) {
      refuse();
    }
  }
  return whole;
}

// The parser keeps no text of a DataArray, only its place. Keys may stand before or after the numbers.
std::string_view VtkXml::inline_data(vtkXMLDataElement& array) const {
  std::string_view text =
      std::string_view(bytes_).substr(std::min<std::size_t>(array.GetXMLByteIndex(), bytes_.size()));
  for (std::size_t tag_end = text.find('>'); tag_end != std::string_view::npos;
       tag_end = text.find("</InformationKey>")) {
    text.remove_prefix(text.find('>', tag_end) + 1);
    if (std::string_view ahead = text; take_word(ahead) != "<InformationKey") {
      break;
    }
  }
  return text.substr(0, text.find('<'));
}

VtkXml::Array VtkXml::unpack(vtkXMLDataElement& array, double count) const {
  const std::optional<NumberType> type = number_type(text_of(array, "type"));
  if (!type || !(count >= 0 && count <= most_surface_bytes)) {
    refuse();
  }
  const std::string_view format = text_of(array, "format");
  std::string_view data = inline_data(array);
  if (format == "ascii" || count == 0) {
    return {std::string(data), *type};
  }
  if (format == "appended") {
    const double offset = attribute(array, "offset", {-1})[0];
    if (offset < 0 || offset > static_cast<double>(appended_.size())) {
      refuse();
    }
    data = appended_.substr(static_cast<std::size_t>(offset));
  }
  Source source(*this, data, format == "appended" && appended_is_raw_);
  const double bytes = count * static_cast<double>(type->bytes);
  if (!text_of(*root_, "compressor").empty()) {
    return {decompress(source, bytes), *type, source.encoding};
  }
  if (source.header_word() != bytes) {
    refuse();
  }
  return {source.take(bytes), *type, source.encoding};
}

std::vector<double> VtkXml::numbers(vtkXMLDataElement& array, double count) const {
  const auto [bytes, type, encoding] = unpack(array, count);
  std::vector<double> values;
  if (encoding != Encoding::text) {
    for (std::size_t start = 0; start + type.bytes <= bytes.size(); start += type.bytes) {
      values.push_back(type.decode(&bytes[start], encoding));
    }
  } else if (count > 0) {
    std::string_view rest = bytes;
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
      const std::optional<double> value = parse_number(word);
      if (!value) {
        refuse();
      }
      values.push_back(*value);
    }
  }
  if (static_cast<double>(values.size()) != count) {
    refuse();
  }
  return values;
}

std::vector<vtkXMLDataElement*> children(vtkXMLDataElement* parent, std::string_view name) {
  std::vector<vtkXMLDataElement*> found;
  for (int i = 0; parent != nullptr && i < parent->GetNumberOfNestedElements(); ++i) {
    if (parent->GetNestedElement(i)->GetName() == name) {
      found.push_back(parent->GetNestedElement(i));
    }
  }
  return found;
}

std::string_view text_of(vtkXMLDataElement& element, const char* name) {
  const char* text = element.GetAttribute(name);
  return text != nullptr ? text : "";
}

}  // namespace bruit::io
