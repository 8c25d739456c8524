// The runs of a study, which can be started again without doing any work twice.
#pragma once

#include "case/read_case.hpp"
#include "study/run.hpp"
#include "study/studies/figures.hpp"

namespace bruit::study {

// If the folder holds a run of just these inputs, and it was not interrupted.
std::optional<Figures> finished_run(const AnyCase& setup, const std::filesystem::path& folder);

// Takes a finished run from the folder, resumes an unfinished one, and otherwise starts afresh. Every part
// calls it, and gets the same answer.
Figures run_once(const AnyCase& setup, RunOptions options, const Worker& worker, std::FILE* log);

// On the leading part's log.
void say(const Worker& worker, std::FILE* log, const std::string& text);

}  // namespace bruit::study
