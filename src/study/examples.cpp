#include "study/examples.hpp"

#include <map>

namespace bruit::study {

namespace {

const std::map<std::string, std::string_view> texts = {
#include "study/examples.inc"
};

}  // namespace

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  names.reserve(texts.size());
  for (const auto& [name, text] : texts) {
    names.push_back(name);
  }
  return names;
}

AnyCase any_example(const std::string& name, const std::vector<std::string>& overrides) {
  return parse_any_case(texts.at(name), name + ".toml", overrides);
}

}  // namespace bruit::study
