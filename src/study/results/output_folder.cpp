#include "study/results/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <string>

#include "core/error.hpp"
#include "io/checkpoint.hpp"

namespace bruit::study {
namespace {

namespace fs = std::filesystem;

// A user's own file may have a result's name, so a result is known by its first bytes.
struct ResultKind {
  std::string_view place;  // a file, or a folder of tables whose names the case decides
  std::string_view start;
  std::array<std::string_view, 2> marks = {};
};

constexpr auto result_kinds = std::to_array<ResultKind>({
    {"resolved.toml", "model = \"", {"\"\n\n["}},
    {"resolved.toml", "# ", {"\nmodel = \"", "\"\n\n["}},
    {"summary.json", "{\n  \"format\": ", {"\"model\": "}},
    {"report.html", "<!DOCTYPE html>", {" - Bruit</title>"}},
    {"fields.pvd", "<?xml", {"file=\"fields/frame_"}},
    {"fields.pvd", "<?xml", {"<Collection>\n  </Collection>"}},
    {"openings.csv", "time_s,", {"_flow_m3_s", "_pressure_pa"}},
    {"sections.csv", "time_s,", {"_flow_m3_s", "_pressure_pa"}},
    {"probes.csv", "time_s,", {"_w_m_s", "_pressure_pa"}},
    {"forces.csv", "time_s,", {"_fx_n", "_mz_n_m"}},
    {"forces.csv", "time_s\n"},
    {"history.csv", "step,", {"residual,cl,cd,cm,fx_n,fy_n\n"}},
    {"wall.vtp", "<", {"\"tawss_pa\"", "\"boundary_layer_cells\""}},
    {"streamlines.vtp", "<", {"\"speed_m_s\""}},
    {"lines", "x_m,y_m,z_m,u_m_s,v_m_s,w_m_s,pressure_pa\n"},
    {"paths",
     "distance_m,x_m,y_m,z_m,area_m2,mean_flow_m3_s,mean_pressure_pa,min_pressure_pa,max_pressure_pa\n"},
    {"surfaces", "x_m,y_m,cp,cf,mach,pressure_pa,temperature_k,density_kg_m3,u_m_s,v_m_s,heat_flux_w_m2\n"},
});

// An empty file is what a kill or a full disk leaves.
bool is_of_kind(const fs::path& file, const ResultKind& kind) {
  std::string head(4096, '\0');
  std::ifstream in(file, std::ios::binary);
  head.resize(in.read(head.data(), std::ssize(head)).gcount());
  const auto holds = [&](std::string_view mark) { return head.find(mark) != std::string::npos; };
  return in.is_open() &&
         (head.empty() || (head.starts_with(kind.start) && std::ranges::all_of(kind.marks, holds)));
}

// The files that lie where a run may write, by their paths within the folder, and whether a run wrote each.
std::map<fs::path, bool> files_in_the_way(const fs::path& folder) {
  std::map<fs::path, bool> files;
  std::error_code is_missing;
  for (const ResultKind& kind : result_kinds) {
    const fs::path place = kind.place;
    const auto note = [&](const fs::path& name) {
      if (name.has_extension() && fs::is_regular_file(folder / name, is_missing)) {
        files[name] |= is_of_kind(folder / name, kind);
      }
    };
    note(place);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / place, is_missing)) {
      if (entry.path().extension() == ".csv") {
        note(place / entry.path().filename());
      }
    }
  }
  return files;
}

}  // namespace

bool set_aside_unfinished(const fs::path& folder) {
  try {
    if (io::Checkpoint(folder / checkpoint_name).archive().numbers["run.is_over"] != std::vector{0.0}) {
      return false;
    }
  } catch (const InputError&) {
    return false;
  }
  std::error_code error;
  fs::rename(folder / checkpoint_name, folder / set_aside_name, error);
  return !error;
}

void refuse_to_replace_input(const fs::path& input, const fs::path& result) {
  std::vector<fs::path> written = {result, result / "resolved.toml"};
  for (const auto& [name, is_result] : files_in_the_way(result)) {
    if (is_result) {
      written.push_back(result / name);
    }
  }
  std::error_code is_missing;
  for (const fs::path& place : written) {
    if (fs::equivalent(input, place, is_missing)) {
      throw InputError(fmt::format("{}: the results would {}; name another --out", input.string(),
                                   fs::is_directory(input) ? "mix with this folder's surfaces"
                                                           : "replace this file, which the run reads"));
    }
  }
}

void refuse_to_replace_own_files(const fs::path& folder, const MayWrite& may_write) {
  for (const auto& [name, is_result] : files_in_the_way(folder)) {
    if (!is_result && (!may_write || may_write(name))) {
      throw InputError(fmt::format(
          "{}: this is not an earlier result, and a result may replace it; move it, or name another --out",
          (folder / name).string()));
    }
  }
}

void make_output_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) {
    throw ResourceError(fmt::format("{}: cannot be made, because the disk is full", folder.string()));
  }
  if (error || access(folder.c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("--out {}: this is not a folder that can be written to; name another", folder.string()));
  }
}

void clear_output_folder(const fs::path& folder, const io::FieldSeries& frames, bool resumes) {
  make_output_folder(folder);
  if (!fs::exists(folder / "resolved.toml")) {
    return;
  }
  for (const auto& [name, is_result] : files_in_the_way(folder)) {
    if (is_result && name != "resolved.toml") {
      fs::remove(folder / name);
      if (name.has_parent_path() && fs::is_empty(folder / name.parent_path())) {
        fs::remove(folder / name.parent_path());
      }
    }
  }
  if (!resumes) {
    fs::remove(folder / checkpoint_name);
  }
  fs::remove(folder / checkpoint_name += ".partial");
  frames.remove_others();
}

}  // namespace bruit::study
