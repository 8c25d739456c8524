#include "case/resolved_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "case/text.hpp"

namespace bruit {
namespace {

Entry entry_of(Entry::Kind kind, std::string text) {
  Entry entry;
  entry.kind = kind;
  entry.text = std::move(text);
  return entry;
}

std::vector<double> components(const Vec3& vector, int dimensions) {
  std::vector<double> parts = {vector.x, vector.y, vector.z};
  parts.resize(dimensions);
  return parts;
}

// A long list is wrapped.
std::string list_text(const std::vector<std::string>& items) {
  constexpr std::size_t width = 96;
  std::vector<std::string> rows(1);
  for (const std::string& item : items) {
    if (!rows.back().empty() && rows.back().size() + item.size() > width) {
      rows.emplace_back();
    }
    rows.back() += (rows.back().empty() ? "" : ", ") + item;
  }
  return rows.size() == 1 ? "[" + rows[0] + "]" : fmt::format("[\n  {},\n]", fmt::join(rows, ",\n  "));
}

std::string value_text(const Entry& entry) {
  std::vector<std::string> items;
  items.reserve(entry.children.size());
  for (const Entry& item : entry.children) {
    items.push_back((item.name.empty() ? "" : toml_key(item.name) + " = ") + value_text(item));
  }
  switch (entry.kind) {
    case Entry::Kind::table:
      return items.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(items, ", "));
    case Entry::Kind::list:
      return list_text(items);
    case Entry::Kind::text:
      return toml_string(entry.text);
    case Entry::Kind::flag:
      return fmt::to_string(entry.integer != 0);
    default:
      return entry.text;
  }
}

void add_keys(CaseKeys& keys, const Entry& entry, const std::string& key) {
  if (entry.kind != Entry::Kind::table || entry.children.empty()) {
    keys[key] = value_text(entry);
    return;
  }
  for (const Entry& child : entry.children) {
    add_keys(keys, child, (key.empty() ? "" : key + '.') + toml_key(child.name));
  }
}

// A checkpoint may hold a whole table under one key, in any layout.
CaseKeys read_stored(const CaseKeys& stored) {
  std::string text;
  for (const auto& [key, value] : stored) {
    text += value.empty() ? "" : fmt::format("{} = {}\n", key, value);
  }
  CaseKeys keys;
  add_keys(keys, parse_document(text, "the checkpoint's case", {}), "");
  return keys;
}

std::string change_text(const std::string& before, const std::string& now) {
  constexpr std::size_t longest = 96;
  if (before.empty() || now.empty()) {
    return before.empty() ? "is new" : "is gone";
  }
  return std::max(before.size(), now.size()) > longest ? "has other values"
                                                       : fmt::format("was {} and is now {}", before, now);
}

}  // namespace

Literal literal::text(std::optional<std::string_view> value) {
  return value ? entry_of(Entry::Kind::text, std::string(*value)) : Literal();
}

Literal literal::path(const std::filesystem::path& file) {
  if (file.empty()) {
    return std::nullopt;
  }
  Entry entry = entry_of(Entry::Kind::text, std::filesystem::absolute(file).string());
  entry.is_path = true;
  return entry;
}

Literal literal::flag(std::optional<bool> value) {
  Entry entry = entry_of(Entry::Kind::flag, "");
  entry.integer = value == true ? 1 : 0;
  return value ? entry : Literal();
}

Literal literal::count(std::optional<std::int64_t> value) {
  return value ? entry_of(Entry::Kind::integer, fmt::to_string(*value)) : Literal();
}

Literal literal::number(std::optional<double> value, double unit) {
  // Adding zero turns -0 into 0.
  return value ? entry_of(Entry::Kind::real, fmt::to_string(number_in(*value, unit) + 0.0)) : Literal();
}

Literal literal::quantity(std::optional<double> value, const Dimension& dimension) {
  return value ? text(quantity_text(*value, dimension)) : Literal();
}

Literal literal::point(const std::optional<Vec3>& place, const LengthUnit& unit, int dimensions) {
  return list(components(place.value_or(Vec3{}), place ? dimensions : 0),
              [&](double part) { return number(part, unit.metres); });
}

Literal literal::vector(const std::optional<Vec3>& value, const Dimension& dimension, int dimensions) {
  return list(components(value.value_or(Vec3{}), value ? dimensions : 0),
              [&](double part) { return quantity(part, dimension); });
}

Literal literal::waveform(const std::optional<Waveform>& flow, const Dimension& measure) {
  if (!flow || flow->steady()) {
    return flow ? quantity(flow->mean(), measure) : Literal();
  }
  const auto column = [](const std::vector<double>& values, double unit) {
    return list(values, [&](double value) { return number(value, unit); });
  };
  const std::string_view time_unit = best_unit(flow->times(), dimension::time);
  const std::string_view unit = best_unit(flow->values(), measure);
  return table({{"time_unit", text(time_unit)},
                {"unit", text(unit)},
                {"times", column(flow->times(), unit_in_si(time_unit, dimension::time))},
                {"values", column(flow->values(), unit_in_si(unit, measure))}});
}

Literal literal::table(const Literals& keys) {
  Entry entry;
  for (const auto& [key, value] : keys) {
    if (value) {
      entry.children.emplace_back(*value).name = key;
    }
  }
  return entry;
}

void ResolvedCase::add(const std::string& table, const Literals& keys, OnResume on_resume) {
  for (const auto& [key, value] : keys) {
    if (!value) {
      continue;
    }
    if (!tables_.contains(table)) {
      order_.push_back(table);
    }
    tables_[table].emplace_back(key, value_text(*value));
    const std::span<const Entry> items =
        value->kind == Entry::Kind::list ? value->children : std::span(&*value, 1);
    if (items[0].is_path) {
      std::ranges::transform(items, std::back_inserter(paths_), &Entry::text);
    } else if (on_resume == OnResume::fixed) {
      add_keys(fixed_keys_, *value, fmt::format("{}{}{}", table, table.empty() ? "" : ".", key));
    }
  }
}

void ResolvedCase::remove(const std::string& table, std::string_view key) {
  std::erase_if(tables_.at(table), [&](const auto& line) { return line.first == key; });
}

std::string ResolvedCase::text() const {
  std::string text;
  for (const std::string& table : order_) {
    text += table.empty() ? "" : fmt::format("\n[{}]\n", table);
    for (const auto& [key, value] : tables_.at(table)) {
      text += fmt::format("{} = {}\n", key, value);
    }
  }
  return text;
}

bool are_unchanged(std::string_view start, const CaseKeys& now, const CaseKeys& stored) {
  CaseKeys before = read_stored(stored);
  return std::ranges::all_of(now, [&](const auto& item) {
    return !item.first.starts_with(start) || before[item.first] == item.second;
  });
}

void refuse_changes(const CaseFile& setup, const CaseKeys& now, const CaseKeys& stored) {
  std::map<std::string, std::pair<std::string, std::string>> both;
  for (const auto& [key, value] : read_stored(stored)) {
    both[key].first = value;
  }
  for (const auto& [key, value] : now) {
    both[key].second = value;
  }
  std::erase_if(both, [](const auto& item) { return item.second.first == item.second.second; });
  std::vector<std::string> changes;
  changes.reserve(both.size());
  for (const auto& [key, values] : both) {
    changes.push_back(key + ' ' + change_text(values.first, values.second));
  }
  if (!changes.empty()) {
    throw InputError(
        fmt::format("{}: the case has changed since its checkpoint: {}. Only [time] and the output may; undo "
                    "that, or run without --resume",
                    setup.where(both.begin()->first), fmt::join(changes, "; ")));
  }
}

}  // namespace bruit
