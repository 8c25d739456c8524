// svSolver's files. The .svpre file numbers the faces and gives the inflows. The solver.inp lists the numbers
// of each kind of outlet, in the order of their entries in rcrt.dat and cort.dat.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "case/text.hpp"
#include "models/vessel/simvascular/fourier_series.hpp"
#include "models/vessel/windkessels/number_lines.hpp"

namespace bruit::vessel::simvascular {
namespace {

namespace fs = std::filesystem;

// Numerics, output and starting values, and the details of what is named as a whole.
constexpr std::string_view harmless_commands =
    "^(mesh_|number_of_|fluid_|initial_|read_|write_|append_|deformable_|set_surface_|solve_|varwall|wall_|"
    "fix_free|bct_write|bct_merge|verbose|ascii)";
constexpr std::string_view harmless_input =
    R"((?i)^(Number of|Print|Time |Step |Residual|Minimum|Maximum|Quadrature|Tau |svLS|Solver T|Backflow|Flow Adv|)"
    R"(BCT File|BCT Match|List of Output|Data Block|Pressure Coupling: (?!None)|Viscous Control: Viscous|)"
    R"(Equation of State: Incomp|Body Force Option: None|Solve Flow|BCT Time Scale Factor: 1\.?0*$)|)"
    R"(Tolerance|Verbosity|Force Calculation|From File|Vessel Wall|Wall .* Matrix|Wall Properties|Variable Wall)";

// A line's first part is its name.
Setting split_at(const Setting& line, std::string_view separators) {
  const std::size_t end = line.text.find_first_of(separators);
  const std::string_view text = line.text;
  return {line.origin, std::string(trimmed(text.substr(0, end))),
          end == std::string::npos ? "" : std::string(trimmed(text.substr(end + 1)))};
}

// An entry holds the coefficients of  p0 P + p1 P' + p2 P'' = q0 Q + q1 Q' + q2 Q'' + b0 M + b1 M' + b2 M'',
// where M is the myocardial pressure (Kim and others 2010).
std::vector<double> bed_from_coefficients(const std::string& origin, NumberLines& lines) {
  std::array<double, 9> coefficients{};
  std::ranges::generate(coefficients, [&] { return lines.number("a coefficient"); });
  const auto [q0, q1, q2, p0, p1, p2, b0, b1, b2] = coefficients;
  const double arterial = q2 / p2;
  const double compliance = (p1 - b1) / (q0 - arterial);
  const double micro = p2 / b1 / compliance;
  const double venous = q0 - arterial - micro;
  const double own_q1 = arterial * compliance * (micro + venous) + b1 * (arterial + micro);
  if (p0 != 1 || b0 != 0 || b2 != 0 || !(std::abs(own_q1 / q1 - 1) < 1e-3) || venous == 0) {
    throw InputError(
        origin +
        ": these coefficients are not those of three resistances and two compliances above zero; "
        "check them, or give the job's .sjb file");
  }
  return {arterial, compliance, micro, b1 / venous, venous};
}

class SvSolver {
 public:
  SvSolver(const fs::path& file, const LengthUnit& unit)
      : job_{file, units_of(file, unit.metres)}, folder_(file.parent_path()), input_(file.string()) {}

  Job read() {
    constexpr std::string_view list = R"((?i)^List of (?!Output|Force|Wall|External)(.+) Surfaces\s*:.*)";
    std::vector<std::string> kinds;
    for (Setting line : read_lines(job_.file)) {
      line.text = rewritten(line.text, R"(\s+)", " ");
      if (line.text.ends_with('{')) {
        line.refuse("this is svFSI's format, which is not read; give the job's .sjb or solver.xml file");
      }
      if (matches(line.text, list)) {
        kinds.push_back(rewritten(line.text, list, "$1"));
      }
      if (line.text.find(':') == std::string::npos) {
        line.refuse("svSolver's lines have the form \"name: value\"; correct this, or start it with #");
      }
      input_.add(split_at(line, ":"));
    }
    read_presolver();
    job_.fluid = {job_.units.density(input_.take("Density").positive()),
                  job_.units.viscosity(input_.take("Viscosity").positive())};
    if (const auto wall = input_.take_if("Deformable Wall"); wall && wall->flag()) {
      read_wall();
    }
    read_resistances();
    read_rcrs();
    read_coronaries();
    for (const std::string& kind : kinds) {
      for (const fs::path& file : listed(kind)) {
        faces_[file] = {};
        faces_[file].is_inlet = lower_case(kind) == "dirichlet";
        job_.warnings.push_back(fmt::format("{}: {} is among the {} Surfaces, which are not carried over",
                                            job_.file.string(), toml_string(file.stem().string()), kind));
      }
    }
    input_.name_the_rest(harmless_input, job_.warnings);
    for (auto& [file, face] : faces_) {
      face.name = face.opening = file.stem().string();
      job_.surface.push_back(file);
      job_.faces.push_back(face);
    }
    require_files(job_.file, job_.surface);
    return job_;
  }

 private:
  void read_wall() {
    constexpr std::string_view poisson = "Poisson Ratio of Vessel Wall";
    if (const auto varies = input_.take_if("Variable Wall Thickness and Young Mod");
        varies && varies->flag()) {
      job_.take_varying_wall(*varies, folder_ / "varwallprop.vtp", "Young_Mod", "thickness",
                             input_.take_number(poisson, 0.5));
    } else {
      job_.take_wall(input_, "Young Mod of Vessel Wall", "Thickness of Vessel Wall", poisson);
    }
  }

  void read_presolver() {
    const std::vector<fs::path> files = files_ending(folder_, ".svpre");
    if (files.size() != 1) {
      throw InputError(
          fmt::format("{}: its faces are named by the .svpre file beside it, but there are {}; keep one "
                      "there, or give the "
                      "job's .sjb file",
                      job_.file.string(), files.size()));
    }
    Settings rest(files[0].string());
    for (const Setting& line : read_lines(files[0])) {
      const Setting command = split_at(line, " \t");
      // Most commands go on with a face's file, and perhaps a value.
      const Setting parts = split_at(command, " \t");
      const fs::path file = Setting{"", "", parts.name}.path(folder_);
      const Setting value = {line.origin, command.name, parts.text};
      if (command.name == "set_surface_id_vtp") {
        numbered_.emplace(value.number(), file);
      } else if (is_among(command.name, "noslip_vtp deformable_wall_vtp deformable_wall_vtp_simple")) {
        faces_[file].close(command.name != "noslip_vtp");
      } else if (is_among(command.name, "pressure_vtp zero_pressure_vtp")) {
        pressures_[file] = command.name == "pressure_vtp" ? value.number() : 0;
        faces_[file].rule = job_.units.windkessel(line.origin, {0, 0, 0}, pressures_[file]);
      } else if (command.name == "prescribed_velocities_vtp") {
        faces_[file].is_inlet = true;
      } else if (command.name == "bct_create") {
        create_flow(value, faces_[file]);
      } else if (is_among(
                     command.name,
                     "bct_analytical_shape bct_period bct_fourier_mode_number bct_point_number bct_flip")) {
        flow_commands_[command.name] = command;
      } else {
        rest.add(command);
      }
    }
    rest.name_the_rest(harmless_commands, job_.warnings);
  }

  // Each command holds for all the flows below it.
  void create_flow(const Setting& source, Face& face) const {
    const auto last = [&](const std::string& name) {
      if (!flow_commands_.contains(name)) {
        source.refuse(fmt::format("{} is missing; give it above this line", name));
      }
      return flow_commands_.at(name);
    };
    const PrescribedFlow flow = {last("bct_analytical_shape"), last("bct_period"),
                                 last("bct_fourier_mode_number"), last("bct_point_number"),
                                 flow_commands_.contains("bct_flip")};
    const fs::path file = source.path(folder_);
    require_files(job_.file, {file});
    const Series samples = read_pairs(file);
    check_samples(file.string(), samples);
    flow.apply(samples, job_.units, face);
  }

  // The files of the faces of one kind.
  std::vector<fs::path> listed(std::string_view kind) {
    const auto count = input_.take_if(fmt::format("Number of {} Surfaces", kind));
    if (!count || count->number() == 0) {
      return {};
    }
    const Setting list = input_.take(fmt::format("List of {} Surfaces", kind));
    std::vector<fs::path> files;
    for (const double number : list.numbers(count->count(1, 10000))) {
      if (numbered_.count(number) != 1) {
        list.refuse(fmt::format("the .svpre file gives the number {} to {} faces; give it to one", number,
                                numbered_.count(number)));
      }
      files.push_back(numbered_.find(number)->second);
    }
    return files;
  }

  Delimited table_named(std::string_view name) const {
    require_files(job_.file, {folder_ / name});
    Delimited table = read_delimited(folder_ / name, job_.file.string(), Delimited::Content::numbers);
    table.keep_below(0);
    return table;
  }

  [[noreturn]] void refuse_count(const Delimited& table, std::size_t faces) const {
    throw InputError(fmt::format("{}: {} lists {} faces for this file; give it one entry for each",
                                 table.file.string(), job_.file.filename().string(), faces));
  }

  void read_resistances() {
    const std::vector<fs::path> files = listed("Resistance");
    if (files.empty()) {
      return;
    }
    const Setting values = input_.take("Resistance Values");
    const std::vector<double> numbers = values.numbers(files.size());
    for (std::size_t k = 0; k < files.size(); ++k) {
      faces_[files[k]].rule = job_.units.windkessel(values.origin, {numbers[k], 0, 0}, pressures_[files[k]]);
    }
  }

  void read_rcrs() {
    const std::vector<fs::path> files = listed("RCR");
    if (files.empty()) {
      return;
    }
    const Delimited table = table_named("rcrt.dat");
    const std::vector<ListedWindkessel> entries = read_rcrt(table, {});
    if (entries.size() != files.size()) {
      refuse_count(table, files.size());
    }
    for (std::size_t k = 0; k < files.size(); ++k) {
      const auto& [proximal, compliance, distal, own] = entries[k].rcr;
      const std::string face = files[k].stem().string();
      if (!entries[k].name.empty() && entries[k].name != face) {
        throw InputError(
            fmt::format("{}: this entry names {}, but its place is that of {}; put the entries in order",
                        entries[k].origin, toml_string(entries[k].name), toml_string(face)));
      }
      // SimVascular writes its one distal pressure to both files.
      const double held = pressures_[files[k]];
      if (held != 0 && own.peak() != 0) {
        job_.warnings.push_back(
            fmt::format("{}: {} has this distal pressure, so its pressure_vtp of {} in the .svpre file is "
                        "not carried over",
                        entries[k].origin, toml_string(face), held));
      }
      faces_[files[k]].rule = job_.units.windkessel(entries[k].origin, {proximal, compliance, distal},
                                                    own.peak() != 0 ? own : Waveform(held));
    }
  }

  void read_coronaries() {
    const std::vector<fs::path> files = listed("COR");
    if (files.empty()) {
      return;
    }
    const Delimited table = table_named("cort.dat");
    NumberLines lines(table, "a cort.dat");
    const int most = lines.count("the largest number of pressure samples", 1000000);
    for (const fs::path& file : files) {
      if (lines.have_ended()) {
        refuse_count(table, files.size());
      }
      const std::string origin = lines.origin();
      const int samples = lines.count("an entry's number of pressure samples", most);
      const std::vector<double> bed = bed_from_coefficients(origin, lines);
      lines.number("a starting value");
      lines.number("a starting value");
      faces_[file].rule = job_.units.coronary(
          origin, bed, lines.pressure(samples, {}, "a time and a myocardial pressure"), pressures_[file]);
    }
    if (!lines.have_ended()) {
      refuse_count(table, files.size());
    }
  }

  Job job_;
  fs::path folder_;
  Settings input_;
  std::map<std::string, Setting> flow_commands_;
  std::multimap<double, fs::path> numbered_;
  std::map<fs::path, Face> faces_;
  std::map<fs::path, double> pressures_;
};

}  // namespace

Job read_svsolver(const fs::path& file, const LengthUnit& unit) {
  return SvSolver(file, unit).read();
}

}  // namespace bruit::vessel::simvascular
