// The runs of a study, which can be started again without doing any work twice.
#pragma once

#include <filesystem>

#include "models/any_case.hpp"
#include "studies/runs/figures.hpp"

namespace bruit::studies {

// A short text that changes with a case's settings and its files' contents, but not with where they lie.
std::string fingerprint(const ResolvedCase& resolved);

// If the folder holds a run of just these inputs, and it was not interrupted.
std::optional<Figures> finished_run(const AnyCase& setup, const std::filesystem::path& folder);

// Takes a finished run from the folder, resumes an unfinished one, and otherwise starts afresh. Every part
// calls it, and gets the same answer.
Figures run_once(const AnyCase& setup, RunOptions options, const Context& context);

}  // namespace bruit::studies
