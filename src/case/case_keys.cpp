#include "case/case_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "case/case_text.hpp"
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

}  // namespace

CaseKeys deciding_keys(Case setup) {
  setup.time = {};
  setup.output = {};
  setup.solver.resident.reset();
  CaseKeys keys;
  std::istringstream lines(case_text(setup));
  std::string table;
  std::string key;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('[')) {
      table = line.substr(1, line.size() - 2) + '.';
    } else if (line.starts_with(' ') || line.starts_with(']')) {
      keys[key] += line.substr(line.starts_with(' ') ? 1 : 0);
    } else if (const std::size_t equals = line.find(" = "); equals != std::string::npos) {
      key = table + line.substr(0, equals);
      keys[key] = line.substr(equals + 3);
    }
  }
  std::erase_if(keys, [](const CaseKeys::value_type& item) {
    return item.first.starts_with("output.") || item.first.ends_with(".surface") ||
           item.first == "solver.schedule" || item.first == "solver.memory";
  });
  return keys;
}

void refuse_changes(const CaseFile& setup, const CaseKeys& now, const CaseKeys& before) {
  std::map<std::string, std::pair<std::string, std::string>> both;
  for (const auto& [key, value] : before) {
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
