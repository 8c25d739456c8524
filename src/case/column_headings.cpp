// What the headings of a waveform's two columns say that they hold.
#include "case/waveform_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "case/text.hpp"
#include "io/words.hpp"

namespace bruit {
namespace {

using Terms = std::vector<std::string>;

constexpr std::string_view time_terms = " t time ";
constexpr std::string_view phase_terms = " phase cycle cycles rr percent pct fraction angle deg degrees ";
constexpr std::string_view count_terms =
    " frame image index idx no nr num number sample samples step steps point points iteration row n i k id ";
constexpr std::string_view flow_terms = " flow q flux ";
constexpr std::string_view speed_terms = " velocity velocities vel speed ";
constexpr std::string_view other_terms =
    " pressure mass mdot area diameter radius temperature ecg time percent kg kgs mg gps mmhg hg kpa cmh2o "
    "dyn psi mbar gpm cfm cfs ms mm2 cm2 m2 ml cc mm3 cm3 m3 cm mm ";
// These also name sides and vessels, as in "Q_L" and "PA flow", so they are units only in brackets.
constexpr std::string_view short_units = " l m g pa v mv au ";

bool is_among(const std::string& term, std::string_view list) {
  return list.find(' ' + term + ' ') != std::string_view::npos;
}

bool has_any(const Terms& terms, std::string_view list) {
  return std::ranges::any_of(terms, [&](const std::string& term) { return is_among(term, list); });
}

// Its words, with those such as "flowRateLPM" taken apart.
Terms terms_of(const std::string& heading) {
  Terms terms;
  for (const HeaderWord& word : header_words(heading)) {
    std::string spaced = word.text;
    for (const char* name :
         {"flow", "rate", "mass", "volume", "velocity", "speed", "pressure", "time", "frame", "image"}) {
      spaced = replaced(std::move(spaced), name, fmt::format(" {} ", name));
    }
    for (const HeaderWord& part : header_words(spaced)) {
      if (part.text != "s" || word.text == "s") {  // a plural's is no unit
        terms.push_back(part.text);
      }
    }
  }
  return terms;
}

// As in "10^-6", "1e-3" and "x1000".
bool is_a_factor(const std::string& term) {
  return term.starts_with("10") || term.starts_with("1e") || term.starts_with("x10") ||
         term.starts_with("\u00D7");
}

bool is_normalised(const std::string& term) {
  return term == "norm" || term.starts_with("normali");
}

// One of `amounts` over a time, in two terms or in one such as "m3s" or "lpm". It leaves `terms`.
std::optional<StatedUnit> take_rate(Terms& terms, const UnitSizes& amounts, int line) {
  for (auto term = terms.begin(); term != terms.end(); ++term) {
    for (const auto& [amount, size] : amounts) {
      const bool is_another_unit = *term == "ms" || (*term != amount && amounts.contains(*term));
      if (!term->starts_with(amount) || is_another_unit) {
        continue;
      }
      const bool apart = *term == amount && term + 1 != terms.end();
      std::string time = apart ? term[1] : term->substr(amount.size());
      time = time == "pm" ? "min" : time.substr(time.starts_with("per") ? 3 : time.starts_with('p') ? 1 : 0);
      if (const auto unit = time_units().find(time); unit != time_units().end()) {
        terms.erase(term, term + (apart ? 2 : 1));
        return StatedUnit{fmt::format("{}/{}", amount, time), size / unit->second, line};
      }
    }
  }
  return std::nullopt;
}

ColumnHeading heading_of_times(const std::string& text, int line) {
  const Terms terms = terms_of(text);
  const auto unit = std::ranges::find_if(terms, [](const auto& term) { return time_units().contains(term); });
  if (std::ranges::any_of(terms, is_a_factor)) {
    return {text, line, Holding::other};
  }
  if (unit != terms.end()) {
    return {text, line, Holding::time, StatedUnit{*unit, time_units().at(*unit), line}};
  }
  if (text.find('%') != std::string::npos || has_any(terms, phase_terms) || terms == Terms{"t", "t"} ||
      terms == Terms{"r", "r"} || std::ranges::any_of(terms, is_normalised)) {
    return {text, line, Holding::phase};
  }
  // "Frame time" is a time, and "time frame" is not.
  if (text == "#" || (has_any(terms, count_terms) && terms.back() != "time" && terms[0] != "t")) {
    return {text, line, Holding::count};
  }
  if (!has_any(terms, time_terms)) {
    return {text, line};
  }
  return {text, line, text.find_first_of("([/") == std::string::npos ? Holding::time : Holding::other};
}

ColumnHeading heading_of_values(const std::string& text, int line) {
  Terms terms = terms_of(text);
  const std::optional<StatedUnit> flow = take_rate(terms, volume_units(), line);
  const std::optional<StatedUnit> speed = flow ? std::nullopt : take_rate(terms, length_units(), line);
  if (std::ranges::any_of(terms, is_a_factor)) {
    return {text, line, Holding::other};
  }
  if (flow || speed) {
    const bool is_specific = has_any(terms, " kg g m2 ");  // as a cardiac index is, in L/min/m2
    return is_specific
               ? ColumnHeading{text, line, Holding::other}
               : ColumnHeading{text, line, flow ? Holding::flow : Holding::speed, flow ? flow : speed};
  }
  const bool has_unit = text.find_first_of("/%") != std::string::npos ||
                        std::ranges::any_of(header_words(text), [](const HeaderWord& word) {
                          return word.bracketed && is_among(word.text, short_units);
                        });
  const bool names_flow = has_any(terms, flow_terms);
  if (has_unit || has_any(terms, other_terms) || std::ranges::any_of(terms, is_normalised) ||
      (!names_flow && has_any(terms, " p volume "))) {
    return {text, line, Holding::other};
  }
  if (has_any(terms, speed_terms) || (terms.size() == 1 && has_any(terms, " u v w ux uy uz vx vy vz "))) {
    return {text, line, Holding::speed};
  }
  return {text, line, names_flow ? Holding::flow : Holding::unstated};
}

struct HeadingLine {
  std::string times;
  std::string values;
};

bool belongs_to_times(const std::string& word) {
  return word.starts_with('(') || word.starts_with('[') || word == "in" || word == "of" ||
         heading_of_times(word, 0).holds != Holding::unstated;
}

// Blanks part the words of "time (s) mass flow" as they do its columns.
std::optional<HeadingLine> parted_by_meaning(const Delimited::Row& row) {
  constexpr std::size_t most_words = 7;  // more make a sentence
  const std::string text = fmt::to_string(fmt::join(row.cells, " "));
  Terms words;
  for (std::string_view rest = trimmed(text); !rest.empty() && words.size() <= most_words;) {
    words.emplace_back(io::take_word(rest));
  }
  const auto values = std::ranges::find_if_not(words, belongs_to_times);
  if (values == words.begin() || words.size() > most_words) {
    return std::nullopt;
  }
  HeadingLine parts = {fmt::to_string(fmt::join(words.begin(), values, " ")),
                       fmt::to_string(fmt::join(values, words.end(), " "))};
  const Terms terms = terms_of(parts.values);
  const bool names_values =
      has_any(terms, flow_terms) || has_any(terms, speed_terms) || has_any(terms, " pressure mass volume p ");
  return names_values ? std::optional(std::move(parts)) : std::nullopt;
}

std::optional<HeadingLine> as_headings(const Delimited::Row& row) {
  if (row.cells.size() != 2) {
    return parted_by_meaning(row);
  }
  // "Heart rate,75" and "Date,2020/01/02" describe the scan.
  if (row.cells[1].empty() || is_digit(row.cells[1][0])) {
    return std::nullopt;
  }
  // A heading of "%" alone looks like the mark of a comment.
  const bool is_percent = row.cells[0].empty() && row.text.starts_with('%');
  return HeadingLine{is_percent ? "%" : row.cells[0], row.cells[1]};
}

// Such as "s,mL/s" or "[-],[mmHg]". An empty cell may have been dropped.
std::optional<HeadingLine> as_units(const Delimited::Row& row) {
  if (row.cells.size() == 1) {
    const std::string& cell = row.cells[0];
    const bool is_unit =
        cell.size() <= 8 && !time_units().contains(cell) && cell.find(' ') == std::string::npos;
    return is_unit ? std::optional(HeadingLine{"", cell}) : std::nullopt;
  }
  const auto is_time_unit = [](const std::string& term) { return time_units().contains(term); };
  return row.cells.size() == 2 && std::ranges::all_of(terms_of(row.cells[0]), is_time_unit) ? as_headings(row)
                                                                                            : std::nullopt;
}

}  // namespace

ColumnHeadings column_headings(const std::vector<Delimited::Row>& header) {
  for (auto row = header.rbegin(); row != header.rend(); ++row) {
    std::optional<HeadingLine> line = as_headings(*row);
    if (!line || (as_units(*row) && row + 1 != header.rend() && as_headings(row[1]))) {
      continue;
    }
    if (const auto units = row == header.rbegin() ? std::nullopt : as_units(row[-1])) {
      line = {std::string(trimmed(line->times + ' ' + units->times)), line->values + ' ' + units->values};
    }
    ColumnHeading times = heading_of_times(line->times, row->line);
    // A remark of two words heads the columns only if the first suits the times.
    if (times.holds != Holding::unstated || trimmed(row->text).find_first_of("#%/") != 0) {
      return {std::move(times), heading_of_values(line->values, row->line)};
    }
  }
  return {};
}

}  // namespace bruit
