// A small XML file as a tree.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bruit::io {

struct XmlElement {
  std::string name;
  std::string text;
  std::map<std::string, std::string> attributes;
  std::vector<XmlElement> children;

  // Empty if it has none of this name.
  std::string attribute(const std::string& key) const;
  // The first of this name at any depth below it, or null.
  const XmlElement* find(std::string_view wanted) const;
};

// The first element whose name begins with `start`, from text in UTF-8. What precedes it is skipped, since
// SimVascular writes <format> beside the root, which XML forbids. Throws InputError, with only the cause.
XmlElement parse_xml(const std::string& text, const std::string& start);

}  // namespace bruit::io
