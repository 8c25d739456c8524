#include "case/cycle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "case/text.hpp"

namespace bruit {
namespace {

constexpr double rounding = 1e-6;
constexpr double notable_gap = 0.01;  // between the ends, as a fraction of the peak

// How many a time in seconds needs, up to those of milliseconds.
int decimals_of(double time) {
  int count = 0;
  for (; count < 3 && std::abs(time - std::round(time)) > rounding * time; time *= 10) {
    ++count;
  }
  return count;
}

// A scanner's frames lie evenly over the cycle, and stop one interval short of its end. A table that reaches
// the end repeats its first value there. That says nothing if the flow is flat anyway, or if the ends differ
// by mistake, so the rounder of the two periods has a say too. Where the two signs disagree, the case
// decides.
bool are_frames(const Table& flow, const Series& samples, double peak) {
  constexpr std::size_t fewest = 6;
  constexpr std::size_t most_from_a_scanner = 100;
  const auto& [times, values] = samples;
  const double span = times.back();
  const double interval = span / static_cast<double>(times.size() - 1);
  const auto is_uneven = [&](double a, double b) { return std::abs(b - a - interval) > 0.1 * interval; };
  if (times.size() < fewest || std::ranges::min(values) == std::ranges::max(values) ||
      std::ranges::adjacent_find(times, is_uneven) != times.end()) {
    return false;
  }
  const double gap = values[0] - values.back();
  const double last_step = values.back() - values.end()[-2];
  const bool repeats = std::abs(gap) <= rounding * peak;
  const bool nearly_repeats =
      std::abs(gap) < 0.1 * std::min(std::abs(last_step), std::abs(values[1] - values[0]));
  const bool leads_on = std::abs(gap) > notable_gap * peak && std::abs(last_step / gap - 1) < 0.25;
  const int rounder = decimals_of(span) - decimals_of(span + interval);
  const bool are = repeats ? last_step == 0 && rounder > 0 : rounder >= 0 || leads_on;
  // Whoever chose a span such as 0.75 s may well have meant it.
  const bool is_doubtful = repeats ? are && decimals_of(2 * span) < 2 : !are && !nearly_repeats;
  if (is_doubtful && times.size() <= most_from_a_scanner) {
    flow.doubt(fmt::format(
        R"(the last sample may end the cycle, or be a frame one interval before its end; add period = "{:.6g} s" for the first, or period = "{:.6g} s" for the second)",
        span, span + interval));
    return false;
  }
  return are;
}

Waveform delayed(const Waveform& flow, double delay) {
  const double period = flow.period();
  std::vector<double> times = {0, period};
  for (std::size_t k = 0; k + 1 < flow.times().size(); ++k) {
    const double time = std::fmod(flow.times()[k] + delay, period);
    times.insert(times.end(), std::min(time, period - time) > 1e-9 * period ? 1 : 0, time);
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  std::vector<double> values(times.size());
  std::ranges::transform(times, values.begin(), [&](double time) { return flow.at(time - delay); });
  values.back() = values.front();
  Waveform result(std::move(times), std::move(values));
  result.first_to_last = flow.first_to_last ? flow.first_to_last : std::make_shared<Waveform>(flow);
  return result;
}

}  // namespace

double read_period(const Value& period) {
  const bool is_rate = period.is(Entry::Kind::text) && lower_case(trimmed(period.text())).ends_with("bpm");
  const double size = period.quantity(is_rate ? dimension::heart_rate : dimension::time, Range::positive);
  if (!std::isnormal(size)) {
    period.refuse(R"(this is too small; write, for example, "0.8 s" or "75 bpm")");
  }
  return is_rate ? rounded(1 / size, 13) : size;
}

double find_period(const Table& flow, const Series& samples, bool may_be_frames) {
  const auto& [times, values] = samples;
  const double span = times.back();
  const double interval = span / static_cast<double>(times.size() - 1);
  const double peak = std::max(-std::ranges::min(values), std::ranges::max(values));
  const std::optional<Value> given = flow.find("period");
  if (!given && may_be_frames && are_frames(flow, samples, peak)) {
    const double period = rounded(span + interval, 12);
    flow.note(
        fmt::format("the {} samples are taken as frames that stop one interval short of a cycle of {:.6g} s; "
                    "give period if it is another",
                    times.size(), period));
    return period;
  }
  const double period = given ? read_period(*given) : span;
  if (period < span * (1 - rounding)) {
    given->refuse(
        fmt::format("the samples span {:.6g} s, which is more than this; give only one cycle of them, with "
                    "time_unit = \"cycle\" if their times run from 0 to 1",
                    span));
  }
  if (period - span > 2.5 * interval) {
    given->warn(
        fmt::format("the samples end {:.6g} s before the period does; they are not stretched, and a "
                    "straight line fills the rest (time_unit = \"cycle\" takes times from 0 to 1 as parts "
                    "of the period)",
                    period - span));
  }
  if (const double gap = std::abs(values.back() - values.front());
      period <= span * (1 + rounding) && gap > notable_gap * peak) {
    flow.warn(
        fmt::format("the waveform's ends differ by {:.1f}% of its peak, so both were moved to their mean; if "
                    "the cycle is longer than {:.6g} s, give its period",
                    100 * gap / peak, span));
  }
  return period;
}

Series closed(Series samples, double period) {
  auto& [times, values] = samples;
  if (period > times.back() * (1 + rounding)) {
    samples.add(period, values.front());
  } else {
    values.front() = values.back() = std::midpoint(values.front(), values.back());
    times.back() = period > times.end()[-2] ? period : times.back();
  }
  return samples;
}

std::optional<Waveform> whole_cycle(const Series& samples) {
  const auto& [times, values] = samples;
  if (!values.empty() && std::ranges::min(values) == std::ranges::max(values)) {
    return values[0];
  }
  if (times.size() != values.size() || times.empty() || times[0] != 0 || times.back() < rounding ||
      times.back() > 1 / rounding || std::ranges::adjacent_find(times, std::greater_equal()) != times.end()) {
    return std::nullopt;
  }
  const Series cycle = closed(samples, times.back());
  return Waveform(cycle.times, cycle.values);
}

void share_one_cycle(const std::vector<Drive>& drives) {
  std::vector<Drive> pulses = drives;
  std::erase_if(pulses, [](const Drive& drive) { return drive.flow->steady(); });
  if (pulses.empty()) {
    return;
  }
  const double period = pulses[0].flow->period();
  const double start =
      std::ranges::min(pulses, {}, [](const Drive& drive) { return drive.flow->start; }).flow->start;
  for (const auto& [source, flow] : pulses) {
    if (std::abs(flow->period() / period - 1) > rounding) {
      source.refuse(
          fmt::format("its period is {:.7g} s, but that of {} is {:.7g} s; give all waveforms one period",
                      flow->period(), pulses[0].source.key(), period));
    }
    const double delay = std::fmod(flow->start - start, period);
    if (std::min(delay, period - delay) > rounding * period) {
      source.note(fmt::format(
          "the times start at {:.6g} s, which on the waveforms' common clock is {:.6g} s into the cycle",
          flow->start, delay));
      *flow = delayed(*flow, delay);
    } else if (flow->start != 0) {
      source.note(
          fmt::format("the times start at {:.6g} s, which is taken as the start of a cycle of {:.6g} s",
                      flow->start, period));
    }
  }
}

}  // namespace bruit
