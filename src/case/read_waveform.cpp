// The samples are the table's main block of numbers. The line above the block says which columns are meant,
// and the rest of the text above and below it is remarks.
#include "case/read_waveform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "case/text.hpp"

namespace bruit {
namespace {

using Row = Delimited::Row;
using Place = std::optional<std::size_t>;

struct Places {
  Place times;
  Place values;
};

[[noreturn]] void refuse_as_empty(const Delimited& table) {
  table.refuse(
      1,
      R"(found fewer than two samples; give a time and a flow on each line as plain numbers, such as "0.05, 81.5", with their units in the headings)");
}

// The first of the rows that have numbers in the same cells as most do. Wide rows count for more.
std::size_t first_typical_row(const Delimited& table) {
  std::map<std::vector<std::size_t>, std::pair<std::size_t, std::size_t>> patterns;
  for (std::size_t k = 0; k < table.rows.size(); ++k) {
    std::vector<std::size_t> numbers;
    for (std::size_t place = 0; place < table.rows[k].cells.size() && !table.rows[k].comment; ++place) {
      numbers.insert(numbers.end(), cell_number(table.rows[k].cells[place]) ? 1 : 0, place);
    }
    patterns.try_emplace(numbers, 0, k).first->second.first += numbers.size() * numbers.size();
  }
  const auto best =
      std::ranges::max_element(patterns, {}, [](const auto& item) { return item.second.first; });
  if (best == patterns.end() || best->first.empty()) {
    refuse_as_empty(table);
  }
  return best->second.second;
}

// "Heart rate,75" describes the scan, and a comment may be about anything.
bool may_be_headings(const Delimited& table, const Row& row, const Row& sample) {
  const auto is_of_times = [](const std::string& cell) {
    return as_times(Heading(cell)) != Holding::unstated;
  };
  const auto is_value = [](const std::string& cell) {
    return cell_number(cell) || (!cell.empty() && is_digit(cell[0]));
  };
  const bool fits = table.separator == ' ' || sample.cells.size() == 1
                        ? row.cells.size() == sample.cells.size()
                        : row.cells.size() > 1;
  return fits && std::ranges::none_of(row.cells, is_value) &&
         (!row.comment || std::ranges::any_of(row.cells, is_of_times));
}

Place place_in(const Row& row, const Value& column) {
  if (!column.is(Entry::Kind::text)) {
    return column.count(1'000'000) - 1;
  }
  const std::string name = folded(trimmed(column.text()));
  return std::ranges::count(row.cells, name, folded) == 1
             ? Place(std::ranges::find(row.cells, name, folded) - row.cells.begin())
             : Place();
}

// The nearest row above the block that has the `columns` that are named, or else that looks like headings.
Place row_of_headings(const Delimited& table, std::size_t first, const std::vector<Value>& columns) {
  const bool named =
      std::ranges::any_of(columns, [](const Value& column) { return column.is(Entry::Kind::text); });
  const auto heads = [&](std::size_t k) {
    return named ? place_in(table.rows[k], columns[0]) && place_in(table.rows[k], columns[1])
                 : may_be_headings(table, table.rows[k], table.rows[first]);
  };
  for (std::size_t k = first; k-- > 0;) {
    if (heads(k)) {
      return k > 0 && is_row_of_units(table.rows[k]) && heads(k - 1) ? k - 1 : k;
    }
  }
  if (named) {
    table.refuse(1,
                 "no line has each of the headings in `columns` once; copy them from the file, or give the "
                 "columns' numbers");
  }
  return std::nullopt;
}

// The one heading with the best score, if that is above zero.
template <class Score>
Place best_of(const std::vector<Heading>& headings, Score score) {
  std::vector<int> scores = {0};
  std::ranges::transform(headings, std::back_inserter(scores), score);
  const auto best = std::ranges::max_element(scores);
  return *best > 0 && std::ranges::count(scores, *best) == 1 ? Place(best - scores.begin() - 1) : Place();
}

Places places_by_headings(const Delimited& table, const Row& sample, const std::vector<Heading>& headings,
                          Holding wanted) {
  Places places = {
      best_of(headings,
              [](const Heading& heading) {
                const Holding holds = as_times(heading);
                const bool counts = holds == Holding::count || holds == Holding::phase;
                return heading.has("flow q") ? 0
                       : counts              ? 1
                                : (heading.has("t time") ? 3 : 0) + (holds == Holding::time ? 2 : 0);
              }),
      best_of(headings, [&](const Heading& heading) { return as_values(heading) == wanted ? 1 : 0; })};
  if (places.times && places.values && places.times != places.values) {
    return places;
  }
  std::vector<std::size_t> filled(sample.cells.size());
  std::iota(filled.begin(), filled.end(), 0);
  std::erase_if(filled, [&](std::size_t place) { return sample.cells[place].empty(); });
  if (filled.size() > 2) {
    table.refuse(sample.line, fmt::format("found {} columns, and no headings that single out the time and "
                                          "the {}; name the two, as in columns = [1, 3]{}",
                                          filled.size(), wanted == Holding::flow ? "flow" : "speed",
                                          table.separator == ',' ? ", and use decimal points" : ""));
  }
  if (filled.size() == 1) {
    return places.times == filled[0] ? Places{filled[0], filled[0] + 1} : Places{std::nullopt, filled[0]};
  }
  const bool swapped = places.times == filled[1] && as_values(headings[filled[1]]) == Holding::other;
  return swapped || (places.values == filled[0] && places.times != filled[0]) ? Places{filled[1], filled[0]}
                                                                              : Places{filled[0], filled[1]};
}

// Leaves the block, with any damaged sample at its edges, so that it is reported and not taken for a remark.
void keep_samples(Delimited& table, const Row& typical, const Places& places) {
  const std::size_t times = places.times.value_or(*places.values);
  table.keep_below(0);
  // Other columns may go on for longer.
  std::erase_if(table.rows,
                [&](const Row& row) { return row.cell(times).empty() && row.cell(*places.values).empty(); });
  auto first = std::ranges::find_if(table.rows, [&](const Row& row) { return row.line >= typical.line; });
  // "Heart rate,75" above a sample at time 0 is a remark. Above a later one, it may be a damaged sample.
  for (; first != table.rows.begin() && first != table.rows.end(); --first) {
    const bool follows_on =
        cell_number(first->cell(times)).value_or(0) != 0 && cell_number(first[-1].cell(*places.values));
    if (!follows_on && !(cell_number(first[-1].cell(times)) && (first[-1].cells.size() > 1 || times == 0))) {
      break;
    }
  }
  table.rows.erase(table.rows.begin(), first);
  const auto is_remark = [&](const Row& row) {
    const std::string label = row.label();
    const bool is_text = (is_letter(label[0]) || !is_ascii(label[0])) && label != typical.label() &&
                         !is_among(label, "nan inf n/a na none null");
    const bool may_be_sample =
        cell_number(row.cell(times)) ||
        (cell_number(row.cell(*places.values)) && (is_digit(label.back()) || label.size() == 1));
    return is_text && (row.is_summary() || !may_be_sample);
  };
  while (!table.rows.empty() && is_remark(table.rows.back())) {
    table.rows.pop_back();
  }
}

// svMultiPhysics and OpenFOAM start with the number of samples. As a time, that would not rise.
bool drop_count_line(Delimited& table) {
  std::vector<Row>& rows = table.rows;
  if (rows.size() < 3 || rows[0].cells.size() > 2 ||
      trimmed(rows[0].text).find_first_not_of("0123456789 \t,;") != std::string::npos) {
    return false;
  }
  const double count = cell_number(rows[0].cells[0]).value_or(0);
  if (count < 2 || count <= cell_number(rows[1].cells[0]).value_or(count)) {
    return false;
  }
  if (count != static_cast<double>(rows.size() - 1)) {
    table.refuse(rows[0].line, fmt::format("this line seems to announce {} samples, but {} follow; correct "
                                           "it or remove it, and make sure that the times rise",
                                           count, rows.size() - 1));
  }
  rows.erase(rows.begin());
  return true;
}

std::vector<double> numbers_under(const Delimited& table, std::size_t place) {
  std::vector<double> numbers;
  for (const Row& row : table.rows) {
    const std::optional<double> number = cell_number(row.cell(place));
    if (!number) {
      table.refuse(
          row.line,
          row.cell(place).empty()
              ? "found one number or none; give a time and a flow on each line, with one separator throughout"
              : fmt::format("{} is not a finite number; keep only plain numbers for time and flow, with one "
                            "separator throughout, or start the line with # if it is a remark",
                            toml_string(row.cell(place).substr(0, 40))));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

// A trace that was digitised by hand stands still or steps back a little, now and then.
void put_in_order(const Delimited& table, const Table& flow, Samples& samples) {
  std::vector<double>& times = samples.times;
  const double span = times.back() - times.front();
  std::vector<std::pair<double, double>> points = {{times[0], samples.values[0]}};
  std::vector<int> lines;
  double latest = times[0];
  for (std::size_t k = 1; k < times.size(); latest = std::max(latest, times[k++])) {
    points.emplace_back(times[k], samples.values[k]);
    lines.insert(lines.end(), times[k] <= latest ? 1 : 0, table.rows[k].line);
    if (times[k] <= latest && (!(latest - times[k] < 0.02 * span) || lines.size() > times.size() / 4)) {
      table.refuse(table.rows[k].line,
                   fmt::format("the time {} does not rise from {}; give one cycle in order, with the time in "
                               "the first column or its column named, as in columns = [2, 1]",
                               times[k], latest));
    }
  }
  if (lines.empty()) {
    return;
  }
  flow.warn(fmt::format("the times do not rise at line {} of the waveform's file, so the samples were sorted",
                        lines[0]));
  std::ranges::stable_sort(points, {}, &std::pair<double, double>::first);
  for (std::size_t k = 0; k < points.size(); ++k) {
    // Two samples at one time are a jump.
    times[k] = k > 0 && points[k].first <= times[k - 1] ? times[k - 1] + 1e-7 * span : points[k].first;
    samples.values[k] = points[k].second;
  }
}

}  // namespace

Samples read_waveform(const Table& flow, Holding wanted) {
  const Value file = flow.get("file", "");
  const std::vector<Value> columns =
      flow.find("columns") ? flow.get("columns", "").list() : std::vector<Value>();
  if (flow.find("columns") && columns.size() != 2) {
    flow.get("columns", "")
        .refuse(R"(give the column of the times and that of the values, as in [1, 3] or ["time", "flow"])");
  }
  Delimited table = read_delimited(file.path(), file.origin(), Delimited::Content::numbers);
  const std::size_t first = first_typical_row(table);
  const Row typical = table.rows[first];
  const Place head = row_of_headings(table, first, columns);
  const Row top = table.rows[head.value_or(first)];
  std::vector<Heading> headings = head ? headings_in(table, *head) : std::vector<Heading>();
  headings.resize(std::max(headings.size(), typical.cells.size()) + 1);
  const Places places = columns.empty() ? places_by_headings(table, typical, headings, wanted)
                                        : Places{place_in(top, columns[0]), place_in(top, columns[1])};
  if (!columns.empty() &&
      (places.times == places.values || std::max(*places.times, *places.values) + 1 >= headings.size())) {
    table.refuse(1, "the `columns` are not two of this table's; count them from 1");
  }

  Samples samples{{}, {}, {places.times ? headings[*places.times] : Heading(), headings[*places.values]}};
  constexpr std::size_t most_titles = 100;
  for (std::size_t k = first; k-- > 0 && first - k <= most_titles;) {
    if (k != head &&
        !(head && k == *head + 1 && table.rows[k].cells.size() > 1 && is_row_of_units(table.rows[k]))) {
      samples.headings.learn_from(table.rows[k]);
    }
  }
  keep_samples(table, typical, places);
  samples.spans_cycle =
      (places.times == 0 && drop_count_line(table)) || lower_case(table.file.extension().string()) == ".flow";
  if (table.rows.size() < 2) {
    refuse_as_empty(table);
  }
  samples.times = places.times ? numbers_under(table, *places.times) : std::vector<double>();
  samples.values = numbers_under(table, *places.values);
  for (const Row& row : table.rows) {
    table.check_width(row, top);
  }
  check_decimal_mark(table);
  if (places.times) {
    put_in_order(table, flow, samples);
  }
  return samples;
}

}  // namespace bruit
