#include "case/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "case/text.hpp"
#include "core/error.hpp"

namespace bruit {
namespace {

// Insertions and deletions only, so that an abbreviation is close to its word.
double dissimilarity(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    int diagonal = row[0]++;
    for (std::size_t k = 1; k <= b.size(); ++k) {
      const int edits = letter == b[k - 1] ? diagonal : 1 + std::min(row[k], row[k - 1]);
      diagonal = std::exchange(row[k], edits);
    }
  }
  return row.back() / static_cast<double>(a.size() + b.size() + 1);
}

std::string spelling_free(std::string_view word) {
  return replaced(lower_case(trimmed(word)), "ized", "ised");
}

}  // namespace

std::string_view nearest(std::string_view word, const Words& candidates) {
  const std::string lower = lower_case(word);
  return *std::min_element(candidates.begin(), candidates.end(), [&](std::string_view a, std::string_view b) {
    return dissimilarity(lower, lower_case(a)) < dissimilarity(lower, lower_case(b));
  });
}

Value::Value(const Entry& entry, std::string key, Reading& reading)
    : entry_(&entry), key_(std::move(key)), reading_(&reading) {}

Value Value::child(const Entry& entry) const {
  const std::string key = key_.empty() ? entry.name : key_ + "." + entry.name;
  reading_->origins[key] = entry.origin;
  return {entry, key, *reading_};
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
  expected(fmt::format(R"("{}")", fmt::join(words, R"(" or ")")));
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
  for (const Entry& entry : entry_->children) {
    if (std::find(keys.begin(), keys.end(), entry.name) == keys.end()) {
      child(entry).refuse(fmt::format(R"(unknown {}; the nearest valid one is "{}" ({} takes {}))",
                                      entry.kind == Entry::Kind::table ? "table" : "key",
                                      nearest(entry.name, keys), key_.empty() ? "the top level" : key_,
                                      fmt::join(keys, ", ")));
    }
  }
  return {*this, keys};
}

std::vector<Value> Value::named_tables() const {
  if (!is(Entry::Kind::table)) {
    expected(fmt::format("tables with names, each headed [{}.NAME]", key_));
  }
  std::vector<Value> tables;
  for (const Entry& entry : entry_->children) {
    tables.push_back(child(entry));
    if (entry.kind != Entry::Kind::table || trimmed(entry.name).empty()) {
      tables.back().refuse(fmt::format("this is not a table with a name; put it under [{}.NAME]", key_));
    }
  }
  return tables;
}

std::optional<Value> Value::below(std::string_view key) const {
  const std::size_t dot = key.find('.');
  const auto found = std::ranges::find(entry_->children, key.substr(0, dot), &Entry::name);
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
    if (entry.name == key) {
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
        child(*entry).refuse(fmt::format("conflicts with {} ({}); keep only one of {}", chosen->name(),
                                         chosen->origin(), fmt::join(keys, ", ")));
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
