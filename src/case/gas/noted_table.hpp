// A table that notes each value that is read from it, or the default that stood in for one.
#pragma once

#include "case/case_keys.hpp"
#include "case/table.hpp"
#include "case/toml_text.hpp"

namespace bruit {

class NotedTable : public Table {
 public:
  // `path` is the table's dotted key as TOML.
  NotedTable(const Table& table, std::string path, CaseKeys& keys)
      : Table(table), path_(std::move(path)), keys_(keys) {}
  NotedTable(const Table& root, const std::string& key, const Words& words, CaseKeys& keys)
      : NotedTable(root.table(key, words), key, keys) {}

  void note(std::string_view key, const std::string& toml) const {
    keys_[fmt::format("{}.{}", path_, key)] = toml;
  }

  double number_or(std::string_view key, double usual, Range range = Range::positive) const {
    const std::optional<Value> given = find(key);
    const double value = given ? given->number(range) : usual;
    note(key, toml_text::number(value, 1));
    return value;
  }

  double number_between(std::string_view key, double usual, double low, double high) const {
    const double value = number_or(key, usual, Range::any);
    if (value < low || value > high) {
      get(key, "").refuse(fmt::format("found {}; it must be from {} to {}", value, low, high));
    }
    return value;
  }

  std::optional<double> quantity_if(std::string_view key, const Dimension& dimension,
                                    Range range = Range::positive) const {
    return find(key) ? std::optional(quantity_or(key, dimension, 0, range)) : std::nullopt;
  }

  double quantity_or(std::string_view key, const Dimension& dimension, double usual,
                     Range range = Range::positive) const {
    const std::optional<Value> given = find(key);
    const double value = given ? given->quantity(dimension, range) : usual;
    note(key, toml_text::quantity(value, dimension));
    return value;
  }

  Vec3 point_or(std::string_view key, const LengthUnit& unit, const Vec3& usual) const {
    const std::optional<Value> given = find(key);
    const Vec3 value = given ? given->point(unit, 2) : usual;
    note(key, toml_text::point(value, unit, 2));
    return value;
  }

  std::optional<Vec3> velocity_if(std::string_view key) const {
    const std::optional<Value> given = find(key);
    if (!given) {
      return std::nullopt;
    }
    const Vec3 value = given->vector(dimension::speed, 2);
    note(key, fmt::format("[{}, {}]", toml_text::quantity(value.x, dimension::speed),
                          toml_text::quantity(value.y, dimension::speed)));
    return value;
  }

  std::array<int, 2> pair_or(std::string_view key, const std::array<int, 2>& usual) const {
    std::array<int, 2> pair = usual;
    if (const std::optional<Value> given = find(key)) {
      const std::vector<Value> items = given->list();
      if (items.size() != 2) {
        given->refuse(fmt::format("give two whole numbers, such as [{}]", fmt::join(usual, ", ")));
      }
      pair = {static_cast<int>(items[0].count(100'000'000)), static_cast<int>(items[1].count(100'000'000))};
    }
    note(key, fmt::format("[{}]", fmt::join(pair, ", ")));
    return pair;
  }

  std::optional<std::int64_t> count_if(std::string_view key, std::int64_t most) const {
    const std::optional<Value> given = find(key);
    if (!given) {
      return std::nullopt;
    }
    note(key, fmt::to_string(given->count(most)));
    return given->count(most);
  }

  std::optional<bool> flag_if(std::string_view key) const {
    const std::optional<Value> given = find(key);
    if (!given) {
      return std::nullopt;
    }
    note(key, fmt::to_string(given->flag()));
    return given->flag();
  }

  template <class Choice>
  Choice choice_or(std::string_view key, Choice usual) const {
    const std::optional<Value> given = find(key);
    const Choice value = given ? given->choice<Choice>() : usual;
    note(key, toml_string(names(value)[static_cast<int>(value)]));
    return value;
  }

  // Refuses any of these keys that is given.
  void forbid(const Words& words, const std::string& reason) const {
    for (const std::string_view key : words) {
      if (const std::optional<Value> given = find(key)) {
        given->refuse(reason);
      }
    }
  }

 private:
  std::string path_;
  CaseKeys& keys_;
};

}  // namespace bruit
