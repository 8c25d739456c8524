// A vessel's or a box's summary for the terminal, and as JSON.
#include <fmt/format.h>

#include <algorithm>

#include "lattice/report.hpp"
#include "run/json.hpp"

namespace bruit::lattice {
namespace {

std::string percent(const std::optional<double>& fraction) {
  return fraction ? fmt::format("{:.2f}%", 100 * *fraction) : "not known";
}

template <class Named>
std::size_t name_width(const std::vector<Named>& rows) {
  std::size_t width = 8;
  for (const Named& row : rows) {
    width = std::max(width, row.name.size());
  }
  return width;
}

std::string openings_table(const Summary& summary) {
  const bool varies = summary.varies();
  std::string text =
      fmt::format("\n{:{}}  {:>11}  {:>7}  {:>15}{}\n", "opening", name_width(summary.openings), "flow, mL/s",
                  "share", "pressure, mmHg", varies ? "    max / min" : "");
  for (const Summary::Opening& opening : summary.openings) {
    const std::string share = share_text(summary, opening.flow.mean);
    text += fmt::format("{:{}}  {:>11}  {:>7}  {:>15}", opening.name, name_width(summary.openings),
                        four_digits(opening.flow.mean * 1e6), opening.is_inlet ? "in" : share,
                        four_digits(opening.pressure.mean / mmhg));
    text += varies ? fmt::format("  {:>5} / {}\n", four_digits(opening.pressure.max / mmhg),
                                 four_digits(opening.pressure.min / mmhg))
                   : "\n";
  }
  return text;
}

std::string verdict(const Summary& summary) {
  std::string text = verdict_line(summary.warnings.size());
  if (summary.mass_imbalance) {
    text += check_line("mass imbalance", percent(summary.mass_imbalance));
  }
  if (summary.wall_leak) {
    text += check_line("leak through the walls", percent(summary.wall_leak));
  }
  text += check_line("peak Mach number", fmt::format("{:.3f}", summary.peak_mach));
  text +=
      check_line("cells across the narrowest", fmt::format("{:.1f}", summary.plan.cells_across_narrowest));
  if (summary.layer_cells) {
    text += check_line("cells in the boundary layer", fmt::format("{:.1f}", *summary.layer_cells));
  }
  text += check_line(summary.plan.period > 0 ? "change between cycles" : "change at the end",
                     percent(summary.last_change));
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
  const double time = static_cast<double>(summary.steps) * summary.plan.scales.step;
  return summary.plan.period > 0 ? fmt::format("{:.4g} cycles", time / summary.plan.period)
                                 : fmt::format("{:.4g} s of flow", time);
}

std::string drops_text(const Summary& summary, const std::vector<Summary::Drop>& drops,
                       const std::string& title) {
  const bool varies = summary.varies();
  const std::size_t width = std::max(name_width(summary.openings), name_width(drops));
  std::string text = fmt::format("\n{}, mmHg\n", title);
  if (varies) {
    text += fmt::format("{:{}}  {:>11}  {:>9}  {:>13}\n", drops[0].from.empty() ? "to" : "", width, "mean",
                        "peak", "peak to peak");
  }
  for (const Summary::Drop& drop : drops) {
    text += fmt::format("{:{}}  {:>11}", drop.name, width, four_digits(drop.mean / mmhg));
    text += varies ? fmt::format("  {:>9}  {:>13}", four_digits(drop.peak / mmhg),
                                 four_digits(drop.peak_to_peak / mmhg))
                   : fmt::format("  ({} Pa)", four_digits(drop.mean));
    text += drop.ffr && !drop.from.empty() ? fmt::format("  FFR {:.3f}\n", *drop.ffr) : "\n";
  }
  return text;
}

std::string four_digits(double value) {
  return fmt::format("{:.4g}", value + 0.0);
}

std::string method_text(const lbm::Method& method) {
  const bool laminar = method.turbulence == lbm::Turbulence::none;
  return fmt::format("{}, {}, {}, {}", name(method.lattice), name(method.collision),
                     laminar ? "no eddy model" : name(method.turbulence), name(method.precision));
}

std::string summary_text(const Summary& summary, const std::string& own) {
  std::string text =
      headline(summary.status, summary.plan.period > 0 ? "Periodic" : "Steady", length_text(summary)) + '\n';
  if (!summary.believable() || summary.status == Status::interrupted) {
    return text;
  }
  if (!summary.openings.empty()) {
    text += openings_table(summary) +
            drops_text(summary, summary.drops, "Pressure drop from " + summary.main_inlet);
  }
  const Performance& took = summary.performance;
  return text + own + verdict(summary) +
         fmt::format("\n{} nodes, {} steps in {:.3g} s ({:.0f} MFLUPS) on {}\n", summary.plan.fluid_nodes,
                     summary.steps - took.resumed_at, took.solve_seconds, took.mflups(),
                     device_text(took.device, took.parts));
}

Json json_of(const Summary::Drop& drop) {
  return {{"mean_pa", drop.mean},
          {"peak_pa", drop.peak},
          {"peak_to_peak_pa", drop.peak_to_peak},
          {"ffr", bruit::json_of(drop.ffr)}};
}

Json summary_json(const Summary& summary, const Json& own) {
  using bruit::json_of;
  Json json;
  json["grid"] = {{"fluid_nodes", summary.plan.fluid_nodes},
                  {"extension_nodes", summary.plan.extension_nodes},
                  {"spacing_m", summary.plan.scales.spacing},
                  {"time_step_s", summary.plan.scales.step},
                  {"steps", summary.steps}};
  json["solver"] = {{"lattice", name(summary.plan.method.lattice)},
                    {"collision", name(summary.plan.method.collision)},
                    {"turbulence", name(summary.plan.method.turbulence)},
                    {"equilibrium", name(summary.plan.method.equilibrium)},
                    {"walls", name(summary.plan.method.walls)},
                    {"precision", name(summary.plan.method.precision)}};
  json["window"] = {{"from_s", summary.window.from}, {"to_s", summary.window.to}};
  json["mass_imbalance"] = json_of(summary.mass_imbalance);
  json["checks"] = {{"peak_mach", summary.peak_mach},
                    {"cells_across_narrowest", summary.plan.cells_across_narrowest},
                    {"boundary_layer_cells", json_of(summary.layer_cells)},
                    {"last_change", json_of(summary.last_change)},
                    {"wall_leak", json_of(summary.wall_leak)}};
  json["openings"] = Json::object();
  for (const Summary::Opening& opening : summary.openings) {
    json["openings"][opening.name] = {{"flow_m3_s", json_of(opening.flow)},
                                      {"pressure_pa", json_of(opening.pressure)}};
  }
  json["pressure_drops"] = Json::object();
  for (const Summary::Drop& drop : summary.drops) {
    json["pressure_drops"][drop.name] = json_of(drop);
  }
  json.update(own);
  json = bruit::summary_json(summary, "incompressible", json);
  json["performance"]["schedule"] = name(summary.plan.method.schedule);
  return json;
}

}  // namespace bruit::lattice
