#include "study/examples.hpp"

#include <map>

#include "case/read_case.hpp"

namespace bruit::study {

Case example_case(const std::string& name, const std::vector<std::string>& overrides) {
  static const std::map<std::string, std::string_view> texts = {
#include "study/examples.inc"
  };
  return parse_case(texts.at(name), name + ".toml", overrides);
}

}  // namespace bruit::study
