#include "case/case_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case/case_text.hpp"
#include "case/document.hpp"
#include "case/toml_text.hpp"
#include "core/error.hpp"

namespace bruit {
namespace {

std::string change_text(const std::string& before, const std::string& now) {
  constexpr std::size_t longest = 100;
  if (before.empty() || now.empty()) {
    return before.empty() ? "is new" : "is gone";
  }
  return std::max(before.size(), now.size()) > longest ? "has other values"
                                                       : fmt::format("was {} and is now {}", before, now);
}

std::string value_text(const Entry& entry) {
  std::vector<std::string> items;
  items.reserve(entry.children.size());
  for (const Entry& item : entry.children) {
    items.push_back((item.name.empty() ? "" : toml_key(item.name) + " = ") + value_text(item));
  }
  switch (entry.kind) {
    case Entry::Kind::table:
      return fmt::format("{{{}}}", fmt::join(items, ", "));
    case Entry::Kind::list:
      return fmt::format("[{}]", fmt::join(items, ", "));
    case Entry::Kind::text:
      return toml_string(entry.text);
    case Entry::Kind::flag:
      return fmt::to_string(entry.integer != 0);
    default:
      return entry.text;
  }
}

void add_keys(CaseKeys& keys, const Entry& table, const std::string& prefix) {
  for (const Entry& entry : table.children) {
    const std::string key = prefix + toml_key(entry.name);
    if (entry.kind == Entry::Kind::table && !entry.children.empty()) {
      add_keys(keys, entry, key + '.');
    } else {
      keys[key] = value_text(entry);
    }
  }
}

CaseKeys keys_in(const std::string& text) {
  CaseKeys keys;
  add_keys(keys, parse_document(text, "the resolved case", {}), "");
  return keys;
}

// A checkpoint may hold a whole table under one key, in any layout.
CaseKeys in_one_form(const CaseKeys& keys) {
  std::string text;
  for (const auto& [key, value] : keys) {
    text += value.empty() ? "" : toml_text::line(key, value);
  }
  return keys_in(text);
}

}  // namespace

CaseKeys deciding_keys(Case setup) {
  setup.time = {};
  setup.output = {};
  setup.solver.resident.reset();
  // A path need not be UTF-8, as TOML must.
  setup.geometry.surface.clear();
  if (setup.box) {
    for (Box::Obstacle& obstacle : setup.box->obstacles) {
      obstacle.surface = "/";
    }
  }
  CaseKeys keys = keys_in(case_text(setup));
  std::erase_if(keys, [](const CaseKeys::value_type& item) {
    return item.first.starts_with("output.") || item.first.ends_with(".surface") ||
           item.first == "solver.schedule" || item.first == "solver.memory";
  });
  return keys;
}

void refuse_changes(const CaseFile& setup, const CaseKeys& now, const CaseKeys& before) {
  std::map<std::string, std::pair<std::string, std::string>> both;
  for (const auto& [key, value] : in_one_form(before)) {
    both[key].first = value;
  }
  for (const auto& [key, value] : in_one_form(now)) {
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
