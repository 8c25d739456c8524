// A case file once it has been read and checked. Every number is in SI, coordinates included.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "blood/conditions.hpp"
#include "case/box.hpp"
#include "core/error.hpp"
#include "core/vec.hpp"
#include "geometry/cut_vessel.hpp"
#include "geometry/imaging/lumen_field.hpp"
#include "geometry/tube.hpp"
#include "lbm/method.hpp"

namespace bruit {

// The unit of a geometry's coordinates, in which places are also reported.
struct LengthUnit {
  std::string name = "m";
  double metres = 1;
};

// In the order of blood::Profile.
inline constexpr std::array<std::string_view, 3> profile_names = {"plug", "parabolic", "womersley"};

// What a case of any model knows of its text.
struct CaseFile {
  std::filesystem::path file;

  // What is allowed but may be a mistake. Each line starts with its origin.
  std::vector<std::string> warnings;

  // Where each dotted key and table was given: "case.toml:12", or "--set grid.spacing".
  std::map<std::string, std::string> origins;

  // Every file and folder that it names.
  std::vector<std::filesystem::path> inputs = {};

  // The start of a message about `key`: its origin, or the file if the key was not given.
  std::string where(const std::string& key) const {
    const auto found = origins.find(key);
    return found == origins.end() ? file.string() : found->second;
  }

  [[noreturn]] void refuse(const std::string& key, const std::string& problem) const {
    throw InputError(where(key) + ": " + key + ": " + problem);
  }
};

struct Case : CaseFile {
  struct Geometry {
    using Lumen = geometry::imaging::LumenRule;
    using Cut = geometry::PlaneCut;

    LengthUnit unit;
    std::vector<std::filesystem::path> surface;  // files or folders; empty when there are tubes
    std::vector<geometry::Tube> tubes;
    Lumen lumen = {};
    std::vector<Cut> cuts = {};
  };

  // One [inlets.NAME] or [outlets.NAME] table.
  struct Boundary {
    blood::Condition condition;
    std::optional<Vec3> at;
    bool is_speed = false;  // an inlet's waveform holds mean speeds, which assign_conditions turns into flows
  };

  // At most one of cycles, duration and steps is set. With none, the run stops by itself.
  struct Time {
    std::optional<int> cycles;
    std::optional<double> duration;
    std::optional<std::int64_t> steps;
    std::optional<double> step;
    std::optional<double> wall_limit;
    std::optional<double> kept_step;  // of a resumed run, whatever its length

    // Zero if it is given in steps, or not at all.
    double length(double period) const { return duration.value_or(cycles.value_or(0) * period); }
  };

  struct Solver {
    lbm::Lattice lattice = lbm::Lattice::d3q19;
    std::optional<lbm::Collision> collision;
    std::optional<lbm::Turbulence> turbulence;
    lbm::Precision precision = lbm::Precision::f64;
    lbm::Schedule schedule = lbm::Schedule::automatic;
    lbm::Equilibrium equilibrium = lbm::Equilibrium::incompressible;
    lbm::Walls walls = lbm::Walls::bouzidi;
    lbm::Memory memory = lbm::Memory::device;
    std::optional<lbm::MeshSettings> resident;
  };

  struct Probe {
    std::string name;
    Vec3 at;
  };

  struct Line {
    std::string name;
    Vec3 from;
    Vec3 to;
    int points = 0;
  };

  struct Section {
    std::string name;
    Vec3 at;
    std::optional<Vec3> normal;  // without one, across the centre line
  };

  // Between two openings or sections, by their names.
  struct Drop {
    std::string name;
    std::string from;
    std::string to;
  };

  struct Output {
    bool fields = true;
    bool report = true;
    // These three are a vessel's.
    bool wall = true;
    bool paths = true;
    int streamlines = 200;
    std::optional<double> section_spacing;  // along the paths
    std::optional<double> interval;         // without one, only the last fields are written
    std::optional<double> average_from;
    // By the clock. Without it, a checkpoint is written only if the run is interrupted.
    std::optional<double> checkpoint_interval = 600;
    std::vector<Probe> probes;
    std::vector<Line> lines;
    std::vector<Section> sections;
    std::vector<Drop> drops;
  };

  Geometry geometry;
  std::optional<Box> box;  // with one, the geometry's surface or tubes, if any, are a lumen in it
  blood::Fluid fluid;
  std::vector<Boundary> boundaries;  // inlets, then outlets, each in order of name
  std::optional<blood::Condition> others;
  std::optional<double> spacing;
  Time time;
  Solver solver;
  Output output;

  int dimensions() const { return box ? box->dimensions : 3; }
};

}  // namespace bruit
