// Flows that must show a feature, or agree with another run of themselves.
#include <fmt/format.h>

#include <numbers>

#include "core/extremes.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::verify {

// Dean's two vortices carry fluid outwards along the bend's plane, and back along both walls.
void validate_elbow(Validator& validator) {
  const SolvedVessel elbow(validator, "elbow",
                           {validator.quick() ? "grid.spacing=0.4167 mm" : "grid.spacing=0.25 mm"});
  const Series outwards = elbow.along("through_vortices", 2, 0);
  const double mean_speed = elbow.summary().openings[0].flow.mean / (std::numbers::pi * 25e-6);
  validator.within("mass imbalance", elbow.summary().mass_imbalance.value(), 0, 0.005);
  validator.within("leak through the walls", elbow.summary().wall_leak.value(), 0, 0.005);
  validator.at_least("outward speed in the middle over the mean speed", outwards.at(0) / mean_speed, 0.05, 0);
  validator.at_least("inward speed at the weaker wall over the mean speed",
                     -larger_or_nan(outwards.over({-5e-3, 0}).min, outwards.over({0, 5e-3}).min) / mean_speed,
                     0.05, 0);
  validator.curves.push_back(
      {"Elbow: outward speed against z, m/s and m", "Bruit", false, outwards.times, outwards.values});
}

void validate_stenosis(Validator& validator) {
  const auto drop_to_line = [](const SolvedVessel& solved) {
    const double inlet = solved.pressure_at("artery_start").over({0.4, 2}).mean;
    return inlet - solved.along("behind", 0, 3).over({-4.5e-3, 4.5e-3}).mean;
  };
  const auto mean_drop = [](const SolvedVessel& solved) {
    return (solved.pressure_at("artery_start") - solved.pressure_at("artery_end")).over({0.4, 2}).mean;
  };
  const SolvedVessel near(validator, "stenosis");
  const SolvedVessel far(
      validator, "stenosis",
      {"geometry.tubes.artery.points=[[0, 0, -30], [0, 0, -10], [0, 0, 0], [0, 0, 10], [0, 0, 100]]"});
  validator.relative("drop with backflow, against a long outlet, Pa", drop_to_line(near), drop_to_line(far),
                     0.05);
  const SolvedVessel halved(validator, "stenosis",
                            {fmt::format("time.step={} s", near.model.plan().scales.step / 2)});
  validator.relative("drop, against half the time step, Pa", mean_drop(near), mean_drop(halved), 0.02);
  // The Windkessel's time constant is 2 s, five cycles.
  const Series inlet = SolvedVessel(validator, "stenosis", {"time.cycles=20", "grid.spacing=0.5 mm"})
                           .pressure_at("artery_start");
  validator.relative("inlet pressure in cycle 2, against cycle 20, Pa", inlet.over({0.4, 0.8}).mean,
                     inlet.over({7.6, 8}).mean, 0.01);
}

// More than 2^32 populations.
void validate_long_pipe(Validator& validator) {
  const int length = validator.quick() ? 32 : 32000;
  const Series wanted = SolvedBox(validator, "long_pipe").along("far_end", 0, 2);
  const SolvedBox pipe(validator, "long_pipe",
                       {fmt::format("geometry.box=[104, 104, {}]", length),
                        fmt::format("geometry.tubes.pipe.points=[[52, 52, 0], [52, 52, {}]]", length),
                        fmt::format("lines.far_end.from=[2.5, 51.5, {}]", length - 1.5),
                        fmt::format("lines.far_end.to=[101.5, 51.5, {}]", length - 1.5)});
  RelativeError error;
  const Series found = pipe.along("far_end", 0, 2);
  for (std::size_t k = 0; k < wanted.values.size(); ++k) {
    error.add({found.values[k], 0, 0}, {wanted.values[k], 0, 0});
  }
  validator.at_least("fluid nodes", static_cast<double>(pipe.model.plan().fluid_nodes), 250e6, 0);
  validator.within("profile at the far end, against a short pipe", error.value(), 0, 1e-5);
}

}  // namespace bruit::verify
