// JSON output. The library is slow to compile, so only source files that write JSON include this.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "core/vec.hpp"

namespace bruit::study {

using Json = nlohmann::ordered_json;

inline Json json_of(const Vec3& vector) {
  return {vector.x, vector.y, vector.z};
}

inline Json json_of(const std::optional<double>& number) {
  return number ? Json(*number) : Json();
}

// Names come from users' files, which need not be UTF-8.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace bruit::study
