// `bruit run`: from a case of any model to its result files.
#pragma once

#include <functional>
#include <memory>

#include "run/supervisor.hpp"

namespace bruit {

// Plans the case. A run that resumes gives its checkpoint, whose choices then hold.
using MakeModel = std::function<std::unique_ptr<Model>(parallel::Archive* checkpoint)>;

// Every part calls these, and gets the same answer. No result is touched until the input has passed its
// checks.
Outcome run_model(const RunCase& asked, const MakeModel& make_model, const RunOptions& options,
                  const Context& context);

// Checks the case and says what a run would take. It writes no files.
std::string estimate_run(const RunCase& asked, const MakeModel& make_model, const RunOptions& options,
                         const Context& context);

}  // namespace bruit
