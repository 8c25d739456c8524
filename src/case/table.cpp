#include "case/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "case/text.hpp"
#include "core/error.hpp"

namespace bruit {
namespace {

std::string spelling_free(std::string_view word) {
  return replaced(lower_case(trimmed(word)), "ized", "ised");
}

}  // namespace

Value::Value(const Entry& entry, std::string key, Reading& reading)
    : entry_(&entry), key_(std::move(key)), reading_(&reading) {}

Value Value::child(const Entry& entry, bool is_key) const {
  const std::string name = is_key ? lower_case(entry.name) : entry.name;
  Value result(entry, key_.empty() ? name : key_ + "." + name, *reading_);
  result.name_ = name;
  reading_->origins[result.key_] = entry.origin;
  return result;
}

std::string Value::message(const std::string& problem) const {
  if (key_.empty() || origin() == "--set " + key_) {
    return fmt::format("{}: {}", origin(), problem);
  }
  return fmt::format("{}: {}: {}", origin(), key_, problem);
}

void Value::refuse(const std::string& problem) const {
  throw InputError(message(problem));
}

void Value::warn(const std::string& problem) const {
  reading_->warnings.push_back(message(problem));
}

void Value::note(const std::string& remark) const {
  reading_->notes.push_back(message(remark));
}

void Value::doubt(const std::string& problem) const {
  reading_->doubts.push_back(message(problem));
}

void Value::expected(const std::string& form) const {
  refuse(fmt::format("found {}; it must be {}",
                     is(Entry::Kind::text) ? toml_string(entry_->text) : entry_->text, form));
}

double Value::within(double value, Range range) const {
  if (range == Range::positive && value <= 0) {
    expected("above zero");
  }
  if (range == Range::not_negative && value < 0) {
    expected("zero or more");
  }
  return value;
}

std::string Value::text() const {
  if (!is(Entry::Kind::text)) {
    expected("text in quotes");
  }
  return entry_->text;
}

bool Value::flag() const {
  if (!is(Entry::Kind::flag)) {
    expected("true or false, without quotes");
  }
  return entry_->integer != 0;
}

std::filesystem::path Value::path() const {
  if (text().empty()) {
    expected("a path");
  }
  std::filesystem::path result = reading_->folder / text();
  std::error_code failure;
  if (!std::filesystem::exists(result, failure)) {
    refuse(fmt::format("cannot find {}; give a path relative to the case file, or an absolute one",
                       toml_string(result.string())));
  }
  reading_->inputs.push_back(result);
  return result;
}

double Value::number(Range range) const {
  if (!(is(Entry::Kind::integer) || is(Entry::Kind::real)) || !std::isfinite(entry_->number)) {
    expected("a finite number, without quotes or a unit");
  }
  return within(entry_->number, range);
}

std::int64_t Value::count(std::int64_t most) const {
  // 1e6 is a real number to TOML, and a whole one to people.
  const double value = entry_->number;
  const bool whole = is(Entry::Kind::real) && value == std::floor(value) && std::abs(value) < 0x1p63;
  const std::int64_t result = whole                      ? static_cast<std::int64_t>(value)
                              : is(Entry::Kind::integer) ? entry_->integer
                                                         : 0;
  if (result < 1 || result > most) {
    expected(fmt::format("a whole number from 1 to {}, without quotes", most));
  }
  return result;
}

double Value::quantity(const Dimension& dimension, Range range) const {
  if (!is(Entry::Kind::text)) {
    expected(fmt::format("{} {} with its unit, in quotes, such as {}",
                         dimension.name.starts_with('a') ? "an" : "a", dimension.name,
                         example_of(dimension)));
  }
  double value = 0;
  try {
    value = parse_quantity(entry_->text, dimension);
  } catch (const InputError& error) {
    refuse(error.what());
  }
  return within(value, range);
}

double Value::unit(const Dimension& dimension) const {
  if (!is(Entry::Kind::text)) {
    expected(fmt::format(R"(a unit of {}, such as "{}")", dimension.name, dimension.spoken[0]));
  }
  try {
    return unit_in_si(entry_->text, dimension);
  } catch (const InputError& error) {
    refuse(error.what());
  }
}

Vec3 Value::point(const LengthUnit& unit, int dimensions) const {
  if (!is(Entry::Kind::list) || std::ssize(entry_->children) != dimensions) {
    expected(fmt::format("a point {} numbers in {}",
                         dimensions == 2 ? "[x, y], as two" : "[x, y, z], as three", unit.name));
  }
  const std::vector<Value> items = list();
  return Vec3{items[0].number(), items[1].number(), dimensions == 2 ? 0 : items[2].number()} * unit.metres;
}

Vec3 Value::vector(const Dimension& dimension, int dimensions) const {
  if (!is(Entry::Kind::list) || std::ssize(entry_->children) != dimensions) {
    expected(fmt::format("a list of {} quantities such as {}, one for each axis", dimensions,
                         example_of(dimension)));
  }
  const std::vector<Value> items = list();
  return {items[0].quantity(dimension), items[1].quantity(dimension),
          dimensions == 2 ? 0 : items[2].quantity(dimension)};
}

int Value::choice(const Words& words) const {
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (is(Entry::Kind::text) && spelling_free(entry_->text) == spelling_free(words[k])) {
      return static_cast<int>(k);
    }
  }
  const auto missing = missing_feature(entry_->text, key_);
  expected(
      fmt::format(R"("{}"{}{})", fmt::join(words, R"(" or ")"), missing ? ". " : "", missing.value_or("")));
}

std::vector<Value> Value::list() const {
  if (!is(Entry::Kind::list)) {
    expected("a list in square brackets");
  }
  std::vector<Value> items;
  items.reserve(entry_->children.size());
  for (const Entry& item : entry_->children) {
    items.emplace_back(item, key_, *reading_);
  }
  return items;
}

std::vector<Value> Value::one_or_list() const {
  return is(Entry::Kind::list) ? list() : std::vector<Value>{*this};
}

Table Value::table(const Words& keys) const {
  if (!is(Entry::Kind::table)) {
    expected(fmt::format("a table [{}], whose keys are {}", key_, fmt::join(keys, ", ")));
  }
  std::map<std::string, std::string> origins;
  for (const Entry& entry : entry_->children) {
    const std::string name = lower_case(entry.name);
    if (const auto [other, is_new] = origins.emplace(name, entry.origin); !is_new) {
      child(entry).refuse(
          fmt::format("this is also given in another letter case ({}); keep one", other->second));
    }
    if (std::ranges::find(keys, name) != keys.end()) {
      continue;
    }
    const Value unknown = child(entry, false);
    const std::optional<std::string_view> meant = misspelt(name, keys);
    if (const auto missing = missing_feature(name, unknown.key_); missing && !meant) {
      unknown.refuse(fmt::format("{}. Remove this", *missing));
    }
    unknown.refuse(fmt::format("unknown {}; {}{} takes {}",
                               entry.kind == Entry::Kind::table ? "table" : "key",
                               meant ? fmt::format(R"(the nearest valid one is "{}", and )", *meant) : "",
                               key_.empty() ? "the top level" : key_, fmt::join(keys, ", ")));
  }
  return {*this, keys};
}

std::vector<Value> Value::named_tables() const {
  if (!is(Entry::Kind::table)) {
    expected(fmt::format("tables with names, each headed [{}.NAME]", key_));
  }
  std::vector<Value> tables;
  for (const Entry& entry : entry_->children) {
    tables.push_back(child(entry, false));
    if (entry.kind != Entry::Kind::table || trimmed(entry.name).empty()) {
      tables.back().refuse(fmt::format("this is not a table with a name; put it under [{}.NAME]", key_));
    }
  }
  return tables;
}

std::optional<Value> Value::below(std::string_view key) const {
  const std::size_t dot = key.find('.');
  const auto found = std::ranges::find(entry_->children, key.substr(0, dot),
                                       [](const Entry& entry) { return lower_case(entry.name); });
  if (found == entry_->children.end()) {
    return std::nullopt;
  }
  return dot == std::string_view::npos ? child(*found) : child(*found).below(key.substr(dot + 1));
}

void Value::forbid(const Words& keys, const std::string& reason) const {
  for (const std::string_view key : keys) {
    if (const std::optional<Value> given = below(key)) {
      given->refuse(reason);
    }
  }
}

Table::Table(const Value& value, Words keys) : Value(value), keys_(std::move(keys)) {}

const Entry* Table::entry_of(std::string_view key) const {
  if (std::find(keys_.begin(), keys_.end(), key) == keys_.end()) {
    throw std::logic_error(fmt::format("the key {} of [{}] is read but not declared", key, key_));
  }
  for (const Entry& entry : entry_->children) {
    if (lower_case(entry.name) == key) {
      return &entry;
    }
  }
  return nullptr;
}

std::optional<Value> Table::find(std::string_view key) const {
  const Entry* entry = entry_of(key);
  return entry == nullptr ? std::nullopt : std::optional(child(*entry));
}

Value Table::get(std::string_view key, std::string_view example) const {
  const Entry* entry = entry_of(key);
  if (entry == nullptr) {
    refuse(fmt::format("{0} is missing; add, for example, {0} = {1}", key, example));
  }
  return child(*entry);
}

std::optional<double> Table::number_if(std::string_view key, Range range) const {
  return find(key) ? std::optional(find(key)->number(range)) : std::nullopt;
}

std::optional<double> Table::number_if(std::string_view key, double low, double high) const {
  const std::optional<double> value = number_if(key, Range::any);
  if (value && (*value < low || *value > high)) {
    find(key)->refuse(fmt::format("found {}; it must be from {} to {}", *value, low, high));
  }
  return value;
}

std::optional<double> Table::quantity_if(std::string_view key, const Dimension& dimension,
                                         Range range) const {
  return find(key) ? std::optional(find(key)->quantity(dimension, range)) : std::nullopt;
}

std::optional<std::int64_t> Table::count_if(std::string_view key, std::int64_t most) const {
  return find(key) ? std::optional(find(key)->count(most)) : std::nullopt;
}

std::optional<bool> Table::flag_if(std::string_view key) const {
  return find(key) ? std::optional(find(key)->flag()) : std::nullopt;
}

std::optional<Vec3> Table::point_if(std::string_view key, const LengthUnit& unit, int dimensions) const {
  return find(key) ? std::optional(find(key)->point(unit, dimensions)) : std::nullopt;
}

Table Table::table(std::string_view key, const Words& keys) const {
  static const Entry empty;
  return find(key).value_or(Value(empty, std::string(key), *reading_)).table(keys);
}

std::vector<Value> Table::named_tables(std::string_view key) const {
  const std::optional<Value> group = find(key);
  return group ? group->named_tables() : std::vector<Value>();
}

std::optional<Value> Table::one_of(const Words& keys) const {
  for (const bool overridden : {true, false}) {
    std::optional<Value> chosen;
    for (const std::string_view key : keys) {
      const Entry* entry = entry_of(key);
      if (entry == nullptr || entry->overridden != overridden) {
        continue;
      }
      if (chosen) {
        const bool is_earlier = !overridden && entry->position < chosen->position();
        const Value first = is_earlier ? child(*entry) : *chosen;
        (is_earlier ? *chosen : child(*entry))
            .refuse(fmt::format("conflicts with {} ({}); keep only one of {}", first.name(), first.origin(),
                                fmt::join(keys, ", ")));
      }
      chosen = child(*entry);
    }
    if (chosen) {
      return chosen;
    }
  }
  return std::nullopt;
}

}  // namespace bruit
