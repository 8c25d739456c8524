// bruit-short-storage: what storing the populations in 16 bits would do to a tilted pipe's drop.
//
// The default method runs in single precision on the CPU, and its populations are rounded after every step.
// They are kept less their values at rest, so they are small.
#include <fmt/format.h>

#include <cmath>
#include <span>

#include "models/vessel/model.hpp"
#include "verify/examples.hpp"
#include "verify/validate/oblique.hpp"

namespace bruit::verify {
namespace {

struct Format {
  const char* name;
  float (*round)(float);
};

// Its exponent is taken to have any range.
template <int digits>
float as_floating(float value) {
  int exponent = 0;
  const float fraction = std::frexp(value, &exponent);
  return std::ldexp(std::rint(fraction * (1 << digits)), exponent - digits);
}

// Within 1/32 of the value at rest, which a flow at the usual Mach number nearly fills.
float as_fixed(float value) {
  return std::rint(value * 0x1p20F) * 0x1p-20F;
}

// `slowness` shortens the time step, as a throat or a systole does for the rest of the flow.
double drop_with(const Format& format, int reynolds, int slowness) {
  constexpr int cells = 12;
  constexpr int length = 6;
  constexpr double lattice_speed = 0.05;
  constexpr double passes = 3;
  const double step = lattice_speed * pipe_width / cells / pipe_speed(reynolds) / slowness;
  const auto steps = std::llround(passes * length * cells / lattice_speed) * slowness;
  const Overrides overrides = {Frame().tube("pipe", {{}, {length, 0, 0}}, {1}),
                               at_reynolds(reynolds),
                               cells_across(cells),
                               fmt::format("time.step={} s", step),
                               fmt::format("time.steps={}", steps),
                               "solver.schedule=plain",
                               "output={fields='none', report=false}"};
  vessel::Model model(std::get<vessel::Case>(example("pipe", overrides)), {compute::Device::cpu()});
  model.start();
  parallel::Archive state;
  model.keep(state);
  std::erase_if(state.slices, [](const auto& slice) { return !slice.name.starts_with("populations."); });
  while (model.steps() < steps && !model.has_failed()) {
    model.advance(1);
    for (const parallel::Archive::Slice& slice : state.slices) {
      for (float& value : std::span(static_cast<float*>(slice.data), slice.bytes / sizeof(float))) {
        value = format.round(value);
      }
    }
  }
  const vessel::Summary& summary = model.finish({});
  return summary.drops.empty() ? NAN : summary.drops[0].mean;
}

void compare_formats() {
  constexpr Format single = {"FP32", [](float value) { return value; }};
  fmt::print("| Re | Step | Format | Change of the drop |\n|---|---|---|---|\n");
  for (const auto& [reynolds, slowness] : {std::pair(100, 1), {450, 1}, {450, 4}}) {
    const double wanted = drop_with(single, reynolds, slowness);
    for (const Format& format : {Format{"FP16", as_floating<11>}, {"16-bit fixed point", as_fixed}}) {
      fmt::print("| {} | 1/{} | {} | {:+.2f}% |\n", reynolds, slowness, format.name,
                 100 * (drop_with(format, reynolds, slowness) / wanted - 1));
    }
  }
}

}  // namespace
}  // namespace bruit::verify

int main() {
  try {
    bruit::verify::compare_formats();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
