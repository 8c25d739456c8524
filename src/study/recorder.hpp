// A simulation's fields, probes, lines and means over time, in SI.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "io/voxel_file.hpp"
#include "lbm/measure/flow_meter.hpp"
#include "lbm/measure/points.hpp"
#include "study/sampling.hpp"

namespace bruit::study {

class Recorder {
 public:
  // Throws InputError for a probe or a whole line outside the fluid. The simulation need not have started.
  explicit Recorder(const Simulation& simulation);

  // The next step at which sample() has work to do, if any.
  std::optional<std::int64_t> next_sample() const;
  void sample();
  // Brings the probes up to the present step.
  void finish();
  // After the simulation's own keep(). Throws InputError if means are asked for that were not kept.
  void keep(parallel::Archive& archive);

  // Of this part's nodes.
  std::vector<io::Field> fields() const;
  std::vector<CsvFile> tables() const;

 private:
  struct Points {
    std::string name;
    std::vector<Vec3> places;
    lbm::Points located;
  };
  struct Mean {
    explicit Mean(const lbm::Solver& solver) : meter(solver) {}

    lbm::FlowMeter meter;
    double gauge = 0;
  };

  Points locate(const std::string& name, const std::vector<Vec3>& places,
                const std::vector<bool>& hidden) const;
  void read_probes();
  void add_to_means(std::int64_t sample);
  void keep_probes(parallel::Archive& archive);
  void keep_means(parallel::Archive& archive);
  const std::unique_ptr<Mean>& mean() const {
    return simulation_.plan().period > 0 ? whole_cycles_ : running_;
  }
  // u, v, w and pressure for each point, from the flows at its nodes.
  std::vector<std::array<double, 4>> values(const Points& points, const std::vector<lbm::NodeFlow>& flows,
                                            double gauge) const;
  CsvFile line_table(const Points& line, const std::string& suffix, const std::vector<lbm::NodeFlow>& flows,
                     double gauge) const;
  void add_fields(std::vector<io::Field>& fields, const std::string& prefix,
                  const std::vector<lbm::NodeFlow>& flows, double gauge) const;

  const Simulation& simulation_;
  Sampling sampling_;
  Points probes_;
  std::vector<Points> lines_;
  std::vector<io::Column> probe_history_;
  std::map<std::string, std::vector<double>> earlier_probes_;  // as the checkpoint had them
  std::optional<lbm::FlowMeter> probe_meter_;
  std::unique_ptr<Mean> running_;
  std::unique_ptr<Mean> whole_cycles_;  // as running_ was when a cycle last ended
  std::int64_t last_sampled_ = -1;
};

}  // namespace bruit::study
