#include "study/gas/gas_output.hpp"

#include "gas/scheme/cell.hpp"

namespace bruit::study {
namespace {

using Flow = gas::Primitive<double>;
using Vector = gas::Vec2<double>;

constexpr double none = std::numeric_limits<double>::quiet_NaN();

double temperature_of(const Flow& flow, double gamma) {
  return gamma * flow.pressure / flow.density;
}

// The circulation round a node's cells over their area.
std::vector<double> vorticities(const gas::Topology& mesh, const std::vector<Flow>& flows) {
  std::vector<double> circulations(flows.size());
  std::vector<double> areas(flows.size());
  mesh.for_each(0, mesh.nodes(), [&](const gas::Index& at, int number) {
    if (at.i + 1 < mesh.ni(at.block) && at.j + 1 < mesh.nj(at.block)) {
      const std::array<int, 4> nodes = mesh.nodes_of(number);
      const auto cell = cell_of(mesh.place(nodes[0]), mesh.place(nodes[1]), mesh.place(nodes[2]),
                                mesh.place(nodes[3]), false);
      const auto turn = [&](const Vector& towards, int from) {
        const Vector rise = flows[nodes[from + 2]].velocity - flows[nodes[from]].velocity;
        return towards.x * rise.y - towards.y * rise.x;
      };
      for (const int node : nodes) {
        circulations[mesh.original(node)] += turn(cell.towards_2, 0) + turn(cell.towards_3, 1);
        areas[mesh.original(node)] += cell.area;
      }
    }
  });
  std::vector<double> result(flows.size());
  for (int node = 0; node < mesh.nodes(); ++node) {
    result[node] = circulations[mesh.original(node)] / areas[mesh.original(node)];
  }
  return result;
}

}  // namespace

double mach_of(const Flow& flow, double gamma) {
  return std::sqrt(dot(flow.velocity, flow.velocity) / temperature_of(flow, gamma));
}

std::vector<io::Column> history_table(const GasSimulation& simulation) {
  const GasPlan& plan = simulation.plan();
  const GasSimulation::Course& course = simulation.courses()[0];
  GasHistory history = course.history;
  history.add(course.steps, course.now);
  const double force = plan.scales().pressure() * plan.scales().area();
  const double blank = course.attitude.mach > 0 ? 0 : none;
  std::vector<io::Column> table;
  for (std::size_t k = 0; k < history.steps().size(); ++k) {
    const GasRecord& record = history.records()[k];
    io::add_row(table, {{"step", history.steps()[k]},
                        {"time_s", history.steps()[k] * plan.timing.step},
                        {"cycles", record.cycles},
                        {"residual", record.residual},
                        {"cl", record.lift + blank},
                        {"cd", record.drag + blank},
                        {"cm", record.moment + blank},
                        {"fx_n", record.loads.back().force().x * force},
                        {"fy_n", record.loads.back().force().y * force}});
  }
  if (plan.resolved.is_steady()) {
    table.erase(table.begin() + 1, table.begin() + 3);
  }
  return table;
}

std::vector<io::Column> surface_table(const GasSimulation& simulation, int patch) {
  const GasScales scales = simulation.plan().scales();
  const double gamma = simulation.plan().problem.scheme.gamma;
  const GasSimulation::Course& course = simulation.courses()[0];
  const double dynamic = course.attitude.mach > 0 ? course.attitude.mach * course.attitude.mach / 2 : none;
  std::vector<io::Column> table;
  for (const auto& [place, flow, shear, heat_flux] : simulation.surfaces().points(course.inspection, patch)) {
    const double friction =
        std::copysign(std::hypot(shear.x, shear.y), dot(shear, course.attitude.direction())) + 0.0;
    io::add_row(table, {{"x_m", place.x * scales.length},
                        {"y_m", place.y * scales.length},
                        {"cp", (flow.pressure - 1 / gamma) / dynamic},
                        {"cf", friction / dynamic},
                        {"mach", mach_of(flow, gamma)},
                        {"pressure_pa", flow.pressure * scales.pressure()},
                        {"temperature_k", temperature_of(flow, gamma) * scales.temperature},
                        {"density_kg_m3", flow.density * scales.density},
                        {"u_m_s", flow.velocity.x * scales.speed},
                        {"v_m_s", flow.velocity.y * scales.speed},
                        {"heat_flux_w_m2", heat_flux * scales.pressure() * scales.speed}});
  }
  return table;
}

std::vector<io::Field> gas_fields(const GasSimulation& simulation) {
  const GasCase& setup = simulation.plan().resolved;
  const GasScales scales(setup);
  const double gamma = setup.fluid.gamma;
  const std::vector<Flow> flows = simulation.solver().flow(0);
  if (flows.empty()) {
    return {};
  }
  std::vector<io::Field> fields = {{"velocity_m_s", 3, {}}};
  for (const Flow& flow : flows) {
    fields[0].values.insert(fields[0].values.end(),
                            {flow.velocity.x * scales.speed, flow.velocity.y * scales.speed, 0});
  }
  const auto add = [&](const char* name, auto quantity) {
    fields.push_back({name, 1, std::vector<double>(flows.size())});
    std::ranges::transform(flows, fields.back().values.begin(), quantity);
  };
  add("pressure_pa", [&](const Flow& flow) { return flow.pressure * scales.pressure(); });
  add("density_kg_m3", [&](const Flow& flow) { return flow.density * scales.density; });
  add("temperature_k", [&](const Flow& flow) { return temperature_of(flow, gamma) * scales.temperature; });
  add("mach", [&](const Flow& flow) { return mach_of(flow, gamma); });
  add("entropy_j_kg_k", [&](const Flow& flow) {
    return setup.fluid.gas_constant / (gamma - 1) *
           std::log(gamma * flow.pressure / std::pow(flow.density, gamma));
  });
  fields.push_back({"vorticity_per_s", 1, vorticities(simulation.solver().mesh(), flows)});
  for (double& value : fields.back().values) {
    value /= scales.time();
  }
  return fields;
}

}  // namespace bruit::study
