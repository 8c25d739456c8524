// The only user of toml++.
#include "case/document.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "case/text.hpp"
#include "core/error.hpp"

namespace bruit {
namespace {

// `source` is a file's name, to which lines are added, or an override's whole origin.
Entry convert(const toml::node& node, const std::string& source, bool overridden) {
  Entry entry;
  entry.origin = overridden ? source : fmt::format("{}:{}", source, node.source().begin.line);
  entry.overridden = overridden;
  entry.position = {overridden ? UINT32_MAX : node.source().begin.line,
                    overridden ? 0 : node.source().begin.column};
  if (const auto* table = node.as_table()) {
    entry.text = "a table";
    for (const auto& [key, child] : *table) {
      entry.children.push_back(convert(child, source, overridden));
      entry.children.back().name = key.str();
    }
  } else if (const auto* list = node.as_array()) {
    entry.kind = Entry::Kind::list;
    entry.text = fmt::format("a list of {}", list->size());
    for (const toml::node& child : *list) {
      entry.children.push_back(convert(child, source, overridden));
    }
  } else if (const auto* text = node.as_string()) {
    entry.kind = Entry::Kind::text;
    entry.text = text->get();
  } else if (const auto* integer = node.as_integer()) {
    entry.kind = Entry::Kind::integer;
    entry.integer = integer->get();
    entry.number = static_cast<double>(entry.integer);
    entry.text = fmt::format("{}", entry.integer);
  } else if (const auto* real = node.as_floating_point()) {
    entry.kind = Entry::Kind::real;
    entry.number = real->get();
    entry.text = fmt::format("{}", entry.number);
  } else if (const auto* flag = node.as_boolean()) {
    entry.kind = Entry::Kind::flag;
    entry.integer = flag->get() ? 1 : 0;
    entry.text = "true or false";
  } else {
    entry.kind = Entry::Kind::other;
    entry.text = "a date or a time of day";
  }
  return entry;
}

// The entry that `line` defines, if it is TOML and defines only one.
std::optional<Entry> parse_line(const std::string& line, const std::string& origin) {
  try {
    const toml::table table = toml::parse(line);
    if (table.size() == 1) {
      return convert(table, origin, true).children[0];
    }
    return std::nullopt;
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

// `path` is a chain of tables with one entry each, whose end stands for `value`.
void place(Entry& table, const Entry& path, Entry value) {
  table.overridden = true;
  auto slot = std::find_if(table.children.begin(), table.children.end(),
                           [&](const Entry& child) { return child.name >= path.name; });
  if (slot == table.children.end() || slot->name != path.name) {
    const auto alike = std::ranges::find(table.children, folded(path.name),
                                         [](const Entry& child) { return folded(child.name); });
    slot = alike != table.children.end() ? alike : table.children.insert(slot, path);
  }
  const std::string name = slot->name;
  if (path.children.empty()) {
    value.name = name;
    value.position = slot->position;
    *slot = std::move(value);
    return;
  }
  if (slot->kind != Entry::Kind::table) {
    *slot = path;
    slot->name = name;
  }
  place(*slot, path.children[0], std::move(value));
}

void apply_override(Entry& root, const std::string& setting) {
  // A quoted key may hold an equals sign, so each is tried in turn.
  for (auto sign = setting.find('='); sign != std::string::npos; sign = setting.find('=', sign + 1)) {
    const std::string key(trimmed(std::string_view(setting).substr(0, sign)));
    const std::string origin = "--set " + key;
    const std::optional<Entry> path = parse_line(key + " = 0", origin);
    if (!path || key.find('\n') != std::string::npos) {
      continue;
    }
    Entry bare;
    bare.kind = Entry::Kind::text;
    bare.origin = origin;
    bare.overridden = true;
    bare.text = trimmed(std::string_view(setting).substr(sign + 1));
    place(root, *path, parse_line("value = " + bare.text, origin).value_or(bare));
    return;
  }
  throw InputError(fmt::format(
      "--set {}: this is not KEY=VALUE; write, for example, --set 'grid.spacing=0.3 mm'", setting));
}

std::string_view remedy_for(std::string_view cause) {
  if (cause.find("redefine") != std::string_view::npos) {
    return "give each key and table once";
  }
  if (cause.find("escape") != std::string_view::npos ||
      cause.find("unicode scalar") != std::string_view::npos) {
    return "write paths with forward slashes";
  }
  return R"(write [table] or key = value, with words and quantities in straight quotes, as in spacing = "0.5 mm")";
}

}  // namespace

Entry parse_document(std::string_view text, const std::filesystem::path& file,
                     const std::vector<std::string>& overrides) {
  Entry root;
  try {
    root = convert(toml::parse(text), file.string(), false);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: this is not valid TOML ({}); {}", file.string(),
                                 error.source().begin.line, error.description(),
                                 remedy_for(error.description())));
  }
  for (const std::string& setting : overrides) {
    apply_override(root, setting);
  }
  return root;
}

}  // namespace bruit
