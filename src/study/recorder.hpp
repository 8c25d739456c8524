// A simulation's fields, probes, lines and means over time, in SI.
#pragma once

#include <optional>
#include <vector>

#include "io/field_series.hpp"
#include "lbm/measure/flow_meter.hpp"
#include "lbm/measure/interpolation.hpp"
#include "study/simulation.hpp"

namespace bruit::study {

class Recorder {
 public:
  // Throws InputError for a probe or a whole line outside the fluid, or a mean over less than a cycle.
  // The simulation need not have started.
  explicit Recorder(const Simulation& simulation);

  // The next step at which sample() has work to do, if any.
  std::optional<std::int64_t> next_sample() const;
  void sample();

  std::vector<io::Field> fields() const;
  std::vector<CsvFile> tables() const;

 private:
  struct Points {
    std::string name;
    std::vector<Vec3> places;
    std::vector<std::optional<lbm::Interpolation>> weights;  // none outside the fluid
    std::vector<lbm::NodeId> nodes;                          // of all their terms, in order
  };

  void plan_means(double from);
  std::int64_t step_of(std::int64_t sample) const;
  Points locate(const std::string& name, const std::vector<Vec3>& places) const;
  // u, v, w and pressure for each point, from the flows at its nodes.
  std::vector<std::array<double, 4>> values(const Points& points, const std::vector<lbm::NodeFlow>& flows,
                                            double gauge) const;
  CsvFile line_table(const Points& line, const std::string& suffix, const std::vector<lbm::NodeFlow>& flows,
                     double gauge) const;
  void add_fields(std::vector<io::Field>& fields, const std::string& prefix,
                  const std::vector<lbm::NodeFlow>& flows, double gauge) const;

  const Simulation& simulation_;
  std::vector<bool> hidden_;
  Points probes_;
  std::vector<Points> lines_;
  std::vector<io::Column> probe_history_;
  std::optional<lbm::FlowMeter> probe_meter_;
  std::optional<lbm::FlowMeter> mean_meter_;
  // Sample k is due at step origin_ + k interval_, and those from 1 on make the means.
  double origin_ = 0;
  double interval_ = 32;
  std::int64_t next_ = 0;
  std::int64_t last_sampled_ = -1;
  double mean_gauge_ = 0;
  double mean_samples_ = 0;
};

}  // namespace bruit::study
