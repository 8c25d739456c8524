// What a vessel's run has recorded so far, in SI.
#pragma once

#include <fmt/format.h>

#include <vector>

#include "blood/series.hpp"

namespace bruit::blood {

struct History {
  // For each opening, on its true cap, all at the same times. Flows are positive in their usual direction.
  std::vector<Series> pressures;
  std::vector<Series> flows;

  Series peak_speed;
  Series rms_speed;
  Series leaked;  // the volume lost through the walls since the start

  double end() const { return pressures[0].times.back(); }

  void keep(parallel::Archive& archive) {
    for (std::size_t k = 0; k < pressures.size(); ++k) {
      pressures[k].keep(archive, fmt::format("history.{}.pressure", k));
      flows[k].keep(archive, fmt::format("history.{}.flow", k));
    }
    peak_speed.keep(archive, "history.peak_speed");
    rms_speed.keep(archive, "history.rms_speed");
    leaked.keep(archive, "history.leaked");
  }
};

}  // namespace bruit::blood
