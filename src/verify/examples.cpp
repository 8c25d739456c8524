#include "verify/examples.hpp"

#include <map>

namespace bruit::verify {

namespace {

const std::map<std::string, std::string_view> texts = {
#include "verify/examples.inc"
};

}  // namespace

AnyCase example(const std::string& name, const std::vector<std::string>& overrides) {
  return parse_any_case(texts.at(name), name + ".toml", overrides);
}

}  // namespace bruit::verify
