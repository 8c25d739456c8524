// NIfTI-1 and NIfTI-2 in one file, through nifti_clib. The frame is the sform's, or else the qform's.
#include <fmt/format.h>
#include <nifti2_io.h>
#include <teem/nrrd.h>

#include <charconv>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "io/image_file.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using geometry::Image;

int nifti_voxel_type(const fs::path& file, int code) {
  static const std::map<int, int> types{{DT_INT8, nrrdTypeChar},     {DT_UINT8, nrrdTypeUChar},
                                        {DT_INT16, nrrdTypeShort},   {DT_UINT16, nrrdTypeUShort},
                                        {DT_INT32, nrrdTypeInt},     {DT_UINT32, nrrdTypeUInt},
                                        {DT_INT64, nrrdTypeLLong},   {DT_UINT64, nrrdTypeULLong},
                                        {DT_FLOAT32, nrrdTypeFloat}, {DT_FLOAT64, nrrdTypeDouble}};
  if (!types.contains(code)) {
    refuse_file(file, fmt::format("its datatype, {}, is not one real number for each voxel. Export the "
                                  "segmentation as a label map.",
                                  code));
  }
  return types.at(code);
}

Image placed_by(const nifti_dmat44& matrix, const Int3& size) {
  const auto column = [&](int j) { return Vec3{matrix.m[0][j], matrix.m[1][j], matrix.m[2][j]}; };
  return {size, column(3), {column(0), column(1), column(2)}, {}};
}

bool lie_alike(const Image& a, const Image& b) {
  bool same = true;
  geometry::for_each_voxel({2, 2, 2}, [&](const Int3& corner) {
    const Vec3 index = Int3{corner.x * a.size.x, corner.y * a.size.y, corner.z * a.size.z}.as<double>();
    same = same && norm(a.to_space(index) - b.to_space(index)) < 0.5 * norm(a.steps[0]);
  });
  return same;
}

ImageFile nifti_frame(const nifti_image& fields, const Int3& size) {
  const bool has_qform = fields.qform_code > 0;
  const bool has_sform = fields.sform_code > 0;
  ImageFile result{placed_by(has_sform ? fields.sto_xyz : fields.qto_xyz, size),
                   unit_named(nifti_units_string(fields.xyz_units)), has_sform || has_qform ? "RAS" : ""};
  if (result.frame.empty()) {
    result.notes.emplace_back(
        "The image has neither an sform nor a qform, so its first voxel is the origin.");
  }
  if (has_sform && has_qform && !lie_alike(result.image, placed_by(fields.qto_xyz, size))) {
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

// The library prints its complaints, and puts 1 or 0 for a number that it dislikes. So it is given only a
// header that it will take as it is.
template <class Header>
ImageFile read_nifti_as(StoredVoxels stored, const std::string& bytes, int version,
                        nifti_image* (*convert)(Header, const char*)) {
  Header header{};
  std::memcpy(&header, bytes.data(), sizeof header);
  stored.is_big_endian = header.sizeof_hdr != sizeof header;
  if (stored.is_big_endian) {
    swap_nifti_header(&header, version);
  }
  if (!NIFTI_ONEFILE(header) || header.dim[0] < 1 || header.dim[0] > 7) {
    refuse_file(stored.file,
                "the file is damaged, or is the header of a pair of files. Export it as one .nii.");
  }
  std::vector<double> lengths;
  for (int axis = 1; axis <= header.dim[0]; ++axis) {
    lengths.push_back(static_cast<double>(header.dim[axis]));
    header.pixdim[axis] = std::abs(header.pixdim[axis]);
  }
  const Int3 size = checked_size(stored.file, lengths);
  stored.type = nifti_voxel_type(stored.file, header.datatype);
  stored.skip = std::max<double>(header.vox_offset, sizeof header + 4);
  const double qform = header.quatern_b + header.quatern_c + header.quatern_d + header.qoffset_x +
                       header.qoffset_y + header.qoffset_z;
  if (header.sform_code <= 0 &&
      (!std::isnormal(double{header.pixdim[1]} * header.pixdim[2] * header.pixdim[3]) ||
       (header.qform_code > 0 && !std::isfinite(qform)))) {
    refuse_file(stored.file, "the voxels are flat, or not finite. Correct the image's pixdim and qform.");
  }
  const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> fields(convert(header, nullptr),
                                                                         nifti_image_free);
  if (!fields) {
    throw std::bad_alloc();
  }

  ImageFile result = nifti_frame(*fields, size);
  result.image.values = voxel_values(stored, result.image.voxel_count());
  if (fields->scl_slope != 0) {
    for (float& value : result.image.values) {
      value = static_cast<float>(value * fields->scl_slope + fields->scl_inter);
    }
  }
  result.segments.names = names_in_extensions(
      leading_bytes(stored, std::min(static_cast<std::size_t>(stored.skip), most_header_bytes)));
  return result;
}

}  // namespace

ImageFile read_nifti(const fs::path& file) {
  static std::once_flag silenced;
  std::call_once(silenced, nifti_set_debug_level, 0);
  StoredVoxels stored{file};
  stored.is_compressed = leading_bytes(stored, 2) == "\x1f\x8b";
  const std::string bytes = leading_bytes(stored, sizeof(nifti_2_header));
  const int version = nifti_header_version(bytes.data(), bytes.size());
  if (version < 1 || (version == 2 && bytes.size() < sizeof(nifti_2_header))) {
    refuse_file(file, "the file is truncated within its header, or is not NIfTI. Export or copy it again.");
  }
  return version == 1 ? read_nifti_as(stored, bytes, version, nifti_convert_n1hdr2nim)
                      : read_nifti_as(stored, bytes, version, nifti_convert_n2hdr2nim);
}

}  // namespace bruit::io
