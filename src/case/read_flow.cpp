#include "case/read_flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "case/read_waveform.hpp"
#include "case/text.hpp"

namespace bruit {
namespace {

constexpr double longest_cycle = 20;  // seconds; beyond it, unlabelled times are probably milliseconds
constexpr double notable_gap = 0.01;  // between the ends, as a fraction of the peak
constexpr double rounding = 1e-6;
// Far beyond any real waveform, and small enough that sums of products stay finite.
constexpr double shortest_span = 1e-15;
constexpr double longest_span = 1e15;
constexpr double largest_value = 1e100;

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

std::optional<std::array<Column, 2>> read_columns(const Table& flow) {
  const std::optional<Value> given = flow.find("columns");
  if (!given) {
    return std::nullopt;
  }
  std::vector<Column> columns;
  for (const Value& item : given->list()) {
    columns.push_back(item.is(Entry::Kind::text)
                          ? Column(std::string(trimmed(item.text())))
                          : Column(static_cast<std::size_t>(item.count(1'000'000) - 1)));
  }
  if (columns.size() != 2 || columns[0] == columns[1]) {
    given->refuse(R"(give the column of the times and that of the values, as in [1, 3] or ["time", "flow"])");
  }
  return std::array{columns[0], columns[1]};
}

Samples read_samples(const Table& flow) {
  const std::optional<Value> with_times = flow.one_of({"file", "times"});
  const std::optional<Value> with_values = flow.one_of({"file", "values"});
  if (!with_times && !with_values) {
    flow.refuse(
        R"(there are no samples; give file = "inflow.csv", or times and values, or write flow = "5 L/min")");
  }
  if (with_times && with_values && with_times->name() == with_values->name()) {
    return read_waveform(with_times->path(), with_times->origin(), read_columns(flow));
  }
  if (const auto columns = flow.find("columns")) {
    columns->refuse("this is only for a file; remove it");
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

// In SI. A header that names a speed for a flow, or the reverse, or anything else, is refused.
double read_unit(const Value& unit, const Dimension& measure, const StatedUnits& stated) {
  const bool is_speed = measure.si == dimension::speed.si;
  const std::string_view other_key = is_speed ? "flow" : "speed";
  if (const std::optional<StatedUnit>& other = is_speed ? stated.flow : stated.speed) {
    unit.refuse(fmt::format(
        R"(line {} of the waveform's file says {}, which is not a {}; correct that line, or give the vessel's inlet {} = {{ ... }})",
        other->line, other->name, measure.name, other_key));
  }
  const ColumnHeading& heading = stated.headings.values;
  if (heading.holds != Holding::unstated && heading.holds != (is_speed ? Holding::speed : Holding::flow)) {
    unit.refuse(fmt::format(
        R"-(line {} of the waveform's file heads the values {}, which is not clearly a {} in {}; if it is one, head them "{} ({})", and if not, {})-",
        heading.line, toml_string(heading.text), measure.name, unit.text(), is_speed ? "speed" : "flow",
        unit.text(),
        heading.holds == Holding::other
            ? "convert them, choose others with columns, or take only their shape "
              "with mean or peak in place of unit"
            : fmt::format("give the vessel's inlet {} = {{ ... }}", other_key)));
  }
  return agreed_unit(unit, measure, is_speed ? stated.speed : stated.flow);
}

// The factor that gives a shape the `mean` or the `peak` that is asked for.
double factor_for(const Value& size, const Dimension& measure, const Waveform& shape) {
  const bool by_mean = size.name() == "mean";
  if (shape.peak() == 0) {
    size.refuse("every sample is zero, so there is no shape to scale; check the samples");
  }
  if (by_mean && std::abs(shape.mean()) <= sampling_error * shape.peak()) {
    size.refuse("the samples' mean is too near zero to scale them by; give their peak instead");
  }
  return size.quantity(measure, Range::positive) / (by_mean ? shape.mean() : shape.peak());
}

bool rise_by_one(const std::vector<double>& times) {
  constexpr std::size_t fewest = 6;  // fewer may well be typed as whole seconds
  return times.size() >= fewest &&
         std::ranges::adjacent_find(times, [](double a, double b) { return b - a != 1; }) == times.end();
}

// Times without a unit are seconds, unless something speaks against it.
void check_for_seconds(const Table& flow, const Samples& samples) {
  const ColumnHeading& heading = samples.stated.headings.times;
  const std::string headed = fmt::format("line {} of the waveform's file heads the times {}", heading.line,
                                         toml_string(heading.text));
  if (heading.holds == Holding::phase) {
    flow.refuse(
        headed +
        R"(, which suggests parts of a cycle; add period, with time_unit = "cycle" or "%", or time_unit = "s" if they are seconds)");
  }
  if (heading.holds == Holding::other) {
    flow.refuse(headed + R"(, whose unit is unclear; add time_unit, such as "s" or "ms", or convert them)");
  }
  if (heading.holds == Holding::count || rise_by_one(samples.times)) {
    flow.refuse(
        (heading.holds == Holding::count ? headed : "the times rise by 1") +
        R"(, which suggests that they only count the samples; give each sample's time instead, or add time_unit = "s" or "ms" if they are times)");
  }
  const double span = samples.times.back() - samples.times.front();
  if (span > longest_cycle) {
    flow.refuse(fmt::format(
        R"(the times span {:.6g}, which is long for a cycle in seconds; add time_unit = "ms", or "s" if so)",
        span));
  }
}

double read_time_unit(const Table& flow, const Samples& samples) {
  const std::optional<Value> given = flow.find("time_unit");
  const std::string name = given && given->is(Entry::Kind::text) ? lower_case(trimmed(given->text())) : "";
  if (name == "cycle" || name == "%") {
    const double cycles = (samples.times.back() - samples.times.front()) / (name == "%" ? 100 : 1);
    if (cycles > 1 + rounding) {
      given->refuse(fmt::format(
          R"(the times span {:.6g} cycles; give one, from 0 to 1 in "cycle" or from 0 to 100 in "%")",
          cycles));
    }
    return flow.get("period", R"("0.8 s")").quantity(dimension::time, Range::positive) /
           (name == "%" ? 100 : 1);
  }
  if (given) {
    return agreed_unit(*given, dimension::time, samples.stated.time);
  }
  if (samples.stated.time) {
    return samples.stated.time->si;
  }
  check_for_seconds(flow, samples);
  return 1;
}

void multiply(const Table& flow, std::vector<double>& values, double factor) {
  for (double& value : values) {
    value *= factor;
    if (!(std::abs(value) <= largest_value)) {
      flow.refuse("the samples are too large; check them, their units and the scale");
    }
  }
}

// Makes the last sample a repeat of the first, one period later. The times start at 0.
void close_cycle(const Table& flow, std::vector<double>& times, std::vector<double>& values) {
  const double span = times.back();
  const std::optional<Value> given = flow.find("period");
  const double period = given ? given->quantity(dimension::time, Range::positive) : span;
  if (period < span * (1 - rounding)) {
    given->refuse(
        fmt::format("the samples span {:.6g} s, which is more than this; give only one cycle of them, with "
                    "time_unit = \"cycle\" if their times run from 0 to 1",
                    span));
  }
  if (period > span * (1 + rounding)) {
    const double interval = span / static_cast<double>(times.size() - 1);
    if (period - span > 2.5 * interval) {
      given->warn(
          fmt::format("the samples end {:.6g} s before the period does; they are not stretched, and a "
                      "straight line fills the rest (time_unit = \"cycle\" takes times from 0 to 1 as parts "
                      "of the period)",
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

Waveform read_flow(const Value& flow, const Dimension& measure) {
  if (!flow.is(Entry::Kind::table)) {
    return Waveform(flow.quantity(measure));
  }
  const Table table = flow.table(
      {"file", "columns", "times", "values", "unit", "mean", "peak", "scale", "time_unit", "period"});
  Samples samples = read_samples(table);
  const std::optional<Value> size = table.one_of({"unit", "mean", "peak"});
  if (!size) {
    table.refuse(fmt::format(
        R"(unit is missing; add, for example, unit = "{}", or for a normalised shape mean = {} or peak)",
        measure.spoken[0], example_of(measure)));
  }
  const bool normalised = size->name() != "unit";
  const double unit = normalised ? 1 : read_unit(*size, measure, samples.stated);
  const double time_unit = read_time_unit(table, samples);
  const std::optional<Value> scale = table.find("scale");
  if (scale && size->name() == "mean") {
    scale->refuse("the mean sets both the size and the sign; remove this");
  }
  if (scale && size->name() == "peak" && std::abs(scale->number()) != 1) {
    scale->refuse("the peak sets the size, so this can only reverse the sign; give -1, or remove it");
  }

  const double start = samples.times.front();
  for (double& time : samples.times) {
    time = (time - start) * time_unit;
  }
  multiply(table, samples.values, scale ? scale->number() : 1);
  multiply(table, samples.values, unit);
  if (!(samples.times.back() >= shortest_span && samples.times.back() <= longest_span) ||
      std::ranges::adjacent_find(samples.times) != samples.times.end()) {
    table.refuse(
        fmt::format("the times span {:.6g} s, or lie too close to be told apart; check them and their unit",
                    samples.times.back()));
  }
  close_cycle(table, samples.times, samples.values);
  if (normalised) {
    multiply(table, samples.values, factor_for(*size, measure, {samples.times, samples.values}));
  }
  if (start != 0) {
    table.note(fmt::format("the times start at {:.6g} s, which is taken as the start of a cycle of {:.6g} s",
                           start * time_unit, samples.times.back()));
  }
  return {std::move(samples.times), std::move(samples.values)};
}

}  // namespace bruit
