#include "models/vessel/windkessels/number_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/cycle.hpp"

namespace bruit::vessel {

std::vector<std::string> items_of(const Delimited::Row& row) {
  return words_of(rewritten(fmt::to_string(fmt::join(row.cells, " ")), "[,;]", " "));
}

bool has_numbers(const Delimited::Row& row, std::size_t count) {
  const std::vector<std::string> items = items_of(row);
  return items.size() == count &&
         std::ranges::all_of(items, [](const auto& item) { return cell_number(item).has_value(); });
}

std::string NumberLines::origin() const {
  return fmt::format("{}:{}", table_.file.string(), table_.rows[next_].line);
}

const Delimited::Row& NumberLines::take(std::string_view what) {
  if (have_ended()) {
    table_.refuse(next_ > 0 ? table_.rows.back().line : 1,
                  "the file ends before {}, so it is truncated; copy it again", what);
  }
  return table_.rows[next_++];
}

std::vector<double> NumberLines::numbers(std::string_view what, std::size_t count, int most) {
  const Delimited::Row& row = take(what);
  std::vector<double> values;
  for (const std::string& item : items_of(row)) {
    values.push_back(cell_number(item).value_or(0));
  }
  if (!has_numbers(row, count) ||
      (most > 0 && values[0] != std::clamp<double>(std::floor(values[0]), 1, most))) {
    table_.refuse(
        row.line, "found {} where {} has {}; give {}, in SimVascular's order",
        toml_string(row.text.substr(0, 40)), kind_, what,
        most > 0 ? fmt::format("a whole number from 1 to {}", most) : "finite numbers with decimal points");
  }
  return values;
}

int NumberLines::count(std::string_view what, int most) {
  return static_cast<int>(numbers(what, 1, most)[0]);
}

Waveform NumberLines::pressure(int samples, const CircuitUnits& units, std::string_view what) {
  Series series;
  for (int k = 0; k < samples; ++k) {
    const std::vector<double> sample = numbers(what, 2);
    series.add(sample[0], sample[1] * units.pressure);
  }
  const std::optional<Waveform> cycle = whole_cycle(series);
  if (!cycle) {
    table_.refuse(table_.rows[next_ - 1].line,
                  "the pressure's times must rise from 0 to the end of the cycle; check them");
  }
  return *cycle;
}

}  // namespace bruit::vessel
