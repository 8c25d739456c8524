#include "study/json.hpp"
#include "study/results/summary.hpp"

namespace bruit::study {
namespace {

Json statistics(const blood::Statistics& values) {
  return {{"mean", values.mean}, {"min", values.min}, {"max", values.max}};
}

Json drop_json(const Summary::Drop& drop) {
  return {{"mean_pa", drop.mean},
          {"peak_pa", drop.peak},
          {"peak_to_peak_pa", drop.peak_to_peak},
          {"ffr", json_of(drop.ffr)}};
}

void add_findings(Json& json, const Summary& summary) {
  for (const Summary::Section& section : summary.sections) {
    json["sections"][section.name] = {{"centre_m", json_of(section.centre)},
                                      {"area_m2", section.area},
                                      {"flow_m3_s", statistics(section.flow)},
                                      {"pressure_pa", statistics(section.pressure)}};
  }
  for (const Summary::Drop& drop : summary.named_drops) {
    json["drops"][drop.name] = {{"from", drop.from}, {"to", drop.to}};
    json["drops"][drop.name].update(drop_json(drop));
  }
  for (const Summary::Narrowest& place : summary.narrowest) {
    json["narrowest"][place.outlet] = {
        {"centre_m", json_of(place.centre)}, {"area_m2", place.area}, {"distance_m", place.distance}};
  }
  if (summary.wall) {
    json["wall"] = {{"area_m2", summary.wall->area},
                    {"tawss_pa", {{"mean", summary.wall->mean_tawss}, {"p99", summary.wall->p99_tawss}}},
                    {"osi", {{"mean", summary.wall->mean_osi}}}};
  }
}

}  // namespace

std::string summary_json(const Summary& summary) {
  Json json = {{"format", 1},
               {"version", BRUIT_VERSION},
               {"model", "incompressible"},
               {"status", lbm::name(summary.status)},
               {"warnings", summary.warnings}};
  if (summary.failure) {
    json["failure"] = {{"what", summary.failure->what},
                       {"place_m", json_of(summary.failure->place)},
                       {"time_s", summary.failure->time}};
  }
  json["grid"] = {{"fluid_nodes", summary.fluid_nodes},
                  {"extension_nodes", summary.extension_nodes},
                  {"spacing_m", summary.spacing},
                  {"time_step_s", summary.step},
                  {"steps", summary.steps}};
  json["solver"] = {
      {"lattice", name(summary.method.lattice)},       {"collision", name(summary.method.collision)},
      {"turbulence", name(summary.method.turbulence)}, {"equilibrium", name(summary.method.equilibrium)},
      {"walls", name(summary.method.walls)},           {"precision", name(summary.method.precision)}};
  json["window"] = {{"from_s", summary.window.from}, {"to_s", summary.window.to}};
  json["mass_imbalance"] = json_of(summary.mass_imbalance);
  json["checks"] = {{"peak_mach", summary.peak_mach},
                    {"cells_across_narrowest", summary.cells_across_narrowest},
                    {"boundary_layer_cells", json_of(summary.layer_cells)},
                    {"last_change", json_of(summary.last_change)},
                    {"wall_leak", json_of(summary.wall_leak)}};
  json["openings"] = Json::object();
  for (const Summary::Opening& opening : summary.openings) {
    json["openings"][opening.name] = {{"flow_m3_s", statistics(opening.flow)},
                                      {"pressure_pa", statistics(opening.pressure)}};
  }
  json["pressure_drops"] = Json::object();
  for (const Summary::Drop& drop : summary.drops) {
    json["pressure_drops"][drop.name] = drop_json(drop);
  }
  add_findings(json, summary);
  json["forces"] = Json::object();
  for (const Summary::Force& force : summary.forces) {
    Json& entry = json["forces"][force.name] = {{"force_n", json_of(force.force)}};
    if (force.coefficients) {
      entry.update({{"cl", force.coefficients->lift},
                    {"cd", force.coefficients->drag},
                    {"cm", force.coefficients->moment}});
    }
  }
  json["performance"] = {{"device", summary.device},         {"schedule", name(summary.method.schedule)},
                         {"setup_s", summary.setup_seconds}, {"solve_s", summary.solve_seconds},
                         {"mflups", summary.mflups()},       {"device_bytes", summary.device_bytes},
                         {"parts", summary.parts},           {"resumed_at_step", summary.resumed_at}};
  return json_text(json);
}

}  // namespace bruit::study
