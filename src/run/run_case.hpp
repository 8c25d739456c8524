// The keys that the one loop reads, whatever the model: [time], and those of [output] that all share.
#pragma once

#include "case/resolved_case.hpp"
#include "case/table.hpp"

namespace bruit {

struct RunCase : CaseFile {
  // At most one of cycles, duration and steps is set. With none, the run stops by itself.
  struct Time {
    std::optional<int> cycles;
    std::optional<double> duration;
    std::optional<std::int64_t> steps;
    std::optional<double> step;
    std::optional<double> wall_limit;
    std::optional<double> kept_step;  // of a resumed run, whatever its length

    // Zero if it is given in steps, or not at all.
    double length(double period) const { return duration.value_or(cycles.value_or(0) * period); }
  };

  struct Output {
    bool fields = true;
    bool report = true;
    std::optional<double> interval;  // without one, only the last fields are written
    std::optional<double> average_from;
    // By the clock. Without it, a checkpoint is written only if the run is interrupted.
    std::optional<double> checkpoint_interval = 600;
  };

  Time time;
  Output output;
};

RunCase::Time read_time(const Table& root, bool is_periodic);
void write_time(ResolvedCase& out, const RunCase::Time& time);

// With the model's own keys.
Table output_table(const Table& root, const Words& own_keys = {});
RunCase::Output read_output(const Table& table);
void write_output(ResolvedCase& out, const RunCase::Output& output);

// What [time] comes to.
struct Timing {
  double step = 0;                    // zero if steps are iterations towards a steady state
  std::optional<std::int64_t> steps;  // none if the run stops by itself
};

// Notes the step in the case. `asked` is the length that the case gives, as a time. Throws InputError for
// frames that are closer than steps.
void resolve_time(RunCase& setup, const Timing& timing, double asked);

}  // namespace bruit
