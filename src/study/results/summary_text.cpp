#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/progress.hpp"
#include "study/results/summary.hpp"

namespace bruit::study {
namespace {

// Four digits, in plain notation for all the sizes that vessels have.
std::string number(double value) {
  return fmt::format("{:.4g}", value + 0.0);
}

std::string percent(const std::optional<double>& fraction) {
  return fraction ? fmt::format("{:.2f}%", 100 * *fraction) : "not known";
}

std::size_t name_width(const Summary& summary) {
  std::size_t width = 8;
  for (const Summary::Opening& opening : summary.openings) {
    width = std::max(width, opening.name.size());
  }
  for (const Summary::Force& force : summary.forces) {
    width = std::max(width, force.name.size());
  }
  for (const Summary::Drop& drop : summary.named_drops) {
    width = std::max(width, drop.name.size());
  }
  return width;
}

std::string openings_table(const Summary& summary) {
  const bool varies = summary.window.to > summary.window.from;
  std::string text = fmt::format("\n{:{}}  {:>11}  {:>7}  {:>15}{}\n", "opening", name_width(summary),
                                 "flow, mL/s", "share", "pressure, mmHg", varies ? "    max / min" : "");
  for (const Summary::Opening& opening : summary.openings) {
    const std::string share = share_text(summary, opening.flow.mean);
    text += fmt::format("{:{}}  {:>11}  {:>7}  {:>15}", opening.name, name_width(summary),
                        number(opening.flow.mean * 1e6), opening.is_inlet ? "in" : share,
                        number(opening.pressure.mean / mmhg));
    text += varies ? fmt::format("  {:>5} / {}\n", number(opening.pressure.max / mmhg),
                                 number(opening.pressure.min / mmhg))
                   : "\n";
  }
  return text;
}

std::string drops_table(const Summary& summary, const std::vector<Summary::Drop>& drops,
                        const std::string& title) {
  const bool varies = summary.window.to > summary.window.from;
  std::string text = fmt::format("\n{}, mmHg\n", title);
  if (varies) {
    text += fmt::format("{:{}}  {:>11}  {:>9}  {:>13}\n", drops[0].from.empty() ? "to" : "",
                        name_width(summary), "mean", "peak", "peak to peak");
  }
  for (const Summary::Drop& drop : drops) {
    text += fmt::format("{:{}}  {:>11}", drop.name, name_width(summary), number(drop.mean / mmhg));
    text += varies
                ? fmt::format("  {:>9}  {:>13}", number(drop.peak / mmhg), number(drop.peak_to_peak / mmhg))
                : fmt::format("  ({} Pa)", number(drop.mean));
    text += drop.ffr && !drop.from.empty() ? fmt::format("  FFR {:.3f}\n", *drop.ffr) : "\n";
  }
  return text;
}

std::string wall_line(const Summary& summary, const Summary::Wall& wall) {
  return fmt::format("\nWall shear {}{} Pa on average, and under {} Pa on 99% of the wall{}\n",
                     summary.period > 0 ? "(TAWSS) " : "", number(wall.mean_tawss), number(wall.p99_tawss),
                     summary.period > 0 ? fmt::format("; mean OSI {:.3f}", wall.mean_osi) : "");
}

std::string forces_table(const Summary& summary) {
  std::string text = "\nForce, N\n";
  for (const Summary::Force& force : summary.forces) {
    text += fmt::format("{:{}}  ({}, {}, {})", force.name, name_width(summary), number(force.force.x),
                        number(force.force.y), number(force.force.z));
    text += force.coefficients ? fmt::format("  cd {}, cl {}\n", number(force.coefficients->drag),
                                             number(force.coefficients->lift))
                               : "\n";
  }
  return text;
}

std::string verdict(const Summary& summary) {
  std::string text = verdict_line(summary.warnings.size());
  const auto row = [&](std::string_view what, const std::string& value) {
    text += fmt::format("  {:<30}{}\n", what, value);
  };
  if (summary.mass_imbalance) {
    row("mass imbalance", percent(summary.mass_imbalance));
  }
  if (summary.wall_leak) {
    row("leak through the walls", percent(summary.wall_leak));
  }
  row("peak Mach number", fmt::format("{:.3f}", summary.peak_mach));
  row("cells across the narrowest", fmt::format("{:.1f}", summary.cells_across_narrowest));
  if (summary.layer_cells) {
    row("cells in the boundary layer", fmt::format("{:.1f}", *summary.layer_cells));
  }
  row(summary.period > 0 ? "change between cycles" : "change at the end", percent(summary.last_change));
  return text;
}

}  // namespace

std::string share_text(const Summary& summary, double flow) {
  double inflow = 0;
  double swing = 0;
  for (const Summary::Opening& opening : summary.openings) {
    inflow += opening.is_inlet ? opening.flow.mean : 0;
    swing = std::max(swing, opening.flow.max);
  }
  return has_shares(inflow, swing) ? fmt::format("{:.1f}%", 100 * flow / inflow) : "";
}

std::string length_text(const Summary& summary) {
  const double time = static_cast<double>(summary.steps) * summary.step;
  return summary.period > 0 ? fmt::format("{:.4g} cycles", time / summary.period)
                            : fmt::format("{:.4g} s of flow", time);
}

std::string headline(Status status, std::string_view settled, const std::string& length) {
  switch (status) {
    case Status::converged:
      return fmt::format("{} after {}.", settled, length);
    case Status::finished:
      return fmt::format("Finished after {}.", length);
    case Status::not_converged:
      return fmt::format("NOT CONVERGED after {}.", length);
    case Status::interrupted:
      return fmt::format("INTERRUPTED after {}. Add --resume to carry on from there.", length);
    default:
      return fmt::format("FAILED after {}. There are no results to believe.", length);
  }
}

std::string verdict_line(std::size_t warnings) {
  return warnings == 0
             ? "\nVerdict: all checks passed\n"
             : fmt::format("\nVerdict: use with care, see the {}\n", warnings == 1 ? "warning" : "warnings");
}

std::string needs_text(std::size_t bytes, double free_bytes, double seconds, const std::string& device) {
  return fmt::format("Memory     {:.4g} MB of {:.0f} MB free\nTime       about {} on {}\n",
                     static_cast<double>(bytes) / 1e6, free_bytes / 1e6, duration_text(seconds), device);
}

std::string device_text(const std::string& device, int parts) {
  return parts == 1 ? device : fmt::format("{}, in {} parts", device, parts);
}

std::string method_text(const lbm::Method& method) {
  const bool laminar = method.turbulence == lbm::Turbulence::none;
  return fmt::format("{}, {}, {}, {}", name(method.lattice), name(method.collision),
                     laminar ? "no eddy model" : name(method.turbulence), name(method.precision));
}

std::string summary_text(const Summary& summary) {
  std::string text =
      headline(summary.status, summary.period > 0 ? "Periodic" : "Steady", length_text(summary)) + '\n';
  if (!summary.believable() || summary.status == Status::interrupted) {
    return text;
  }
  if (!summary.openings.empty()) {
    text += openings_table(summary) +
            drops_table(summary, summary.drops, "Pressure drop from " + summary.main_inlet);
  }
  text +=
      summary.named_drops.empty() ? "" : drops_table(summary, summary.named_drops, "The case's own drops");
  text += summary.wall ? wall_line(summary, *summary.wall) : "";
  text += summary.forces.empty() ? "" : forces_table(summary);
  return text + verdict(summary) +
         fmt::format("\n{} nodes, {} steps in {:.3g} s ({:.0f} MFLUPS) on {}\n", summary.fluid_nodes,
                     summary.steps - summary.resumed_at, summary.solve_seconds, summary.mflups(),
                     device_text(summary.device, summary.parts));
}

}  // namespace bruit::study
