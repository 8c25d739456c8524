// Ties a checkpoint to its case, so that a run carries on only with the flow that it had.
#pragma once

#include "case/case_keys.hpp"
#include "study/simulation.hpp"

namespace bruit::study {

// For a case of any model: its deciding keys and its time step, as that was asked for and as it was planned.
void note_keys(parallel::Archive& archive, const CaseKeys& keys, const Case::Time& asked, double step);
CaseKeys noted_keys(const parallel::Archive& archive);
void refuse_other_model(const CaseFile& setup, const parallel::Archive& archive, bool is_compressible);
// Sets `time.kept_step`. Throws InputError if the case asks for another.
void keep_time_step(const CaseFile& setup, Case::Time& time, parallel::Archive& archive);
void refuse_earlier_end(const CaseFile& setup, const Timing& timing, std::int64_t kept_steps);

// Notes the case, as it was `asked` and as it was planned.
void note_case(parallel::Archive& archive, const Case& asked, const Plan& plan);

// The case with the choices that its first run made. Throws InputError if it has changed in a way that it may
// not.
Case resumed_case(Case setup, parallel::Archive& archive);

// Notes what the geometry came to on the grid.
void note_grid(parallel::Archive& archive, const Simulation& simulation);

// Throws InputError unless the grid that has been `noted` is the checkpoint's.
void check_grid(const parallel::Archive& noted, parallel::Archive& checkpoint, const Simulation& simulation);

}  // namespace bruit::study
