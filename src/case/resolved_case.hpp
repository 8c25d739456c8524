// A case of any model, written out again: as resolved.toml, and as the keys that tie a checkpoint to it.
//
//   out.add("fluid", {{"density", literal::quantity(fluid.density, dimension::density)}});
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "case/case_file.hpp"
#include "case/document.hpp"
#include "case/units.hpp"
#include "case/waveform.hpp"
#include "core/choice.hpp"

namespace bruit {

// A value that is missing gives no literal, and its key is left out.
using Literal = std::optional<Entry>;
using Literals = std::vector<std::pair<std::string_view, Literal>>;

// Reading each gives exactly the value from which it was made.
namespace literal {

Literal text(std::optional<std::string_view> value);
Literal path(const std::filesystem::path& file);  // absolute; an empty one is missing
Literal flag(std::optional<bool> value);
Literal count(std::optional<std::int64_t> value);
Literal number(std::optional<double> value, double unit = 1);
Literal quantity(std::optional<double> value, const Dimension& dimension);
Literal point(const std::optional<Vec3>& place, const LengthUnit& unit, int dimensions = 3);
Literal vector(const std::optional<Vec3>& value, const Dimension& dimension, int dimensions);
Literal waveform(const std::optional<Waveform>& flow, const Dimension& measure);
Literal table(const Literals& keys);

template <class Choice>
Literal choice(Choice value) {
  return text(name(value));
}

template <class Choice>
Literal choice(std::optional<Choice> value) {
  return value ? choice(*value) : std::nullopt;
}

// An empty one is missing.
template <class Items, class Write>
Literal list(const Items& items, const Write& write) {
  Entry entry;
  entry.kind = Entry::Kind::list;
  for (const auto& item : items) {
    entry.children.push_back(*write(item));
  }
  return entry.children.empty() ? Literal() : entry;
}

}  // namespace literal

// Each dotted key with its value as TOML.
using CaseKeys = std::map<std::string, std::string>;

class ResolvedCase {
 public:
  // Whether keys may have other values when a run is resumed. Paths always may, since files move.
  enum class OnResume { fixed, free };

  // `table` is its dotted key as TOML, or empty for the top level. Other tables come in the order of first
  // use.
  void add(const std::string& table, const Literals& keys, OnResume on_resume = OnResume::fixed);

  // Of a key that is free on resuming.
  void remove(const std::string& table, std::string_view key);
  // By name, except that those whose names have this start stay in their own order.
  void sort_tables(std::string_view ordered) {
    std::ranges::stable_sort(
        order_, {}, [&](std::string_view name) { return name.starts_with(ordered) ? ordered : name; });
  }

  // A file that gives the same case from any folder.
  std::string text() const;
  const CaseKeys& fixed_keys() const { return fixed_keys_; }
  // The files and folders that it names.
  const std::vector<std::filesystem::path>& paths() const { return paths_; }

 private:
  std::vector<std::string> order_ = {""};
  std::map<std::string, std::vector<std::pair<std::string, std::string>>> tables_ = {{"", {}}};
  CaseKeys fixed_keys_;
  std::vector<std::filesystem::path> paths_;
};

// Whether the keys with this start have their `stored` values.
bool are_unchanged(std::string_view start, const CaseKeys& now, const CaseKeys& stored);

// Throws InputError, naming each key that differs from the `stored` one.
void refuse_changes(const CaseFile& setup, const CaseKeys& now, const CaseKeys& stored);

}  // namespace bruit
