#include "case/read_flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "case/cycle.hpp"
#include "case/read_waveform.hpp"
#include "case/text.hpp"

namespace bruit {
namespace {

constexpr double longest_cycle = 20;  // seconds; beyond it, unlabelled times are probably milliseconds
constexpr double same_size = 1e-6;
// Far beyond any real waveform, and small enough that sums of products stay finite.
constexpr double shortest_span = 1e-15;
constexpr double longest_span = 1e15;
constexpr double largest_value = 1e100;

Samples read_inline(const Table& flow) {
  Samples samples;
  const bool has_times = flow.find("times") || !flow.find("period");
  for (const Value& item : has_times ? flow.get("times", "[0, 0.4, 0.8]").list() : std::vector<Value>()) {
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
  if ((has_times && samples.values.size() != samples.times.size()) || samples.values.size() < 2) {
    values.refuse(fmt::format("found {} values for {} times; give one for each time, and at least two",
                              samples.values.size(), samples.times.size()));
  }
  // So that resolved.toml reads back as it was written.
  samples.spans_cycle = samples.values.front() == samples.values.back();
  return samples;
}

Samples read_samples(const Table& flow, Holding wanted) {
  const std::optional<Value> with_times = flow.one_of({"file", "times"});
  const std::optional<Value> with_values = flow.one_of({"file", "values"});
  if (!with_times && !with_values) {
    flow.refuse(
        R"(there are no samples; give file = "inflow.csv", or times and values, or one steady value)");
  }
  if (with_times && with_values && with_times->name() == with_values->name()) {
    return read_waveform(flow, wanted);
  }
  flow.forbid({"columns"}, "this is only for a file; remove it");
  return read_inline(flow);
}

std::string headed(std::string_view column, const Heading& heading) {
  return fmt::format("line {} of the waveform's file heads the {} {}", heading.line, column,
                     toml_string(heading.text));
}

double agreed_unit(const Value& given, const Dimension& dimension, std::string_view column,
                   const Heading& heading) {
  const double unit = given.unit(dimension);
  if (std::abs(unit / heading.size(dimension).value_or(unit) - 1) > same_size) {
    given.refuse(
        fmt::format(R"(this is "{}", but {}; correct one of them)", given.text(), headed(column, heading)));
  }
  return unit;
}

// In SI. Values that are headed as a speed for a flow, or the reverse, or as anything else, are refused.
double read_unit(const Value& unit, const Dimension& measure, Holding wanted, const Heading& heading) {
  if (const Holding holds = as_values(heading); holds != Holding::unstated && holds != wanted) {
    unit.refuse(fmt::format(
        R"-({0}, which is not clearly a {1} in {2}; if it is one, head them "{3} ({2})", and if not, {4})-",
        headed("values", heading), measure.name, unit.text(), word_for(wanted),
        holds >= Holding::pressure || wanted == Holding::pressure
            ? "convert them, choose others with columns, or take only their shape with mean or peak in place "
              "of unit"
            : fmt::format("give the vessel's inlet {} = {{ ... }}", word_for(holds))));
  }
  return agreed_unit(unit, measure, "values", heading);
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

// Whether the samples are frames with numbers for their times.
bool are_counted(const Samples& samples) {
  constexpr std::size_t fewest = 6;  // fewer may well be typed as whole seconds
  const std::vector<double>& times = samples.times;
  const Heading& heading = samples.headings.times;
  return std::ranges::adjacent_find(times, [](double a, double b) { return b - a != 1; }) == times.end() &&
         (as_times(heading) == Holding::count || (times.size() >= fewest && !heading.size(dimension::time)));
}

// Times without a unit are seconds, unless something speaks against it.
void check_for_seconds(const Table& flow, const Samples& samples) {
  const Holding holds = as_times(samples.headings.times);
  const auto doubt = [&](bool arises, std::string_view cause, std::string_view remedy) {
    if (arises) {
      flow.refuse(fmt::format(R"({}; add {}, or time_unit = "s" if they are seconds)", cause, remedy));
    }
  };
  const std::string start = headed("times", samples.headings.times);
  doubt(holds == Holding::phase, start + ", which suggests parts of a cycle",
        R"(period, with time_unit = "cycle" or "%")");
  doubt(holds == Holding::other, start + ", whose unit is unclear", R"(a time_unit such as "ms")");
  doubt(holds == Holding::count, start + ", which seem to count the samples",
        "period if no frame is missing");
  doubt(are_counted(samples), "the times rise by 1, and so seem to count the samples", "period");
  doubt(samples.times.back() - samples.times.front() > longest_cycle,
        "the times span too long for a cycle in seconds", R"(time_unit = "ms")");
}

// Frames are spread evenly over the period, and are given times that count from 0.
double read_time_unit(const Table& flow, Samples& samples) {
  const std::optional<Value> given = flow.find("time_unit");
  const auto period = [&] { return read_period(flow.get("period", R"("0.8 s")")); };
  if (samples.times.empty() && !flow.find("period")) {
    flow.refuse(R"(the file has no times; add them, or period = "0.8 s" to spread its values over that)");
  }
  const auto count = static_cast<double>(samples.values.size());
  if (samples.times.empty() ||
      (!given && flow.find("period") && are_counted(samples) &&
       (period() < count - 1 || as_times(samples.headings.times) == Holding::count))) {
    samples.times.resize(samples.values.size());
    std::iota(samples.times.begin(), samples.times.end(), 0);
    return period() / count;
  }
  const std::string name = given && given->is(Entry::Kind::text) ? lower_case(trimmed(given->text())) : "";
  if (name == "cycle" || name == "%") {
    const double cycles = (samples.times.back() - samples.times.front()) / (name == "%" ? 100 : 1);
    if (cycles > 1 + same_size) {
      given->refuse(fmt::format(
          R"(the times span {:.6g} cycles; give one, from 0 to 1 in "cycle" or from 0 to 100 in "%")",
          cycles));
    }
    return period() / (name == "%" ? 100 : 1);
  }
  if (given) {
    return agreed_unit(*given, dimension::time, "times", samples.headings.times);
  }
  if (const std::optional<double> stated = samples.headings.times.size(dimension::time)) {
    return *stated;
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

}  // namespace

Waveform read_flow(const Value& flow, const Dimension& measure) {
  if (!flow.is(Entry::Kind::table)) {
    return Waveform(flow.quantity(measure));
  }
  const Table table = flow.table(
      {"file", "columns", "times", "values", "unit", "mean", "peak", "scale", "time_unit", "period"});
  const Holding wanted = measure.si == dimension::speed.si  ? Holding::speed
                         : measure.si == dimension::flow.si ? Holding::flow
                                                            : Holding::pressure;
  Samples samples = read_samples(table, wanted);
  const std::optional<Value> size = table.one_of({"unit", "mean", "peak"});
  if (!size) {
    table.refuse(fmt::format(
        R"(unit is missing; add, for example, unit = "{}", or for a normalised shape mean = {} or peak)",
        measure.spoken[0], example_of(measure)));
  }
  const bool normalised = size->name() != "unit";
  const double unit = normalised ? 1 : read_unit(*size, measure, wanted, samples.headings.values);
  const double time_unit = read_time_unit(table, samples);
  const std::optional<Value> scale = table.find("scale");
  if (scale && size->name() == "mean") {
    scale->refuse("the mean sets both the size and the sign; remove this");
  }
  if (scale && size->name() == "peak" && std::abs(scale->number()) != 1) {
    scale->refuse("the peak sets the size, so this can only reverse the sign; give -1, or remove it");
  }

  multiply(table, samples.values, scale ? scale->number() : 1);
  multiply(table, samples.values, unit);
  Series series{samples.times, samples.values};
  for (double& time : series.times) {
    time = (time - samples.times[0]) * time_unit;
  }
  const double span = series.times.back();
  if (!(span >= shortest_span && span <= longest_span) ||
      std::ranges::adjacent_find(series.times, std::greater_equal()) != series.times.end()) {
    table.refuse(fmt::format(
        "the times span {:.6g} s, or lie too close to be told apart; check them and their unit", span));
  }
  const auto over = [&](double period) {
    Series cycle = closed(series, period);
    if (normalised) {
      multiply(table, cycle.values, factor_for(*size, measure, {cycle.times, cycle.values}));
    }
    return Waveform(cycle.times, cycle.values);
  };
  Waveform result = over(find_period(table, series, !samples.spans_cycle));
  result.start = samples.times[0] * time_unit;
  if (result.period() != span && !table.find("period")) {
    result.first_to_last = std::make_shared<Waveform>(over(span));
  }
  return result;
}

}  // namespace bruit
