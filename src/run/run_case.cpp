#include "run/run_case.hpp"

#include <fmt/format.h>

#include <cmath>

#include "case/text.hpp"

namespace bruit {
namespace {

std::string word_of(const Value& value) {
  return value.is(Entry::Kind::text) ? lower_case(trimmed(value.text())) : "";
}

std::optional<double> read_interval(const Value& value) {
  const bool has_number = word_of(value).find_first_of("0123456789") != std::string::npos;
  return has_number ? std::optional(value.quantity(dimension::time, Range::positive)) : std::nullopt;
}

void read_fields(const Value& fields, RunCase::Output& output) {
  output.interval = read_interval(fields);
  output.fields = word_of(fields) != "none";
  if (output.fields && !output.interval && word_of(fields) != "last") {
    fields.refuse(R"(this must be "last", "none", or an interval such as "20 ms")");
  }
}

}  // namespace

RunCase::Time read_time(const Table& root, bool is_periodic) {
  const Table table = root.table("time", {"cycles", "duration", "steps", "step", "wall_limit"});
  RunCase::Time time;
  if (const auto length = table.one_of({"cycles", "duration", "steps"})) {
    if (length->name() == "duration") {
      time.duration = length->quantity(dimension::time, Range::positive);
    } else if (length->name() == "steps") {
      time.steps = length->count(1'000'000'000'000);
    } else if (is_periodic) {
      time.cycles = static_cast<int>(length->count(1'000'000));
    } else {
      length->refuse(
          "every inflow is steady, so there are no cycles; remove this to run until the flow is steady, "
          "or give duration or steps");
    }
  }
  time.step = table.quantity_if("step", dimension::time);
  if (time.duration && time.step > time.duration) {
    table.get("step", "").refuse("the step is longer than the duration; check the units of both");
  }
  time.wall_limit = table.quantity_if("wall_limit", dimension::time);
  return time;
}

void write_time(ResolvedCase& out, const RunCase::Time& time) {
  out.add("time",
          {{"cycles", literal::count(time.cycles)},
           {"duration", literal::quantity(time.duration, dimension::time)},
           {"steps", literal::count(time.steps)},
           {"step", literal::quantity(time.step, dimension::time)},
           {"wall_limit", literal::quantity(time.wall_limit, dimension::time)}},
          ResolvedCase::OnResume::free);
}

Table output_table(const Table& root, const Words& own_keys) {
  Words keys = {"fields", "report", "average_from", "checkpoints"};
  keys.insert(keys.end(), own_keys.begin(), own_keys.end());
  return root.table("output", keys);
}

RunCase::Output read_output(const Table& table) {
  RunCase::Output output;
  if (const auto fields = table.find("fields")) {
    read_fields(*fields, output);
  }
  output.report = table.flag_if("report").value_or(true);
  output.average_from = table.quantity_if("average_from", dimension::time, Range::not_negative);
  if (const auto checkpoints = table.find("checkpoints")) {
    output.checkpoint_interval = read_interval(*checkpoints);
    if (!output.checkpoint_interval && word_of(*checkpoints) != "none") {
      checkpoints->refuse(R"(this must be "none", or an interval by the clock such as "10 min")");
    }
  }
  return output;
}

void write_output(ResolvedCase& out, const RunCase::Output& output) {
  const auto interval_or = [](std::optional<double> interval, std::string_view word) {
    return interval ? literal::quantity(interval, dimension::time) : literal::text(word);
  };
  out.add("output",
          {{"average_from", literal::quantity(output.average_from, dimension::time)},
           {"checkpoints", interval_or(output.checkpoint_interval, "none")},
           {"fields", interval_or(output.interval, output.fields ? "last" : "none")},
           {"report", output.report ? Literal() : literal::flag(false)}},
          ResolvedCase::OnResume::free);
}

void resolve_time(RunCase& setup, const Timing& timing, double asked) {
  setup.time.step = timing.step;
  if (const double steps = asked / timing.step;
      setup.time.kept_step && std::abs(steps - std::round(steps)) > 1e-3) {
    setup.warnings.push_back(
        fmt::format("a resumed run keeps its time step, so this one ends at the nearest step, {:.9g} s",
                    std::round(steps) * timing.step));
  }
  if (setup.output.interval && *setup.output.interval < timing.step * (1 - 1e-6)) {
    setup.refuse("output.fields",
                 fmt::format("this is shorter than the time step of {:.3g} us; use a longer interval",
                             timing.step * 1e6));
  }
}

}  // namespace bruit
