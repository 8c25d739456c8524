// JSON output. The library is slow to compile, so only source files that write JSON include this.
#pragma once

#include <nlohmann/json.hpp>

#include "run/summary.hpp"

namespace bruit {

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

inline Json json_of(const Statistics& values) {
  return {{"mean", values.mean}, {"min", values.min}, {"max", values.max}};
}

// summary.json: what every model's has, around the model's own `figures`.
inline Json summary_json(const RunSummary& summary, std::string_view model, const Json& figures) {
  Json json = {{"format", 1},
               {"version", BRUIT_VERSION},
               {"model", model},
               {"status", name(summary.status)},
               {"warnings", summary.warnings},
               {"notes", summary.notes}};
  if (summary.failure) {
    json["failure"] = {{"what", summary.failure->what},
                       {"place_m", json_of(summary.failure->place)},
                       {"time_s", summary.failure->time}};
  }
  json.update(figures);
  json.emplace("uncertainty", nullptr);
  const Performance& took = summary.performance;
  json["performance"] = {{"device", took.device},
                         {"setup_s", took.setup_seconds},
                         {"solve_s", took.solve_seconds},
                         {"mflups", took.mflups()},
                         {"device_bytes", took.device_bytes},
                         {"parts", took.parts},
                         {"resumed_at_step", took.resumed_at}};
  return json;
}

}  // namespace bruit
