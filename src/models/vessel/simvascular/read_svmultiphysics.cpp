// svMultiPhysics's solver.xml. A mesh names its faces, and the equation of the flow gives them conditions.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "case/read_text.hpp"
#include "case/text.hpp"
#include "models/vessel/simvascular/fourier_series.hpp"
#include "run/json.hpp"

namespace bruit::vessel::simvascular {
namespace {

namespace fs = std::filesystem;
using io::XmlElement;

// Numerics, output and starting values, and the details of what is named as a whole.
constexpr std::string_view harmless_in_general =
    "(?i)^(Continue_|Number_of_|Time_step|Spectral|Searched|Save_|Name_prefix|Increment_|Start|Convert_|"
    "Verbose|"
    "Warning|Debug|Overwrite|Restart|Check_|Simulation_initial)";
constexpr std::string_view harmless_in_equation =
    "^(Add_BC|Coupled|M.._iterations|Tolerance|Backflow|Output|LS|Viscosity|Domain|Equation|Use_taylor|"
    "svZeroDSolver_interface|Solid_density|Elasticity|Poisson|Shell_thickness|Prestress|Variable_wall)";
constexpr std::string_view harmless_in_condition =
    "^(Zero_out_perimeter|Weakly|Penalty|Profile: Flat|RCR_values|Coupling_interface|Initial_|Prestress)";

// An element that holds others stands for its first attribute.
Settings settings_of(const XmlElement& element, const std::string& origin) {
  Settings settings(origin);
  for (const XmlElement& child : element.children) {
    const std::string label = child.attributes.empty() ? "..." : child.attributes.begin()->second;
    settings.add({origin, child.name, child.children.empty() ? std::string(trimmed(child.text)) : label});
  }
  return settings;
}

std::vector<const XmlElement*> children_named(const XmlElement& element, std::string_view name) {
  std::vector<const XmlElement*> found;
  for (const XmlElement& child : element.children) {
    found.insert(found.end(), child.name == name ? 1 : 0, &child);
  }
  return found;
}

// Those of the element of this name, wherever it is below `element`, or else none.
Settings settings_below(const XmlElement& element, std::string_view name, const std::string& origin) {
  const XmlElement* found = element.find(name);
  return found != nullptr ? settings_of(*found, origin) : Settings(origin);
}

const XmlElement& flow_equation(const XmlElement& root, Job& job) {
  const XmlElement* flow = nullptr;
  for (const XmlElement* equation : children_named(root, "Add_equation")) {
    const Setting type = {job.file.string(), "Add_equation", equation->attribute("type")};
    const bool is_elastic = is_among(type.text, "FSI CMM");
    if (flow == nullptr && (is_elastic || type.text == "fluid")) {
      flow = equation;
      if (type.text == "FSI") {
        job.lose_elastic_wall(type);
      }
    } else {
      job.warnings.push_back(type.described() + " is not carried over");
    }
  }
  if (flow == nullptr) {
    throw InputError(
        job.file.string() +
        ": there is no equation of the type fluid, CMM or FSI; give a job that solves for a flow");
  }
  return *flow;
}

// Null if the equation has none, and so is all fluid.
const XmlElement* fluid_domain(const XmlElement& equation) {
  for (const XmlElement* domain : children_named(equation, "Domain")) {
    if (const XmlElement* kind = domain->find("Equation");
        kind != nullptr && trimmed(kind->text) == "fluid") {
      return domain;
    }
  }
  return nullptr;
}

// It also settles the units, since a mesh may be scaled to them.
void read_meshes(const XmlElement& root, const std::string& domain, const LengthUnit& unit, Job& job) {
  for (const XmlElement* element : children_named(root, "Add_mesh")) {
    Settings mesh = settings_of(*element, job.file.string());
    if (const auto own = mesh.take_if("Domain"); own && !domain.empty() && own->text != domain) {
      continue;
    }
    const std::optional<Setting> scale = mesh.take_if("Mesh_scale_factor");
    job.units = units_of(job.file, unit.metres / (scale ? scale->positive() : 1));
    for (const XmlElement* face : children_named(*element, "Add_face")) {
      const fs::path file =
          settings_of(*face, job.file.string()).take("Face_file_path").path(job.file.parent_path());
      job.surface.push_back(file);
      // A face without a condition is free of traction.
      job.faces.push_back({face->attribute("name"), file.stem().string(), Windkessel{}, {}, false, true});
    }
    mesh.name_the_rest("^(Mesh_file_path|Add_face|Initial_|Prestress)", job.warnings);
  }
  if (job.faces.empty()) {
    throw InputError(job.file.string() +
                     ": the fluid has no mesh with faces; add Add_mesh with its Add_face");
  }
}

void read_membrane(const XmlElement& domain, Job& job) {
  Settings wall = settings_of(domain, job.file.string());
  if (const auto file = settings_below(domain, "Variable_wall_properties", job.file.string())
                            .take_if("Wall_properties_file_path")) {
    job.take_varying_wall(*file, file->path(job.file.parent_path()), "Elasticity_modulus", "Thickness",
                          wall.take_number("Poisson_ratio", 0.3));
  } else {
    job.take_wall(wall, "Elasticity_modulus", "Shell_thickness", "Poisson_ratio", 0.3);
  }
}

void read_fluid_of(const XmlElement& domain, Job& job) {
  Settings fluid = settings_of(domain, job.file.string());
  const std::optional<Setting> beside_solid = fluid.take_if("Fluid_density");
  job.fluid.density = job.units.density((beside_solid ? *beside_solid : fluid.take("Density")).positive());
  const Setting model = fluid.take("Viscosity");
  Settings law = settings_below(domain, "Viscosity", job.file.string() + ": Viscosity");
  const auto viscosity = [&](std::string_view name) {
    return job.units.viscosity(law.take(name).positive());
  };
  if (is_among(lower_case(model.text), "constant const newtonian")) {
    job.fluid.viscosity = viscosity("Value");
  } else if (is_among(lower_case(model.text), "carreau-yasuda cy")) {
    job.fluid.thinning = lbm::CarreauYasuda{
        viscosity("Limiting_low_shear_rate_viscosity"), viscosity("Limiting_high_shear_rate_viscosity"),
        law.take("Shear_rate_tensor_multiplier").positive(), law.take("Power_law_index").positive(),
        law.take("Shear_rate_tensor_exponent").positive()};
  } else {
    job.warnings.push_back(model.described() +
                           " is not carried over, so the case has blood's usual viscosity");
  }
  fluid.name_the_rest(harmless_in_equation, job.warnings);
}

// The file's first line has its numbers of samples and of modes.
Waveform read_temporal_values(const fs::path& file, bool is_ramp, Job& job) {
  const Series lines = read_pairs(file);
  if (lines.times.empty() || lines.times[0] != static_cast<double>(lines.times.size() - 1)) {
    throw InputError(
        file.string() +
        ": the first line does not count the samples below it; start with the numbers of samples "
        "and of Fourier modes, and check that the file is whole");
  }
  const Series samples = {{lines.times.begin() + 1, lines.times.end()},
                          {lines.values.begin() + 1, lines.values.end()}};
  check_samples(file.string(), samples);
  if (is_ramp) {
    job.warnings.push_back(file.string() +
                           ": the ramp is not carried over, so its last value holds from the start");
    return samples.values.back();
  }
  const int modes =
      Setting{file.string(), "Fourier modes", fmt::to_string(lines.values[0])}.count(1, most_modes);
  const Waveform wave =
      fourier_series(samples, modes, samples.times.back() - samples.times.front(), 200 * (1 + modes / 20));
  if (std::abs(samples.values.back() - samples.values.front()) > 0.01 * wave.peak()) {
    job.warnings.push_back(
        file.string() + ": the jump from the last value to the first is not carried over, but is smoothed");
  }
  return wave;
}

// A coupling block at the outlet of its part of the circuit feeds the vessel. The file's faults are found
// when the case is read.
bool feeds_the_vessel(const fs::path& circuit, const std::string& name) {
  const Json document = Json::parse(read_text(circuit, 16, circuit.string()), nullptr, false);
  const auto has = [](const Json& block, const char* key, const std::string& value) {
    return block.contains(key) && block[key] == value;
  };
  const auto blocks = document.find("external_solver_coupling_blocks");
  return blocks != document.end() && std::any_of(blocks->begin(), blocks->end(), [&](const Json& block) {
           return has(block, "name", name) && has(block, "location", "outlet");
         });
}

// Of a condition that is Steady or Unsteady, unless it has only Fourier coefficients.
std::optional<Waveform> given_values(const std::string& dependence, Settings& condition, Job& job) {
  if (dependence == "Steady") {
    return Waveform(condition.take_number("Value", 0));
  }
  const auto file = dependence == "Unsteady" ? condition.take_if("Temporal_values_file_path") : std::nullopt;
  if (!file) {
    return std::nullopt;
  }
  return read_temporal_values(file->path(job.file.parent_path()), condition.take_flag("Ramp_function"), job);
}

void prescribe_velocity(const std::optional<Waveform>& outwards, Settings& condition, Face& face, Job& job) {
  const Setting profile = condition.take_if("Profile").value_or(Setting{"", "", "Flat"});
  face.is_inlet = true;
  face.profile = profile.text == "Flat" ? Profile::plug : Profile::parabolic;
  if (!is_among(profile.text, "Flat Parabolic")) {
    job.warnings.push_back(profile.described() + " is not carried over, so the case has a parabola");
  }
  const bool is_flux = condition.take_flag("Impose_flux");
  if (outwards && outwards->peak() == 0) {
    face.close();
  } else if (outwards && is_flux) {
    face.rule = GivenFlow{job.units.flow(outwards->scaled(-1))};
  } else if (outwards) {
    // The value is the profile's peak, which for a parabola is twice its mean.
    face.rule = GivenFlow{job.units.speed(outwards->scaled(face.profile == Profile::plug ? -1 : -0.5)), true};
  }
}

// The condition names its block, or else the equation has a list of blocks, each followed by its face.
std::optional<std::string> block_of(const XmlElement& equation, const XmlElement& condition) {
  if (const XmlElement* block = condition.find("svZeroDSolver_block")) {
    return std::string(trimmed(block->text));
  }
  const XmlElement* map = equation.find("Block_to_surface_map");
  const std::vector<std::string> words = words_of(map != nullptr ? map->text : "");
  for (std::size_t k = 1; k < words.size(); k += 2) {
    if (words[k] == condition.attribute("name")) {
      return words[k - 1];
    }
  }
  return std::nullopt;
}

void read_condition(const XmlElement& equation, const XmlElement& element, Face& face, Job& job) {
  const std::string origin = fmt::format("{}: face {}", job.file.string(), toml_string(face.name));
  Settings condition = settings_of(element, origin);
  face = {face.name, face.opening};
  const Setting type = condition.take("Type");
  if (type.text == "CMM") {
    return face.close(true);
  }
  const Setting dependence = condition.take_if("Time_dependence").value_or(Setting{origin, "", "Steady"});
  const std::optional<Waveform> values = given_values(dependence.text, condition, job);
  if (is_among(type.text, "Dir Dirichlet")) {
    prescribe_velocity(values, condition, face, job);
  } else if (!is_among(type.text, "Neu Neumann")) {
    return job.warnings.push_back(type.described() + " is not carried over");
  } else if (values) {
    face.rule = job.units.windkessel(origin, {0, 0, 0}, *values);
  } else if (dependence.text == "Resistance") {
    face.rule = job.units.windkessel(origin, {condition.take("Value").number(), 0, 0},
                                     condition.take_number("Distal_pressure", 0));
  } else if (is_among(dependence.text, "RCR Windkessel")) {
    Settings rcr = settings_below(element, "RCR_values", origin);
    face.rule =
        job.units.windkessel(origin,
                             {rcr.take("Proximal_resistance").number(), rcr.take("Capacitance").number(),
                              rcr.take("Distal_resistance").number()},
                             rcr.take_number("Distal_pressure", 0));
    rcr.name_the_rest(harmless_in_condition, job.warnings);
  }
  if (const auto block = block_of(equation, element);
      block && dependence.text == "Coupled" && !job.circuit.empty()) {
    condition.take_if("svZeroDSolver_block");
    face.rule = Block{*block};
    face.is_inlet = feeds_the_vessel(job.circuit, *block);
  }
  if (!face.rule) {
    job.warnings.push_back(dependence.described() + " is not carried over");
  }
  condition.name_the_rest(harmless_in_condition, job.warnings);
}

// One message then names all that is missing.
void require_inputs(const XmlElement& equation, Job& job) {
  const fs::path folder = job.file.parent_path();
  std::vector<fs::path> files = job.surface;
  if (const auto file = settings_below(equation, "svZeroDSolver_interface", job.file.string())
                            .take_if("Configuration_file")) {
    files.push_back(job.circuit = file->path(folder));
  }
  for (const XmlElement* condition : children_named(equation, "Add_BC")) {
    if (const auto file = settings_of(*condition, job.file.string()).take_if("Temporal_values_file_path")) {
      files.push_back(file->path(folder));
    }
  }
  require_files(job.file, files);
}

}  // namespace

Job read_svmultiphysics(const fs::path& file, const LengthUnit& unit) {
  const XmlElement root = read_xml(file, "sv");  // svMultiPhysicsFile, or the older svFSIFile
  Job job = {file, {}};
  Settings general = settings_below(root, "GeneralSimulationParameters", file.string());
  if (const auto count = general.take_if("Number_of_spatial_dimensions"); count && count->number() != 3) {
    count->refuse("a vessel has three dimensions; give a job that has");
  }
  general.name_the_rest(harmless_in_general, job.warnings);
  settings_of(root, file.string())
      .name_the_rest("^(GeneralSimulationParameters|Add_mesh|Add_equation|Add_projection):", job.warnings);
  const XmlElement& equation = flow_equation(root, job);
  const XmlElement* domain = fluid_domain(equation);
  read_meshes(root, domain != nullptr ? domain->attribute("id") : "", unit, job);
  require_inputs(equation, job);
  read_fluid_of(domain != nullptr ? *domain : equation, job);
  if (equation.attribute("type") == "CMM") {
    read_membrane(domain != nullptr ? *domain : equation, job);
  }
  if (domain != nullptr) {
    settings_of(equation, file.string()).name_the_rest(harmless_in_equation, job.warnings);
  }
  std::set<std::string> named;
  for (const XmlElement* condition : children_named(equation, "Add_BC")) {
    const Setting name = {file.string(), "Add_BC", condition->attribute("name")};
    const auto face = std::ranges::find(job.faces, name.text, &Face::name);
    if (face == job.faces.end() && equation.attribute("type") != "FSI") {
      name.refuse("no Add_face has this name; correct one of them");
    }
    if (!named.insert(name.text).second) {
      job.warnings.push_back(name.described() + " is a face's second condition, and is not carried over");
    } else if (face != job.faces.end()) {
      read_condition(equation, *condition, *face, job);
    }
  }
  return job;
}

}  // namespace bruit::vessel::simvascular
