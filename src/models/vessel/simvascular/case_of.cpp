// From a job to the text of a case.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "core/short_list.hpp"
#include "models/vessel/case/case.hpp"
#include "models/vessel/case/starter_case.hpp"
#include "models/vessel/simvascular/job.hpp"

namespace bruit::vessel::simvascular {
namespace {

using geometry::Opening;

// One for each opening.
std::vector<Face> faces_at(const std::vector<Opening>& openings, const Job& job) {
  std::vector<Face> faces;
  std::vector<std::string> names;
  for (const Opening& opening : openings) {
    const auto face = std::ranges::find(job.faces, opening.name, &Face::opening);
    faces.push_back(face != job.faces.end() ? *face : Face{opening.name, opening.name});
    names.push_back(toml_string(opening.name));
  }
  for (const Face& face : job.faces) {
    if (!face.may_be_wall && face.rule && std::ranges::count(faces, face.opening, &Face::opening) == 0) {
      throw InputError(fmt::format(
          "{}: the face {} has a flow or a pressure, but is no opening of the surface, which has {}; check "
          "that the job belongs to this surface, that a model has its .mdl file beside it, and that the face "
          "is a flat cap",
          job.file.string(), toml_string(face.name), names.empty() ? "none" : short_list(names)));
    }
  }
  return faces;
}

// SimVascular has only faces. A flow's sign tells which are inlets, or failing that the highest pressure.
void find_inlets(std::vector<Face>& faces, const Job& job) {
  Face* highest = nullptr;
  const auto held = [](const Face& face) { return std::get<Windkessel>(*face.rule).distal_pressure.mean(); };
  for (Face& face : faces) {
    Rule* rule = face.rule ? &*face.rule : nullptr;
    if (auto* given = std::get_if<GivenFlow>(rule)) {
      face.is_inlet = given->flow.mean() > -sampling_error * given->flow.peak();
      given->flow = given->flow.scaled(face.is_inlet ? 1 : -1);
    } else if (const auto* rcr = std::get_if<Windkessel>(rule);
               rcr != nullptr && rcr->proximal + rcr->distal == 0) {
      highest = highest == nullptr || held(face) > held(*highest) ? &face : highest;
    }
  }
  if (std::ranges::any_of(faces, &Face::is_inlet) ||
      std::ranges::any_of(faces, [](const Face& face) { return !face.rule; })) {
    return;
  }
  if (highest == nullptr) {
    throw InputError(job.file.string() +
                     ": no face lets fluid in; give one an inflow, which SimVascular counts as negative");
  }
  highest->is_inlet = true;
}

std::string table_of(const Face& face, Opening opening, const LengthUnit& unit, std::set<std::string>& used,
                     Job& job) {
  const std::string origin = fmt::format("{}: {}", job.file.string(), toml_string(face.name));
  ResolvedCase keys;
  if (face.profile && face.is_inlet) {
    keys.add("", {{"profile", literal::text(profile_names[static_cast<int>(*face.profile)])}});
  } else if (face.profile && !face.may_be_wall) {
    job.warnings.push_back(origin + " is an outlet, so its profile is not carried over");
  }
  if (face.rule) {
    keys.add("", std::visit([](const auto& own) { return own.literals(); }, *face.rule));
  } else {
    job.warnings.push_back(origin + " has no condition that can be carried over; give its table one");
  }
  opening.name = face.name;
  return opening_table(face.is_inlet ? "inlets" : "outlets", opening, unit, used) + keys.text();
}

// Where only some faces of the wall are deformable, the others are a rigid part.
void fix_other_faces(Job& job, const std::vector<Opening>& openings) {
  WallCase::Part fixed = {"fixed", {.is_rigid = true}};
  for (const Face& face : job.faces) {
    if (face.may_be_wall && !face.is_deformable &&
        std::ranges::count(openings, face.opening, &Opening::name) == 0) {
      fixed.faces.push_back(face.opening);
    }
  }
  if (job.wall && !fixed.faces.empty() && std::ranges::any_of(job.faces, &Face::is_deformable)) {
    job.wall->parts.push_back(fixed);
  }
}

std::string shared_tables(const Job& job, const LengthUnit& unit) {
  ResolvedCase out;
  out.add("geometry", {{"surface", job.surface.size() == 1 ? literal::path(job.surface[0])
                                                           : literal::list(job.surface, literal::path)},
                       {"unit", literal::text(unit.name)}});
  lattice::write_fluid(out, job.fluid);
  if (std::ranges::any_of(job.faces, [](const Face& face) {
        return face.rule && std::holds_alternative<Block>(*face.rule);
      })) {
    out.add("circuit", {{"file", literal::path(job.circuit)}, {"units", literal::text(job.units.name)}});
  }
  if (job.wall) {
    write_wall(out, *job.wall, unit);
  }
  return out.text();
}

// A user's text must not end it.
std::string comment(std::string_view text) {
  return fmt::format("# {}\n", rewritten(text, R"(\p{Cc})", " "));
}

}  // namespace

void Job::take_wall(Settings& settings, std::string_view modulus, std::string_view thickness,
                    std::string_view poisson, double usual_poisson) {
  wall = {{.modulus = WallProperty{units.pressure(settings.take(modulus).positive())},
           .thickness = WallProperty{Conversion{units.speed.size, 1e-3}(settings.take(thickness).positive())},
           .poisson = settings.take_number(poisson, usual_poisson)}};
}

void Job::take_varying_wall(const Setting& cause, const std::filesystem::path& arrays,
                            const std::string& modulus, const std::string& thickness, double poisson) {
  if (std::error_code failure; !std::filesystem::exists(arrays, failure)) {
    return lose_elastic_wall(
        {cause.origin, cause.name, fmt::format("{}, without {}", cause.text, arrays.string())});
  }
  const char* length = units.name == "cgs" ? "cm" : units.name == "si" ? "m" : "mm";
  wall = {
      {.modulus = WallProperty{units.pressure.size, modulus, arrays, units.name == "cgs" ? "dyn/cm^2" : "Pa"},
       .thickness = WallProperty{units.speed.size, thickness, arrays, length},
       .poisson = poisson}};
}

std::string case_of(Job& job, const LengthUnit& unit, const std::vector<Opening>& openings) {
  if (job.fluid.density < 500 || job.fluid.density > 2000) {
    job.warnings.push_back(fmt::format(
        "{}: in the units {}, the density is {:.4g} kg/m^3, which is far from blood's; check --unit",
        job.file.string(), job.units.name, job.fluid.density));
  }
  std::vector<Face> faces = faces_at(openings, job);
  find_inlets(faces, job);
  fix_other_faces(job, openings);
  std::string inlets;
  std::string outlets;
  std::set<std::string> used;
  for (std::size_t k = 0; k < faces.size(); ++k) {
    (faces[k].is_inlet ? inlets : outlets) += table_of(faces[k], openings[k], unit, used, job);
  }
  std::string text =
      comment("Run this with: bruit run CASE.toml") +
      comment(fmt::format("It was read from {}, in the units {}.", job.file.string(), job.units.name)) +
      comment("Bruit chooses its own grid, time step and start, and runs until the results settle.");
  for (const std::string& warning : job.warnings) {
    text += comment("Warning: " + warning);
  }
  return text + shared_tables(job, unit) + inlets + outlets;
}

}  // namespace bruit::vessel::simvascular
