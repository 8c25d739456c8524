#include "io/field_series.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "io/write_blocks.hpp"
#include "io/write_text.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

std::string frame_name(std::size_t frame, double parts) {
  return fmt::format("frame_{:05}.{}", frame, parts > 1 ? "pvtu" : parts > 0 ? "vtu" : "vtm");
}

// A .vtm has its blocks in a folder of the same name.
void remove_blocks(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (fnmatch("frame_+([0-9])_+([0-9]).vts", entry.path().filename().c_str(), FNM_EXTMATCH) == 0) {
      fs::remove(entry);
    }
  }
  if (fs::is_empty(folder)) {
    fs::remove(folder);
  }
}

}  // namespace

void FieldSeries::write(double time, VoxelFile& mesh, std::vector<Field> fields) {
  const std::string name = frame_name(times_.size(), team_.parts());
  std::vector<std::string> pieces(team_.parts());
  for (int part = 0; part < team_.parts(); ++part) {
    pieces[part] = team_.parts() == 1 ? name : fmt::format("frame_{:05}_part_{}.vtu", times_.size(), part);
  }
  std::error_code ignored;
  fs::create_directory(folder_ / "fields", ignored);
  mesh.write(folder_ / "fields" / pieces[team_.part()], std::move(fields));
  team_.wait_for_all();
  times_.push_back(time);
  parts_.push_back(team_.parts());
  if (team_.leads()) {
    if (team_.parts() > 1) {
      write_text(folder_ / "fields" / name, mesh.index_text(pieces));
    }
    write_listing();
  }
}

void FieldSeries::write(double time, const geometry::BlockGrid& grid, double scale,
                        const std::vector<Field>& fields, bool single_precision) {
  if (team_.leads()) {
    std::error_code ignored;
    fs::create_directory(folder_ / "fields", ignored);
    write_blocks(folder_ / "fields" / frame_name(times_.size(), 0), grid, scale, fields, single_precision);
  }
  times_.push_back(time);
  parts_.push_back(0);
  if (team_.leads()) {
    write_listing();
  }
}

void FieldSeries::write_listing() const {
  std::string text =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n";
  for (std::size_t frame = 0; frame < times_.size(); ++frame) {
    // A checkpoint may have been moved here without its frames.
    if (const std::string name = frame_name(frame, parts_[frame]); fs::exists(folder_ / "fields" / name)) {
      text += fmt::format("    <DataSet timestep=\"{:.12g}\" file=\"fields/{}\"/>\n", times_[frame], name);
    }
  }
  write_text(folder_ / "fields.pvd", text + "  </Collection>\n</VTKFile>\n");
}

void FieldSeries::keep(parallel::Archive& archive) {
  archive.keep("frames.times", times_);
  archive.keep("frames.parts", parts_);
}

void FieldSeries::remove_others() const {
  if (times_.empty()) {
    fs::remove(folder_ / "fields.pvd");
  } else {
    write_listing();
  }
  if (!fs::is_directory(folder_ / "fields")) {
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "fields")) {
    const std::string name = entry.path().filename();
    const char* pattern = entry.is_directory()
                              ? "frame_[0-9][0-9][0-9][0-9][0-9]"
                              : "frame_[0-9][0-9][0-9][0-9][0-9]@(.vtu|.pvtu|.vtm|_part_+([0-9]).vtu)";
    if (fnmatch(pattern, name.c_str(), FNM_EXTMATCH) != 0 || std::stoul(name.substr(6)) < times_.size()) {
      continue;
    }
    if (entry.is_directory()) {
      remove_blocks(entry);
    } else {
      fs::remove(entry);
    }
  }
  if (fs::is_empty(folder_ / "fields")) {
    fs::remove(folder_ / "fields");
  }
}

}  // namespace bruit::io
