// The samples are the table's main block of numbers. The line above the block says which columns are meant,
// and the rest of the text above and below it is remarks.
#include "case/read_waveform.hpp"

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

constexpr std::string_view too_few =
    R"(found fewer than two samples; give a time and a value on each line as plain numbers, such as "0.05, 81.5", with their units in the headings)";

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
    table.refuse(1, too_few);
  }
  return best->second.second;
}

// "Heart rate,75" describes the scan, and a comment may be about anything.
bool may_be_headings(const Delimited& table, const Row& row, const Row& sample) {
  const auto is_of_times = [](const auto& cell) { return as_times(Heading(cell)) != Holding::unstated; };
  const auto is_value = [](const auto& cell) { return matches(cell, R"(^[-+]?\.?\d)"); };
  const bool is_exact = table.separator == ' ' || sample.cells.size() == 1;
  return (is_exact ? row.cells.size() == sample.cells.size() : row.cells.size() > 1) &&
         std::ranges::none_of(row.cells, is_value) &&
         (!row.comment || std::ranges::any_of(row.cells, is_of_times));
}

Place place_in(const Row& row, const Value& column) {
  if (!column.is(Entry::Kind::text)) {
    return column.count(1'000'000) - 1;
  }
  const std::string name = folded(trimmed(column.text()));
  const std::size_t place = std::ranges::find(row.cells, name, folded) - row.cells.begin();
  return std::ranges::count(row.cells, name, folded) == 1 ? place : Place();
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
      // Origin puts a row of remarks below the units.
      const auto has_units = [&](std::size_t j) {
        return j < k && is_row_of_units(table.rows[j + 1]) && heads(j);
      };
      return has_units(k - 1) ? k - 1 : has_units(k - 2) ? k - 2 : k;
    }
  }
  if (named) {
    table.refuse(1,
                 "no line has each of the headings in `columns` once; copy them from the file, or give the "
                 "columns' numbers");
  }
  return std::nullopt;
}

// The one heading that suits the times best, and the one that says the `wanted` quantity.
Places headed_places(const std::vector<Heading>& headings, Holding wanted) {
  std::multimap<int, std::size_t, std::greater<>> times;
  std::vector<std::size_t> values;
  for (std::size_t k = 0; k < headings.size(); ++k) {
    const Holding holds = as_times(headings[k]);
    const bool counts = holds == Holding::count || holds == Holding::phase;
    if (as_values(headings[k]) == wanted && !headings[k].has("sd std stdev sem se err error deviation")) {
      values.push_back(k);
    } else if (counts || holds == Holding::time || headings[k].has("t time")) {
      times.emplace(counts ? 0 : headings[k].has("t time") ? 2 : 1, k);
    }
  }
  return {!times.empty() && times.count(times.begin()->first) == 1 ? times.begin()->second : Place(),
          values.size() == 1 ? values[0] : Place()};
}

// Where the headings do not decide, the table must have just the times and the values, or just the values.
Places find_places(const Delimited& table, const Row& sample, const std::vector<Heading>& headings,
                   Holding wanted) {
  const Places places = headed_places(headings, wanted);
  if (places.times && places.values) {
    return places;
  }
  std::vector<std::size_t> filled(sample.cells.size());
  std::iota(filled.begin(), filled.end(), 0);
  std::erase_if(filled, [&](std::size_t place) { return sample.cells[place].empty(); });
  if (filled.size() > 2) {
    table.refuse(sample.line,
                 "found {} columns, and no headings that single out the time and "
                 "the {}; name the two, as in columns = [1, 3]{}",
                 filled.size(), word_for(wanted), table.separator == ',' ? ", and use decimal points" : "");
  }
  if (filled.size() == 1) {
    return places.times == filled[0] ? Places{filled[0], filled[0] + 1} : Places{std::nullopt, filled[0]};
  }
  const bool swapped = places.values == filled[0] ||
                       (places.times == filled[1] && as_values(headings[filled[1]]) >= Holding::pressure);
  return {filled[swapped ? 1 : 0], filled[swapped ? 0 : 1]};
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
  constexpr std::string_view words =
      R"(^(?!(nan|inf|n/?a|none|null)$)([\p{L}*=\p{So}]|\d+ \p{L}{3}|(\d+[-/]){2}))";
  const auto is_remark = [&](const Row& row) {
    const std::string label = row.label();
    const bool is_damaged = cell_number(row.cell(times)) ||
                            (cell_number(row.cell(*places.values)) && matches(label, R"(^.$|^\d|\d$)"));
    return (label != typical.label() && matches(label, words) && (row.is_summary() || !is_damaged)) ||
           matches(row.text, R"(^\d++ (samples|points|frames|rows)\b)");
  };
  while (!table.rows.empty() && is_remark(table.rows.back())) {
    table.rows.pop_back();
  }
}

// svMultiPhysics and OpenFOAM start with the number of samples. As a time, that would not rise.
bool drop_count_line(Delimited& table) {
  std::vector<Row>& rows = table.rows;
  const bool is_whole = rows.size() >= 3 && matches(rows[0].text, R"(^\s*+\d++[\s,;]*+\d*+[\s,;]*+$)");
  const double count = is_whole ? cell_number(rows[0].cells[0]).value_or(0) : 0;
  if (count < 2 || count <= cell_number(rows[1].cells[0]).value_or(count)) {
    return false;
  }
  if (count != static_cast<double>(rows.size() - 1)) {
    table.refuse(rows[0].line,
                 "this line seems to announce {} samples, but {} follow; correct "
                 "it or remove it, and make sure that the times rise",
                 count, rows.size() - 1);
  }
  rows.erase(rows.begin());
  return true;
}

std::vector<double> numbers_under(const Delimited& table, std::size_t place) {
  std::vector<double> numbers;
  for (const Row& row : table.rows) {
    const std::optional<double> number = cell_number(row.cell(place));
    if (!number) {
      table.refuse(row.line,
                   "{}; give a time and a value on each line as plain numbers, with one separator "
                   "throughout, or start the line with # if it is a remark",
                   row.cell(place).empty()
                       ? "found one number or none"
                       : toml_string(row.cell(place).substr(0, 40)) + " is not a finite number");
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
                   "the time {} does not rise from {}; give one cycle in order, with the time in "
                   "the first column or its column named, as in columns = [2, 1]",
                   times[k], latest);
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
  const std::optional<Value> given = flow.find("columns");
  const std::vector<Value> columns = given ? given->list() : std::vector<Value>();
  if (given && columns.size() != 2) {
    given->refuse(R"(give the columns of the times and the values, as in [1, 3] or ["time", "flow"])");
  }
  Delimited table = read_delimited(file.path(), file.origin(), Delimited::Content::numbers);
  const std::size_t first = first_typical_row(table);
  const Row typical = table.rows[first];
  const Place head = row_of_headings(table, first, columns);
  const Row top = table.rows[head.value_or(first)];
  std::vector<Heading> headings = head ? headings_in(table, *head) : std::vector<Heading>();
  headings.resize(std::max(headings.size(), typical.cells.size()) + 1);
  const Places places = columns.empty() ? find_places(table, typical, headings, wanted)
                                        : Places{place_in(top, columns[0]), place_in(top, columns[1])};
  if (!columns.empty() &&
      (places.times == places.values || std::max(*places.times, *places.values) + 1 >= headings.size())) {
    table.refuse(1, "the `columns` are not two of this table's; count them from 1");
  }

  Samples samples{{}, {}, {places.times ? headings[*places.times] : Heading(), headings[*places.values]}};
  std::ranges::for_each(typical.cells,
                        [&](auto& cell) { samples.headings.learn_from(cell, typical, wanted); });
  // Up to a hundred titles, from the nearest upwards, and then the notes from the end of the table.
  const std::size_t titles = std::min<std::size_t>(first, 100);
  for (std::size_t k = 1; k <= std::min(table.rows.size(), titles + 100); ++k) {
    const std::size_t index = k <= titles ? first - k : table.rows.size() - (k - titles);
    const Row& row = table.rows[index];
    const bool is_text = std::ranges::none_of(row.cells, [](auto& cell) { return !!cell_number(cell); });
    if (index != head && (is_text || index < first)) {
      samples.headings.learn_from(is_text ? row.cell(*places.values) : "", row, wanted);
      samples.headings.learn_from(row, wanted);
    }
  }
  keep_samples(table, typical, places);
  samples.spans_cycle =
      (places.times == 0 && drop_count_line(table)) || lower_case(table.file.extension().string()) == ".flow";
  if (table.rows.size() < 2) {
    table.refuse(1, too_few);
  }
  samples.times = places.times ? numbers_under(table, *places.times) : std::vector<double>();
  samples.values = numbers_under(table, *places.values);
  for (const Row& row : table.rows) {
    table.check_width(row, top);
  }
  check_decimal_mark(table, {places.times.value_or(*places.values), *places.values});
  if (places.times) {
    put_in_order(table, flow, samples);
  }
  return samples;
}

}  // namespace bruit
