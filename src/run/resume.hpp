// Ties a checkpoint to its case, so that a run carries on only with the flow that it had.
#pragma once

#include "parallel/archive.hpp"
#include "run/run_case.hpp"

namespace bruit {

// Notes a case's fixed keys, and its time step as that was `asked` for and as it was planned.
void note_case(parallel::Archive& archive, const ResolvedCase& resolved, const RunCase::Time& asked,
               double step);
CaseKeys noted_keys(const parallel::Archive& archive);
double noted_number(parallel::Archive& archive, const std::string& name);

// These three throw InputError if the case does not fit the checkpoint.
void refuse_other_model(const CaseFile& setup, const parallel::Archive& archive, bool is_compressible);
// Sets `time.kept_step`.
void keep_time_step(RunCase& setup, parallel::Archive& archive);
void refuse_earlier_end(const CaseFile& setup, const Timing& timing, std::int64_t kept_steps);

}  // namespace bruit
