// Typed access to a document. Every refusal starts with the origin and names the key.
//
//   const Table grid = root.table("grid", {"spacing"});
//   if (const auto spacing = grid.find("spacing")) {
//     result.spacing = spacing->quantity(dimension::length, Range::positive);
//   }
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "case/document.hpp"
#include "case/units.hpp"
#include "case/unknown_words.hpp"
#include "core/choice.hpp"

namespace bruit {

enum class Range { any, not_negative, positive };

// What all the values of one document share. It must outlive them, as must the entries.
struct Reading {
  std::filesystem::path folder;                // to which paths are relative
  std::map<std::string, std::string> origins;  // of each dotted key that was read
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> inputs = {};  // each path that was read
  std::vector<std::string> notes = {};
  std::vector<std::string> doubts = {};
};

class Table;

class Value {
 public:
  Value(const Entry& entry, std::string key, Reading& reading);

  const std::string& name() const { return name_; }  // a key's in lower case, and a user's own as given
  const std::string& key() const { return key_; }    // dotted, from the root
  const std::string& origin() const { return entry_->origin; }
  auto position() const { return entry_->position; }
  bool overridden() const { return entry_->overridden; }
  bool is(Entry::Kind kind) const { return entry_->kind == kind; }

  std::string text() const;
  bool flag() const;
  std::filesystem::path path() const;  // absolute, and known to exist
  double number(Range range = Range::any) const;
  std::int64_t count(std::int64_t most) const;  // from 1
  double quantity(const Dimension& dimension, Range range = Range::any) const;
  double unit(const Dimension& dimension) const;  // its size in SI
  Vec3 point(const LengthUnit& unit, int dimensions = 3) const;
  Vec3 vector(const Dimension& dimension, int dimensions) const;

  // The position among `words`, in any letter case.
  int choice(const Words& words) const;

  // For an enumeration that has names(Choice).
  template <class Choice>
  Choice choice() const {
    const auto words = names(Choice{});
    return static_cast<Choice>(choice(Words(words.begin(), words.end())));
  }

  std::vector<Value> list() const;
  std::vector<Value> one_or_list() const;

  // Keys take any letter case. Refuses any but `keys` at once, so that a typo is reported before the gap that
  // it leaves.
  Table table(const Words& keys) const;

  // The tables [KEY.NAME], whose names are the user's, in order of name.
  std::vector<Value> named_tables() const;

  // Refuses any of these dotted keys below it that is given, such as those of another model.
  void forbid(const Words& keys, const std::string& reason) const;
  // The key is dotted, and need not have been declared.
  std::optional<Value> below(std::string_view key) const;

  // `problem` follows the origin and the key, and holds the cause and the remedy.
  [[noreturn]] void refuse(const std::string& problem) const;
  void warn(const std::string& problem) const;
  void note(const std::string& remark) const;
  void doubt(const std::string& problem) const;

 private:
  friend class Table;

  Value child(const Entry& entry, bool is_key = true) const;
  std::string message(const std::string& problem) const;
  [[noreturn]] void expected(const std::string& form) const;
  double within(double value, Range range) const;

  const Entry* entry_;
  std::string name_;
  std::string key_;
  Reading* reading_;
};

class Table : public Value {
 public:
  using Value::named_tables;
  using Value::table;

  std::optional<Value> find(std::string_view key) const;

  // `example` is a value to suggest when the key is missing.
  Value get(std::string_view key, std::string_view example) const;

  // Values that may be missing.
  std::optional<double> number_if(std::string_view key, Range range = Range::positive) const;
  std::optional<double> number_if(std::string_view key, double low, double high) const;
  std::optional<double> quantity_if(std::string_view key, const Dimension& dimension,
                                    Range range = Range::positive) const;
  std::optional<std::int64_t> count_if(std::string_view key, std::int64_t most) const;
  std::optional<bool> flag_if(std::string_view key) const;
  std::optional<Vec3> point_if(std::string_view key, const LengthUnit& unit, int dimensions = 3) const;
  template <class Choice>
  std::optional<Choice> choice_if(std::string_view key) const {
    return find(key) ? std::optional(find(key)->choice<Choice>()) : std::nullopt;
  }

  // An empty table if it is missing.
  Table table(std::string_view key, const Words& keys) const;

  // None if there are no tables [key.NAME].
  std::vector<Value> named_tables(std::string_view key) const;

  // Whichever of several exclusive keys is given. One from --set replaces those in the file.
  std::optional<Value> one_of(const Words& keys) const;

 private:
  friend class Value;

  Table(const Value& value, Words keys);
  const Entry* entry_of(std::string_view key) const;

  Words keys_;
};

}  // namespace bruit
