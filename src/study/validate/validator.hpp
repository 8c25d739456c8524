// What a validation case works with: a way to solve the built-in cases, and a place for its findings.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "study/recorder.hpp"

namespace bruit::study {

struct Check {
  enum class Bound { within, at_least, none };

  std::string name;
  double value = 0;
  double reference = 0;
  double tolerance = 0;
  Bound bound = Bound::within;

  bool passed() const;
};

// For plots.
struct Curve {
  std::string plot;
  std::string label;
  bool is_reference = false;
  std::vector<double> x;
  std::vector<double> y;
};

class FailedRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A finished run, which can still be stepped.
struct Solved {
  std::unique_ptr<Simulation> simulation;
  std::unique_ptr<Recorder> recorder;
  Summary summary;

  // One column of a result file against another.
  blood::Series series(const std::string& file, const std::string& x, const std::string& y) const;
  // Of each node, in SI.
  std::vector<Vec3> velocities() const;
};

// Writes no files.
Solved solve_case(const Case& setup, const Worker& worker);

class Validator {
 public:
  Validator(compute::Device device, bool quick) : device_(std::move(device)), quick_(quick) {}

  const compute::Device& device() const { return device_; }
  bool quick() const { return quick_; }

  // An example or a case from validation/cases. Throws FailedRun if the flow fails.
  Solved solve(const std::string& name, std::vector<std::string> overrides = {}) const;

  void within(const std::string& name, double value, double reference, double tolerance);
  void relative(const std::string& name, double value, double reference, double fraction);
  // Passes at reference - tolerance and above.
  void at_least(const std::string& name, double value, double reference, double tolerance);
  void report(const std::string& name, double value);

  std::vector<Check> checks;
  std::vector<Curve> curves;

 private:
  compute::Device device_;
  bool quick_;
};

// The root of the sum of squared errors over that of squared exact values.
class RelativeError {
 public:
  void add(const Vec3& value, const Vec3& exact) {
    error_ += dot(value - exact, value - exact);
    size_ += dot(exact, exact);
  }
  double value() const { return std::sqrt(error_ / size_); }

 private:
  double error_ = 0;
  double size_ = 0;
};

// exact_flows.cpp
void validate_taylor_green(Validator& validator);
void validate_pipe(Validator& validator);
void validate_channel(Validator& validator);
void validate_womersley(Validator& validator);
void validate_carreau(Validator& validator);
// wall_shear.cpp
void validate_wall_shear(Validator& validator);
// published_flows.cpp
void validate_cavity(Validator& validator);
void validate_cavity_3d(Validator& validator);
void validate_cylinder(Validator& validator);
void validate_vortex_street(Validator& validator);
void validate_cylinder_3d(Validator& validator);
void validate_fda_nozzle(Validator& validator);
void validate_fda_turbulent(Validator& validator);
// euler_flows.cpp
void validate_diamond(Validator& validator);
void validate_nozzle(Validator& validator);
void validate_bump(Validator& validator);
void validate_sod(Validator& validator);
void validate_naca(Validator& validator);
void validate_gas_vortex(Validator& validator);
void validate_cone(Validator& validator);
// laminar_gas_flows.cpp
void validate_plate(Validator& validator);
void validate_couette(Validator& validator);
void validate_dual_time(Validator& validator);
void validate_naca_laminar(Validator& validator);
void validate_gas_cylinder(Validator& validator);
// robustness.cpp
void validate_elbow(Validator& validator);
void validate_stenosis(Validator& validator);
void validate_long_pipe(Validator& validator);

}  // namespace bruit::study
