#include "study/studies/run_once.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "study/results/output_folder.hpp"
#include "study/studies/fingerprint.hpp"
#include "study/studies/study_folder.hpp"

namespace bruit::study {
namespace {

namespace fs = std::filesystem;

std::string heading_of(const AnyCase& setup) {
  return fmt::format("# Inputs: {}\n", fingerprint(setup));
}

// The leading part's view of the folder holds for all.
std::string from_leader(const parallel::Team& team, const std::string& mine) {
  const std::vector<char> letters =
      team.joined(std::vector<char>(mine.begin(), team.leads() ? mine.end() : mine.begin()));
  return {letters.begin(), letters.end()};
}

std::optional<Figures> read_figures(const fs::path& folder, const parallel::Team& team) {
  std::ostringstream text;
  text << std::ifstream(folder / "summary.json").rdbuf();
  return parse_figures(from_leader(team, text.str()));
}

std::optional<Figures> if_finished(std::optional<Figures> figures) {
  return figures && figures->status != Status::interrupted ? std::move(figures) : std::nullopt;
}

}  // namespace

std::optional<Figures> finished_run(const AnyCase& setup, const fs::path& folder) {
  return file_starts_with(folder / "resolved.toml", heading_of(setup)) ? if_finished(read_figures(folder, {}))
                                                                       : std::nullopt;
}

Figures run_once(const AnyCase& setup, RunOptions options, const Worker& worker, std::FILE* log) {
  const parallel::Team& team = worker.team;
  options.heading = from_leader(team, team.leads() ? heading_of(setup) : "");
  if (team.any(team.leads() && file_starts_with(options.folder / "resolved.toml", options.heading))) {
    if (std::optional<Figures> figures = if_finished(read_figures(options.folder, team))) {
      say(worker, log, fmt::format("Done before, in {}\n", options.folder.string()));
      for (const std::string& warning : figures->warnings) {
        say(worker, log, "warning: " + warning + '\n');
      }
      return std::move(*figures);
    }
    options.resumes = team.any(team.leads() && fs::exists(options.folder / checkpoint_name));
  }
  const auto solve = [&](const auto& model) { run(model, options, worker, log); };
  try {
    std::visit(solve, setup);
  } catch (const InputError& error) {
    // The checkpoint may be damaged. One of several parts cannot know that the others have seen that too.
    if (!options.resumes || team.parts() > 1) {
      throw;
    }
    say(worker, log, fmt::format("warning: starting afresh, since {}\n", error.what()));
    options.resumes = false;
    std::visit(solve, setup);
  }
  return read_figures(options.folder, team).value();
}

void say(const Worker& worker, std::FILE* log, const std::string& text) {
  fmt::print(log, "{}", worker.team.leads() ? text : "");
}

}  // namespace bruit::study
