#include "study/results/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <string>

#include "core/error.hpp"
#include "io/checkpoint.hpp"

namespace bruit::study {
namespace {

namespace fs = std::filesystem;

// Lines and surfaces have names of the user's choosing, so an earlier run's are known by their header.
void remove_tables(const fs::path& folder, std::string_view known_header) {
  if (!fs::is_directory(folder)) {
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::string header;
    if (entry.path().extension() == ".csv" && std::getline(std::ifstream(entry.path()), header) &&
        header == known_header) {
      fs::remove(entry);
    }
  }
  if (fs::is_empty(folder)) {
    fs::remove(folder);
  }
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

void clear_output_folder(const fs::path& folder, const io::FieldSeries& frames, bool resumes) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) {
    throw ResourceError(fmt::format("{}: cannot be made, because the disk is full", folder.string()));
  }
  if (error || access(folder.c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("--out {}: this is not a folder that can be written to; name another", folder.string()));
  }
  if (!fs::exists(folder / "resolved.toml")) {
    return;
  }
  for (const char* name : {"summary.json", "openings.csv", "forces.csv", "probes.csv", "history.csv"}) {
    fs::remove(folder / name);
  }
  remove_tables(folder / "lines", "x_m,y_m,z_m,u_m_s,v_m_s,w_m_s,pressure_pa");
  remove_tables(folder / "surfaces",
                "x_m,y_m,cp,cf,mach,pressure_pa,temperature_k,density_kg_m3,u_m_s,v_m_s,heat_flux_w_m2");
  if (!resumes) {
    fs::remove(folder / checkpoint_name);
  }
  fs::remove(folder / checkpoint_name += ".partial");
  frames.remove_others();
}

}  // namespace bruit::study
