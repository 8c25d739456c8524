// The public Summary.
#include <nlohmann/json.hpp>

#include "bruit/bruit.hpp"

namespace bruit::inline v1 {

using Json = nlohmann::ordered_json;

struct Summary::State {
  std::string json;
  Json root;

  // A null if there is none.
  const Json& find(const std::string& pointer) const {
    static const Json none;
    if (!pointer.empty() && !pointer.starts_with('/')) {
      throw std::out_of_range(pointer + ": a JSON pointer starts with a slash, as in /grid/steps");
    }
    try {
      return root.at(Json::json_pointer(pointer));
    } catch (const Json::exception&) {
      return none;
    }
  }

  const Json& expect(const std::string& pointer, bool (Json::*is_right)() const noexcept,
                     const char* kind) const {
    const Json& entry = find(pointer);
    if (!(entry.*is_right)()) {
      throw std::out_of_range(pointer + ": the summary has no " + kind + " there");
    }
    return entry;
  }
};

Summary::Summary(std::string json) {
  Json root = Json::parse(json, nullptr, false);
  state_ = std::make_shared<State>(State{std::move(json), std::move(root)});
  if (!state_->root.is_object()) {
    throw InputError("this is not a whole JSON object");
  }
}

const std::string& Summary::json() const {
  return state_->json;
}

bool Summary::has(const std::string& pointer) const {
  return !state_->find(pointer).is_null();
}

double Summary::number(const std::string& pointer) const {
  return state_->expect(pointer, &Json::is_number, "number");
}

std::string Summary::text(const std::string& pointer) const {
  return state_->expect(pointer, &Json::is_string, "text");
}

std::vector<std::string> Summary::keys(const std::string& pointer) const {
  std::vector<std::string> names;
  for (const auto& entry : state_->expect(pointer, &Json::is_structured, "object or list").items()) {
    names.push_back(entry.key());
  }
  return names;
}

}  // namespace bruit::inline v1
