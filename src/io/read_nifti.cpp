// NIfTI-1 and NIfTI-2 in one file, plain or gzipped. The frame is the sform's, or else the qform's.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/image_file.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using geometry::Image;

// Where a version keeps its fields, in bytes.
struct NiftiLayout {
  std::size_t size, magic, datatype, dim, pixdim, vox_offset, scl_slope, xyzt_units, qform_code, quatern,
      srow;
  NumberType length, real, offset, unit, code;
};

constexpr NiftiLayout version_1{348,
                                344,
                                70,
                                40,
                                76,
                                108,
                                112,
                                123,
                                252,
                                256,
                                280,
                                stored_as<std::int16_t>,
                                stored_as<float>,
                                stored_as<float>,
                                stored_as<std::uint8_t>,
                                stored_as<std::int16_t>};
constexpr NiftiLayout version_2{540,
                                4,
                                12,
                                16,
                                104,
                                168,
                                176,
                                500,
                                344,
                                352,
                                400,
                                stored_as<std::int64_t>,
                                stored_as<double>,
                                stored_as<std::int64_t>,
                                stored_as<std::int32_t>,
                                stored_as<std::int32_t>};

struct NiftiHeader {
  std::string_view bytes;
  NiftiLayout at;
  Encoding encoding;

  double get(std::size_t start, const NumberType& type, int item = 0) const {
    return type.decode(&bytes[start + item * type.bytes], encoding);
  }
  double real(std::size_t start, int item = 0) const { return get(start, at.real, item); }
};

NiftiHeader find_fields(const fs::path& file, std::string_view bytes) {
  for (const NiftiLayout& layout : {version_1, version_2}) {
    for (const Encoding encoding : {Encoding::little_endian, Encoding::big_endian}) {
      if (bytes.size() >= layout.size && decode<std::int32_t>(bytes.data(), encoding) == layout.size &&
          bytes.substr(layout.magic, 2) == "n+") {
        return {bytes, layout, encoding};
      }
    }
  }
  refuse_file(file, "the file is truncated within its header, or is not NIfTI. Export or copy it again.");
}

NumberType voxel_type(const fs::path& file, int code) {
  static const std::map<int, NumberType> types{
      {2, stored_as<std::uint8_t>},    {4, stored_as<std::int16_t>},    {8, stored_as<std::int32_t>},
      {16, stored_as<float>},          {64, stored_as<double>},         {256, stored_as<std::int8_t>},
      {512, stored_as<std::uint16_t>}, {768, stored_as<std::uint32_t>}, {1024, stored_as<std::int64_t>},
      {1280, stored_as<std::uint64_t>}};
  if (!types.contains(code)) {
    refuse_file(file, fmt::format("its datatype, {}, is not one real number for each voxel. Export the "
                                  "segmentation as a label map.",
                                  code));
  }
  return types.at(code);
}

Image sform(const NiftiHeader& fields) {
  Image frame;
  for (int row = 0; row < 3; ++row) {
    for (int axis = 0; axis < 3; ++axis) {
      frame.steps[axis][row] = fields.real(fields.at.srow, 4 * row + axis);
    }
    frame.origin[row] = fields.real(fields.at.srow, 4 * row + 3);
  }
  return frame;
}

Image spacing_only(const NiftiHeader& fields) {
  Image frame;
  for (int axis = 0; axis < 3; ++axis) {
    frame.steps[axis][axis] = std::abs(fields.real(fields.at.pixdim, axis + 1));
  }
  return frame;
}

// A unit quaternion without its first term turns the axes. The sign of pixdim[0] mirrors the third.
Image qform(const NiftiHeader& fields) {
  const auto term = [&](int i) { return fields.real(fields.at.quatern, i); };
  Vec3 axis{term(0), term(1), term(2)};
  const double rest = 1 - dot(axis, axis);
  const double cosine = rest > 1e-7 ? std::sqrt(rest) : 0;
  axis = cosine > 0 ? axis : unit(axis);
  Image frame = spacing_only(fields);
  frame.steps[2].z *= fields.real(fields.at.pixdim) < 0 ? -1 : 1;
  for (Vec3& step : frame.steps) {
    step += 2 * cross(axis, cross(axis, step) + step * cosine);
  }
  frame.origin = {term(3), term(4), term(5)};
  return frame;
}

bool agree(const Image& a, const Image& b, const Int3& size) {
  bool same = true;
  geometry::for_each_voxel({2, 2, 2}, [&](const Int3& corner) {
    const Vec3 index = Int3{corner.x * size.x, corner.y * size.y, corner.z * size.z}.as<double>();
    same = same && norm(a.to_space(index) - b.to_space(index)) < 0.5 * norm(a.steps[0]);
  });
  return same;
}

ImageFile read_frame(const NiftiHeader& fields, const Int3& size) {
  const bool has_qform = fields.get(fields.at.qform_code, fields.at.code) > 0;
  const bool has_sform = fields.get(fields.at.qform_code, fields.at.code, 1) > 0;
  ImageFile result{has_sform ? sform(fields) : has_qform ? qform(fields) : spacing_only(fields)};
  result.image.size = size;
  if (has_sform || has_qform) {
    result.frame = "RAS";
  } else {
    result.notes.emplace_back(
        "The image has neither an sform nor a qform, so its first voxel is the origin.");
  }
  if (has_sform && has_qform && !agree(result.image, qform(fields), size)) {
    result.warnings.emplace_back(
        "The image's sform and qform disagree. The sform is used, though some viewers show the other.");
  }
  const int unit = static_cast<int>(fields.get(fields.at.xyzt_units, fields.at.unit)) & 7;
  result.unit = unit_named(unit == 1 ? "m" : unit == 2 ? "mm" : unit == 3 ? "um" : "");
  return result;
}

}  // namespace

ImageFile read_nifti(const fs::path& file) {
  const std::string bytes = image_bytes(file);
  const bool compressed = bytes.starts_with("\x1f\x8b");
  const std::string header =
      compressed ? inflated(file, bytes, version_2.size) : bytes.substr(0, version_2.size);
  const NiftiHeader fields = find_fields(file, header);
  const NiftiLayout& at = fields.at;

  std::vector<double> lengths;
  for (int axis = 1; axis <= std::min(fields.get(at.dim, at.length), 7.0); ++axis) {
    lengths.push_back(fields.get(at.dim, at.length, axis));
  }
  ImageFile result = read_frame(fields, checked_size(file, lengths));
  const NumberType type =
      voxel_type(file, static_cast<int>(fields.get(at.datatype, stored_as<std::int16_t>)));
  const double start = std::max(fields.get(at.vox_offset, at.offset), at.size + 4.0);
  read_voxels(file, bytes, {type, fields.encoding, compressed, start}, result.image);

  // Both zero and NaN stand for no scaling.
  if (const double slope = fields.real(at.scl_slope); slope != 0 && !std::isnan(slope)) {
    const double intercept = fields.real(at.scl_slope, 1);
    for (float& value : result.image.values) {
      value = static_cast<float>(value * slope + (std::isnan(intercept) ? 0 : intercept));
    }
  }
  return result;
}

}  // namespace bruit::io
