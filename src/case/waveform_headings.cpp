#include "case/waveform_headings.hpp"

#include <fmt/format.h>

#include "case/text.hpp"

namespace bruit {
namespace {

constexpr std::string_view phase_words = "phase cycle cycles rr percent pct fraction angle deg degrees";
constexpr std::string_view count_words =
    "frame image index idx no nr num number sample samples step steps point points iteration row n i k id";
constexpr std::string_view flow_words = "flow q flux";
constexpr std::string_view speed_words = "velocity velocities vel speed";
constexpr std::string_view other_words =
    "pressure mass mdot area diameter radius temperature ecg time percent kgs gps gpm cfm cfs mv au";
constexpr std::string_view normalised_words = "norm normalised normalized";

}  // namespace

Holding as_times(const Heading& heading) {
  if (heading.has_factor || heading.size(dimension::time)) {
    return heading.has_factor ? Holding::other : Holding::time;
  }
  if (heading.text.find('%') != std::string::npos || heading.has(phase_words) ||
      heading.has(normalised_words) || is_among(heading.name, "tt rr")) {
    return Holding::phase;
  }
  // "Frame time" is a time, and "time frame" is not.
  if (heading.text == "#" ||
      (heading.has(count_words) && heading.words.back() != "time" && heading.words[0] != "t")) {
    return Holding::count;
  }
  if (!heading.has("t time")) {
    return Holding::unstated;
  }
  return heading.text.find_first_of("([/") == std::string::npos ? Holding::time : Holding::other;
}

Holding as_values(const Heading& heading) {
  if (heading.size(dimension::flow)) {
    return Holding::flow;
  }
  // A cardiac index, in L/min/m2, has the dimension of a speed.
  if (heading.unit.size() == 2 && heading.size(dimension::speed)) {
    return Holding::speed;
  }
  // Some units also name sides and vessels, as in "Q_L" and "PA flow".
  const bool names_a_place = heading.unit.size() == 1 &&
                             is_among(heading.unit[0], "l m g n h s pa m1 m2 us") &&
                             heading.text.find_first_of("([") == std::string::npos;
  if (heading.unit.empty()
          ? !heading.has_factor && !heading.has(normalised_words) && !heading.has(flow_words) &&
                heading.has("pressure p")
          : heading.size(dimension::pressure) && (!names_a_place || heading.has("pressure p"))) {
    return Holding::pressure;
  }
  if ((!heading.unit.empty() && !names_a_place) || heading.has_factor || heading.has(other_words) ||
      heading.has(normalised_words) || heading.text.find_first_of("/%") != std::string::npos ||
      (!heading.has(flow_words) && heading.has("p volume")) || (heading.has_remark && heading.has("v"))) {
    return Holding::other;
  }
  if (heading.has(speed_words) || is_among(heading.name, "u v w ux uy uz vx vy vz")) {
    return Holding::speed;
  }
  return heading.has(flow_words) ? Holding::flow : Holding::unstated;
}

void WaveformHeadings::learn_from(std::string_view cell, const Delimited::Row& row, Holding wanted) {
  if (const Heading unit{std::string(cell)};
      values.unit.empty() && unit.words == unit.unit &&
      (unit.unit.size() > 1 || (wanted == Holding::pressure && unit.size(dimension::pressure)))) {
    values = Heading(fmt::format("{} ({})", values.text, cell), row.line);
  }
}

void WaveformHeadings::learn_from(const Delimited::Row& title, Holding wanted) {
  const std::string text = fmt::to_string(fmt::join(title.cells, " ")).substr(0, 300);
  // The text before the times, their word with any unit, and the text after them.
  constexpr std::string_view around_times =
      R"((?i)^(.*?)\b((?:t|time\w*|frame|phase)(?:[_/]\w+)?\b(?:\s*[(\[].*?[)\]]|\s+in\s+\w+|\s+[mu]?s(?:ec)?\b)*)(.*)$)";
  // "Repetition time (ms): 40" and "Output 5 L/min" describe the scan, and not a column.
  const bool has_times =
      matches(text, around_times) && !matches(rewritten(text, around_times, "$3"), R"(^\W*\d)");
  const Heading its_times(has_times ? rewritten(text, around_times, "$2") : "", title.line);
  const std::string rest = rewritten(rewritten(text, around_times, "$1$3"), R"(^.*\s\d\S*\s*\S*)", "");
  const Heading its_values(std::string(trimmed(rest)), title.line);

  // Blanks part the words of "time (s) mass flow" as they do its columns.
  if (values.line == 0 && has_times && text.starts_with(its_times.text) && words_of(text).size() <= 7 &&
      (its_values.has(flow_words) || its_values.has(speed_words) ||
       its_values.has("pressure mass volume p"))) {
    *this = {its_times, its_values};
  }
  const auto is_open = [](const Heading& heading, Holding holds, Holding stated) {
    return heading.unit.empty() && (holds == Holding::unstated || holds == stated);
  };
  if (is_open(times, as_times(times), Holding::time) && its_times.size(dimension::time)) {
    times = its_times;
  }
  // A title's speed may well be the scanner's limit, and its pressure the patient's.
  const Holding holds = as_values(its_values);
  const bool suits =
      holds == wanted || holds == Holding::flow || (holds == Holding::speed && values.line == 0);
  if (suits && is_open(values, as_values(values), holds) && !its_values.has("venc encoding") &&
      its_values.unit.size() > (holds == Holding::pressure ? 0 : 1)) {
    values = its_values;
  }
}

}  // namespace bruit
