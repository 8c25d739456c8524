// Solves the flow in a pipe at two flow rates, and compares it with Poiseuille's law.
#include <bruit/bruit.hpp>
#include <cmath>
#include <cstdio>
#include <exception>
#include <numbers>
#include <string>

namespace {

constexpr double radius = 2e-3;
constexpr double length = 10e-3;
constexpr double viscosity = 4e-3;

constexpr const char* text = R"(
geometry.unit = "mm"
geometry.tubes.pipe = { points = [[0, 0, 0], [0, 0, 10]], radius = "2 mm" }
grid.spacing = "0.25 mm"
fluid.viscosity = "4 cP"
inlets.pipe_start.flow = "0.1 mL/s"
outlets.pipe_end.pressure = "0 Pa"
)";

// Says whether the drop is within 3% of the law's.
bool compare(const bruit::Case& setup, const std::string& folder) {
  const auto progress = [](std::int64_t done, std::int64_t expected) {
    std::fprintf(stderr, "\r%3.0f%%\r", 100.0 * static_cast<double>(done) / static_cast<double>(expected));
    return true;  // false would stop the run, with a checkpoint
  };
  const bruit::Results results = bruit::run(setup, {.out = folder, .progress = progress, .log = nullptr});

  const double drop = results.summary().number("/pressure_drops/pipe_end/mean_pa");
  const double flow = results.table("openings")["pipe_start_flow_m3_s"].back();
  const bruit::Fields fields = results.fields();
  const std::vector<double>& velocity = fields["velocity_m_s"];
  double peak = 0;
  for (std::size_t k = 2; k < velocity.size(); k += 3) {
    peak = std::fmax(peak, velocity[k]);
  }

  const double area = std::numbers::pi * radius * radius;
  const double exact_drop = 8 * viscosity * length * flow / (area * radius * radius);
  std::printf("%.1f mL/s, %s: drop %.3f Pa (exact %.3f), peak speed %.1f mm/s (exact %.1f)\n", flow * 1e6,
              results.status().c_str(), drop, exact_drop, peak * 1e3, 2e3 * flow / area);
  return std::abs(drop / exact_drop - 1) < 0.03;
}

}  // namespace

int main() {
  try {
    std::printf("Bruit %s\n", bruit::version().c_str());
    const bruit::Case slow = bruit::Case::parse(text);
    const bruit::Case fast = slow.with_overrides({"inlets.pipe_start.flow=0.2 mL/s"});
    return compare(slow, "slow.out") && compare(fast, "fast.out") ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
