// A project keeps each job as Simulations/NAME.sjb, and writes the solver's own files to Simulations/NAME.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "case/text.hpp"
#include "core/error.hpp"
#include "models/vessel/simvascular/job.hpp"

namespace bruit::vessel::simvascular {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> jobs_in(const fs::path& folder) {
  std::vector<fs::path> jobs;
  for (const std::string_view ending : {".sjb", "solver.inp", "solver.xml"}) {
    std::ranges::copy(files_ending(folder, ending), std::back_inserter(jobs));
  }
  return jobs;
}

std::vector<fs::path> jobs_of_project(const fs::path& simulations) {
  std::vector<fs::path> jobs = jobs_in(simulations);
  for (const fs::path& folder : files_ending(simulations, "")) {
    if (std::ranges::count(jobs, fs::path(folder).concat(".sjb")) == 0) {
      std::ranges::copy(jobs_in(folder), std::back_inserter(jobs));
    }
  }
  return jobs;
}

std::optional<fs::path> job_of_folder(const fs::path& folder) {
  std::error_code failure;
  if (fs::path saved = fs::path(folder).concat(".sjb");
      fs::exists(saved, failure) && !holds_whole_job(folder)) {
    return saved;
  }
  const bool is_project = fs::is_directory(folder / "Simulations", failure);
  const std::vector<fs::path> jobs = is_project ? jobs_of_project(folder / "Simulations") : jobs_in(folder);
  if (jobs.size() > 1) {
    std::vector<std::string> names(jobs.size());
    std::ranges::transform(jobs, names.begin(), [&](const fs::path& job) {
      return toml_string(job.lexically_relative(folder).string());
    });
    throw InputError(fmt::format("{}: this holds {} jobs; give one of {}", folder.string(), jobs.size(),
                                 fmt::join(names, ", ")));
  }
  if (jobs.empty() && is_project) {
    throw InputError(
        folder.string() +
        ": this project has no job in Simulations; save one there, or give a .vtp file in Models");
  }
  return jobs.empty() ? std::nullopt : std::optional(jobs[0]);
}

}  // namespace

std::vector<fs::path> files_ending(const fs::path& folder, std::string_view ending) {
  std::vector<fs::path> files;
  std::error_code is_no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, is_no_folder)) {
    if (const std::string name = lower_case(entry.path().filename().string());
        name.ends_with(ending) && !name.starts_with('.')) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

bool holds_whole_job(const fs::path& folder) {
  return !files_ending(folder, ".svpre").empty() || !files_ending(folder, "solver.xml").empty();
}

void require_files(const fs::path& job, const std::vector<fs::path>& files) {
  std::set<std::string> missing;
  std::error_code failure;
  for (const fs::path& file : files) {
    if (!fs::exists(file, failure)) {
      const fs::path lost = fs::exists(file.parent_path(), failure) ? file : file.parent_path() / "";
      missing.insert(toml_string(lost.lexically_relative(job.parent_path()).string()));
    }
  }
  if (!missing.empty()) {
    throw InputError(fmt::format(
        "{}: the job needs {}, which {} missing; copy {} there, relative to this file", job.string(),
        fmt::join(missing, ", "), missing.size() > 1 ? "are" : "is", missing.size() > 1 ? "them" : "it"));
  }
}

std::optional<Job> read_job(const fs::path& given, const LengthUnit& unit) {
  std::error_code failure;
  // The slash gives a file and a folder the same form.
  const fs::path path = (fs::absolute(given, failure) / "").lexically_normal().parent_path();
  const std::optional<fs::path> file = fs::is_directory(path, failure) ? job_of_folder(path) : path;
  const std::string ending = file ? lower_case(file->extension().string()) : "";
  if (!is_among(ending, ".sjb .inp .xml")) {
    return std::nullopt;
  }
  return (ending == ".sjb" ? read_sjb : ending == ".inp" ? read_svsolver : read_svmultiphysics)(*file, unit);
}

}  // namespace bruit::vessel::simvascular
