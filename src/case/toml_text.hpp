// Pieces of a case file as text.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "blood/waveform.hpp"
#include "case/text.hpp"
#include "case/units.hpp"

namespace bruit::toml_text {

inline std::string line(std::string_view key, std::string_view value) {
  return fmt::format("{} = {}\n", key, value);
}

// Nothing, if it has no keys.
inline std::string table(std::string_view key, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n[{}]\n{}", key, lines);
}

inline std::string quantity(double value, const Dimension& dimension) {
  return toml_string(quantity_text(value, dimension));
}

inline std::string number(double value, double unit) {
  return fmt::format("{}", number_in(value, unit) + 0.0);  // adding zero turns -0 into 0
}

inline std::string point(const Vec3& place, const LengthUnit& unit, int dimensions = 3) {
  return fmt::format("[{}, {}{}]", number(place.x, unit.metres), number(place.y, unit.metres),
                     dimensions == 3 ? ", " + number(place.z, unit.metres) : "");
}

// `write` turns an item into TOML. A long list is wrapped.
template <class Item, class Write>
std::string list(const std::vector<Item>& items, const Write& write) {
  constexpr std::size_t width = 96;
  std::vector<std::string> rows(1);
  for (const Item& item : items) {
    const std::string text = write(item);
    if (!rows.back().empty() && rows.back().size() + text.size() > width) {
      rows.emplace_back();
    }
    rows.back() += (rows.back().empty() ? "" : ", ") + text;
  }
  return rows.size() == 1 ? "[" + rows[0] + "]" : fmt::format("[\n  {},\n]", fmt::join(rows, ",\n  "));
}

inline std::string flow_text(const blood::Waveform& flow, const Dimension& measure = dimension::flow) {
  if (flow.steady()) {
    return quantity(flow.mean(), measure);
  }
  const auto column = [](const std::vector<double>& values, std::string_view name,
                         const Dimension& dimension) {
    const double unit = unit_in_si(name, dimension);
    return list(values, [&](double value) { return number(value, unit); });
  };
  const std::string_view time_unit = best_unit(flow.times(), dimension::time);
  const std::string_view unit = best_unit(flow.values(), measure);
  return fmt::format(R"({{ time_unit = "{}", unit = "{}", times = {}, values = {} }})", time_unit, unit,
                     column(flow.times(), time_unit, dimension::time), column(flow.values(), unit, measure));
}

inline std::string optional_line(std::string_view key, const std::optional<double>& value,
                                 const Dimension& dimension) {
  return value ? line(key, quantity(*value, dimension)) : "";
}

inline std::string path(const std::filesystem::path& file) {
  return toml_string(std::filesystem::absolute(file).string());
}

}  // namespace bruit::toml_text
