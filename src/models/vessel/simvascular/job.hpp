// What a job of SimVascular's says, whichever of its files it was read from. Everything is in SI.
#pragma once

#include "geometry/opening.hpp"
#include "lattice/flow/scales.hpp"
#include "models/vessel/circulation/conditions.hpp"
#include "models/vessel/elastic/wall_case.hpp"
#include "models/vessel/simvascular/job_units.hpp"

namespace bruit::vessel::simvascular {

struct Face {
  std::string name;
  std::string opening;            // the surface's name for it
  std::optional<Rule> rule = {};  // if it can be carried over; a flow is positive into the vessel
  std::optional<Profile> profile = {};
  bool is_inlet = false;  // where the rule does not show it
  bool may_be_wall = false;
  bool is_deformable = false;

  void close(bool deformable = false) {
    rule = GivenFlow{0};
    may_be_wall = true;
    is_deformable = is_deformable || deformable;
  }
};

struct Job {
  std::filesystem::path file;
  JobUnits units;
  std::vector<std::filesystem::path> surface = {};
  lattice::Fluid fluid = {};
  std::vector<Face> faces = {};
  std::filesystem::path circuit = {};
  std::optional<WallCase> wall = {};
  std::vector<std::string> warnings = {};  // of what is not carried over
  std::vector<std::string> notes = {};

  void lose_elastic_wall(const Setting& cause) {
    warnings.push_back(cause.described() + ": the elastic wall is not carried over, so the case's is rigid");
  }
  // From the settings of these names, in the job's units.
  void take_wall(Settings& settings, std::string_view modulus, std::string_view thickness,
                 std::string_view poisson, double usual_poisson = 0.5);
  // From two arrays in a file, if that is there.
  void take_varying_wall(const Setting& cause, const std::filesystem::path& arrays,
                         const std::string& modulus, const std::string& thickness, double poisson);
};

// The job that is meant by a project, a job's folder or a job's file, and none for any other path.
std::optional<Job> read_job(const std::filesystem::path& given, const LengthUnit& unit);

// Each takes an absolute path.
Job read_sjb(const std::filesystem::path& file, const LengthUnit& unit);
Job read_svsolver(const std::filesystem::path& file, const LengthUnit& unit);
Job read_svmultiphysics(const std::filesystem::path& file, const LengthUnit& unit);

// Those in the folder whose names end so, in order.
std::vector<std::filesystem::path> files_ending(const std::filesystem::path& folder, std::string_view ending);

// Whether the solver's own files are there. Without a .svpre file, a solver.inp does not say which face is
// which.
bool holds_whole_job(const std::filesystem::path& folder);

// Refuses the job with all of these files that are missing.
void require_files(const std::filesystem::path& job, const std::vector<std::filesystem::path>& files);

// The text of a case, for the openings that the job's surface turned out to have. It adds to the warnings.
std::string case_of(Job& job, const LengthUnit& unit, const std::vector<geometry::Opening>& openings);

}  // namespace bruit::vessel::simvascular
