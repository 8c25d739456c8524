// NIfTI-1 and NIfTI-2 in one file. The frame is the sform's, or else the qform's.
#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>

#include "io/image_file.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using geometry::Image;

// The sizes and places of a header's fields, in bytes.
struct NiftiLayout {
  std::size_t size;
  char version;
  NumberType length;
  NumberType real;
  NumberType code;
  NumberType offset;
  NumberType unit;
  std::size_t magic;
  std::size_t datatype;
  std::size_t dim;
  std::size_t pixdim;
  std::size_t vox_offset;  // which scl_slope and scl_inter follow
  std::size_t xyzt_units;
  std::size_t qform_code;  // which sform_code, the qform and the sform follow
};

constexpr std::array nifti_layouts{NiftiLayout{.size = 348,
                                               .version = '1',
                                               .length = stored_as<std::int16_t>,
                                               .real = stored_as<float>,
                                               .code = stored_as<std::int16_t>,
                                               .offset = stored_as<float>,
                                               .unit = stored_as<std::uint8_t>,
                                               .magic = 344,
                                               .datatype = 70,
                                               .dim = 40,
                                               .pixdim = 76,
                                               .vox_offset = 108,
                                               .xyzt_units = 123,
                                               .qform_code = 252},
                                   NiftiLayout{.size = 540,
                                               .version = '2',
                                               .length = stored_as<std::int64_t>,
                                               .real = stored_as<double>,
                                               .code = stored_as<std::int32_t>,
                                               .offset = stored_as<std::int64_t>,
                                               .unit = stored_as<std::uint32_t>,
                                               .magic = 4,
                                               .datatype = 12,
                                               .dim = 16,
                                               .pixdim = 104,
                                               .vox_offset = 168,
                                               .xyzt_units = 500,
                                               .qform_code = 344}};

struct NiftiHeader {
  std::string_view bytes;
  NiftiLayout at;
  Encoding order;

  double number(const NumberType& type, std::size_t place, std::size_t item = 0) const {
    return type.decode(&bytes[place + item * type.bytes], order);
  }

  Vec3 vector(std::size_t place, std::size_t first, std::size_t stride = 1) const {
    return {number(at.real, place, first), number(at.real, place, first + stride),
            number(at.real, place, first + 2 * stride)};
  }
};

NiftiHeader nifti_header(const fs::path& file, std::string_view bytes) {
  for (const NiftiLayout& at : nifti_layouts) {
    for (const Encoding order : {Encoding::little_endian, Encoding::big_endian}) {
      if (bytes.size() >= at.size &&
          decode<std::int32_t>(bytes.data(), order) == static_cast<double>(at.size) &&
          bytes[at.magic] == 'n' && bytes[at.magic + 2] == at.version) {
        return {bytes, at, order};
      }
    }
  }
  refuse_file(file, "the file is truncated within its header, or is not NIfTI. Export or copy it again.");
}

NumberType nifti_voxel_type(const fs::path& file, int code) {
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

// The quaternion is stored without its real part, and pixdim[0] tells whether the third axis is mirrored.
Image placed_by_qform(const NiftiHeader& header, std::size_t place, Image image) {
  Vec3 axis = header.vector(place, 0);
  const double rest = 1 - dot(axis, axis);
  const bool is_half_turn = rest < 1e-7;
  const double real = is_half_turn ? 0 : std::sqrt(rest);
  axis = is_half_turn ? axis / norm(axis) : axis;
  image.steps[2] = image.steps[2] * (header.number(header.at.real, header.at.pixdim) < 0 ? -1.0 : 1.0);
  for (Vec3& step : image.steps) {
    step = step + cross(axis, cross(axis, step) + step * real) * 2.0;
  }
  image.origin = header.vector(place, 3);
  return image;
}

bool lie_alike(const Image& a, const Image& b) {
  bool same = true;
  geometry::for_each_voxel({2, 2, 2}, [&](const Int3& corner) {
    const Vec3 index = Int3{corner.x * a.size.x, corner.y * a.size.y, corner.z * a.size.z}.as<double>();
    same = same && norm(a.to_space(index) - b.to_space(index)) < 0.5 * norm(a.steps[0]);
  });
  return same;
}

ImageFile nifti_frame(const NiftiHeader& header, const Int3& size) {
  const NiftiLayout& at = header.at;
  const bool has_qform = header.number(at.code, at.qform_code) > 0;
  const bool has_sform = header.number(at.code, at.qform_code, 1) > 0;
  const std::size_t qform = at.qform_code + 2 * at.code.bytes;
  const std::size_t sform = qform + 6 * at.real.bytes;

  const Vec3 edges = header.vector(at.pixdim, 1);
  const Image plain{
      size,
      {},
      {Vec3{std::abs(edges.x), 0, 0}, Vec3{0, std::abs(edges.y), 0}, Vec3{0, 0, std::abs(edges.z)}},
      {}};
  const Image by_qform = has_qform ? placed_by_qform(header, qform, plain) : plain;
  const auto column = [&](std::size_t j) { return header.vector(sform, j, 4); };
  const Image by_sform{size, column(3), {column(0), column(1), column(2)}, {}};

  constexpr std::array<std::string_view, 8> units{"", "m", "mm", "um"};
  const auto unit = static_cast<std::uint32_t>(header.number(at.unit, at.xyzt_units)) % units.size();
  ImageFile result{has_sform ? by_sform : by_qform, unit_named(units[unit]),
                   has_sform || has_qform ? "RAS" : ""};
  if (result.frame.empty()) {
    result.notes.emplace_back(
        "The image has neither an sform nor a qform, so its first voxel is the origin.");
  }
  if (has_sform && has_qform && !lie_alike(result.image, by_qform)) {
    result.warnings.emplace_back(
        "The image's sform and qform disagree. The sform is used, though some viewers show the other.");
  }
  return result;
}

// Connectome Workbench's table, which TotalSegmentator writes too, has <Label Key="1" ...><![CDATA[aorta]]>.
std::vector<geometry::Segments::Name> names_in_extensions(std::string_view rest) {
  const auto pass = [&](std::string_view mark) {
    const std::size_t place = rest.find(mark);
    rest = place == rest.npos ? "" : rest.substr(place + mark.size());
    return !rest.empty();
  };
  std::vector<geometry::Segments::Name> names;
  for (int key = 0; pass("<Label Key=\""); key = 0) {
    std::from_chars(rest.begin(), rest.end(), key);
    if (pass(">") && (!rest.starts_with("<![") || pass("CDATA["))) {
      names.push_back({std::string(rest.substr(0, rest.find_first_of("<]"))), key});
    }
  }
  return names;
}

}  // namespace

ImageFile read_nifti(const fs::path& file) {
  StoredVoxels stored{file};
  stored.is_compressed = leading_bytes(stored, 2) == "\x1f\x8b";
  const std::string bytes = leading_bytes(stored, nifti_layouts.back().size);
  const NiftiHeader header = nifti_header(file, bytes);
  const NiftiLayout& at = header.at;
  const double dimensions = header.number(at.length, at.dim);
  if (bytes[at.magic + 1] != '+' || dimensions < 1 || dimensions > 7) {
    refuse_file(file, "the file is damaged, or is the header of a pair of files. Export it as one .nii.");
  }
  std::vector<double> lengths(static_cast<std::size_t>(dimensions));
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    lengths[axis] = header.number(at.length, at.dim, axis + 1);
  }
  ImageFile result = nifti_frame(header, checked_size(file, lengths));

  stored.is_big_endian = header.order == Encoding::big_endian;
  stored.type = nifti_voxel_type(file, static_cast<int>(header.number(stored_as<std::int16_t>, at.datatype)));
  stored.skip = std::max(header.number(at.offset, at.vox_offset), static_cast<double>(at.size + 4));
  result.image.values = voxel_values(stored, result.image.voxel_count());
  // Writers leave a zero or a NaN where there is no scale.
  const double slope = header.number(at.real, at.vox_offset, 1);
  const double intercept = header.number(at.real, at.vox_offset, 2);
  if (std::isfinite(slope) && slope != 0) {
    for (float& value : result.image.values) {
      value = static_cast<float>(value * slope + (std::isfinite(intercept) ? intercept : 0));
    }
  }
  result.segments.names = names_in_extensions(
      leading_bytes(stored, std::min(static_cast<std::size_t>(stored.skip), most_header_bytes)));
  return result;
}

}  // namespace bruit::io
