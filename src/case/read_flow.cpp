#include "case/read_flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "case/read_waveform.hpp"

namespace bruit {
namespace {

constexpr double longest_cycle = 20;  // seconds; beyond it, unlabelled times are probably milliseconds
constexpr double notable_gap = 0.01;  // between the ends, as a fraction of the peak
constexpr double rounding = 1e-6;

Samples read_inline(const Table& flow) {
  Samples samples;
  for (const Value& item : flow.get("times", "[0, 0.4, 0.8]").list()) {
    if (!samples.times.empty() && item.number() <= samples.times.back()) {
      item.refuse(fmt::format("{} does not rise from {}; give one cycle in order", item.number(),
                              samples.times.back()));
    }
    samples.times.push_back(item.number());
  }
  const Value values = flow.get("values", "[10, 200, 10]");
  for (const Value& item : values.list()) {
    samples.values.push_back(item.number());
  }
  if (samples.values.size() != samples.times.size() || samples.values.size() < 2) {
    values.refuse(fmt::format("found {} values for {} times; give one for each time, and at least two",
                              samples.values.size(), samples.times.size()));
  }
  return samples;
}

Samples read_samples(const Table& flow) {
  const std::optional<Value> with_times = flow.one_of({"file", "times"});
  const std::optional<Value> with_values = flow.one_of({"file", "values"});
  if (!with_times && !with_values) {
    flow.refuse(
        R"(there are no samples; give file = "inflow.csv", or times and values, or write flow = "5 L/min")");
  }
  if (with_times && with_values && with_times->name() == with_values->name()) {
    return read_waveform(with_times->path(), with_times->origin());
  }
  return read_inline(flow);
}

double agreed_unit(const Value& given, const Dimension& dimension, const std::optional<StatedUnit>& stated) {
  const double unit = given.unit(dimension);
  if (stated && std::abs(unit / stated->si - 1) > rounding) {
    given.refuse(
        fmt::format(R"(this is "{}", but line {} of the waveform's file says {}; correct one of them)",
                    given.text(), stated->line, stated->name));
  }
  return unit;
}

double read_time_unit(const Table& flow, const Samples& samples) {
  if (const auto given = flow.find("time_unit")) {
    return agreed_unit(*given, dimension::time, samples.time_unit);
  }
  if (samples.time_unit) {
    return samples.time_unit->si;
  }
  const double span = samples.times.back() - samples.times.front();
  if (span > longest_cycle) {
    flow.refuse(fmt::format(
        R"(the times span {:.6g}, which is long for a cycle in seconds; add time_unit = "ms", or "s" if so)",
        span));
  }
  return 1;
}

// Makes the last sample a repeat of the first, one period later. The times start at 0.
void close_cycle(const Table& flow, std::vector<double>& times, std::vector<double>& values) {
  const double span = times.back();
  const std::optional<Value> given = flow.find("period");
  const double period = given ? given->quantity(dimension::time, Range::positive) : span;
  if (period < span * (1 - rounding)) {
    given->refuse(
        fmt::format("the samples span {:.6g} s, which is more than this; give only one cycle of them", span));
  }
  if (period > span * (1 + rounding)) {
    const double interval = span / static_cast<double>(times.size() - 1);
    if (period - span > 2.5 * interval) {
      given->warn(
          fmt::format("the samples end {:.6g} s before the period does; they are not stretched, and a "
                      "straight line fills the rest",
                      period - span));
    }
    times.push_back(period);
    values.push_back(values.front());
    return;
  }
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  const double peak = std::max(-*low, *high);
  const double gap = std::abs(values.back() - values.front());
  if (gap > notable_gap * peak) {
    flow.warn(
        fmt::format("the waveform's ends differ by {:.1f}% of its peak, so both were moved to their mean; if "
                    "the cycle is longer than {:.6g} s, give its period",
                    100 * gap / peak, span));
  }
  values.front() = std::midpoint(values.front(), values.back());
  values.back() = values.front();
  if (period > times[times.size() - 2]) {
    times.back() = period;
  }
}

}  // namespace

blood::Waveform read_flow(const Value& flow) {
  if (!flow.is(Entry::Kind::table)) {
    return blood::Waveform(flow.quantity(dimension::flow));
  }
  const Table table = flow.table({"file", "times", "values", "unit", "scale", "time_unit", "period"});
  Samples samples = read_samples(table);
  const double unit = agreed_unit(table.get("unit", R"("mL/s")"), dimension::flow, samples.flow_unit);
  const double time_unit = read_time_unit(table, samples);
  const std::optional<Value> scale = table.find("scale");
  const double factor = scale ? scale->number() : 1;

  const double start = samples.times.front();
  for (std::size_t k = 0; k < samples.times.size(); ++k) {
    samples.times[k] = (samples.times[k] - start) * time_unit;
    samples.values[k] = samples.values[k] * factor * unit;
    if (!std::isfinite(samples.times[k]) || !std::isfinite(samples.values[k])) {
      table.refuse("the samples are too large; check them, their units and the scale");
    }
  }
  close_cycle(table, samples.times, samples.values);
  if (start != 0) {
    table.warn(fmt::format("the times start at {:.6g} s, which is taken as the start of a cycle of {:.6g} s",
                           start * time_unit, samples.times.back()));
  }
  return {std::move(samples.times), std::move(samples.values)};
}

}  // namespace bruit
