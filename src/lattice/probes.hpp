// The flow at a case's probes over time, and along its lines at the end.
#pragma once

#include <map>

#include "io/write_text.hpp"
#include "lattice/means.hpp"

namespace bruit::lattice {

// Components 0 to 2 are those of the velocity, and 3 is the pressure.
std::vector<double> component_of(const std::vector<PointValue>& values, int k);

class Probes : public Monitor {
 public:
  // Throws InputError for a probe outside the fluid.
  Probes(const Flow& flow, const Case& setup, const Plan& plan);

  std::int64_t next_sample(std::int64_t step) const override;
  // Does nothing if the present flow has been read.
  void sample() override;
  void keep(parallel::Archive& archive) override;

  const std::vector<double>& times() const { return times_; }
  // At those times, by its place in the case.
  const std::vector<PointValue>& history(std::size_t probe) const { return histories_[probe]; }
  std::vector<io::Column> table() const;

 private:
  Flow flow_;
  const std::vector<Case::Probe>& probes_;
  Sampling sampling_;
  PointReader reader_;
  std::vector<double> times_;
  std::vector<std::vector<PointValue>> histories_;
  std::map<std::string, std::vector<double>> earlier_;  // as the checkpoint had them
};

struct LineProfile {
  std::string name;
  bool is_mean = false;
  std::vector<Vec3> places;
  std::vector<PointValue> values = {};

  std::string file_name() const { return "lines/" + name + (is_mean ? ".mean.csv" : ".csv"); }
  std::vector<io::Column> table() const;
};

// Throws InputError for a line that is wholly outside the fluid.
void check_lines(const Flow& flow, const Case& setup);
// Each line as it is now, followed by its mean if there is one.
std::vector<LineProfile> read_lines(const Flow& flow, const Case& setup, const MeanFlow* mean);

}  // namespace bruit::lattice
