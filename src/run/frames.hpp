// Fields over time, as ParaView files in fields/ that fields.pvd lists with their times.
//
// While a coarser grid's results stand, the frames of a finer one wait in a hidden folder.
#pragma once

#include <set>

#include "compute/stopwatch.hpp"
#include "run/model.hpp"
#include "run/result_names.hpp"

namespace bruit {

class Frames : public Monitor {
 public:
  // Both must outlive it.
  Frames(Model& model, OutputFolder& folder)
      : model_(model), folder_(folder), are_waiting_(model.follows_results()) {}

  std::int64_t next_sample(std::int64_t step) const override;
  // Writes a frame, unless the last one is of the present time.
  void sample() override;
  void keep(parallel::Archive& archive) override;

  // Those of the files that are there already which later frames may need.
  std::vector<std::string> names_needed() const;
  // Whether the file belongs to a frame that this run has written.
  bool holds(const std::string& name) const;
  bool are_waiting() const { return are_waiting_; }
  static bool is_waiting(const std::string& name);
  // Gives the frames that wait their true places, which must be free.
  void stop_waiting();
  // Brings fields.pvd up to date.
  void write_index();

  // Keeps the frames in the folder for the checkpoint that has this checksum.
  void set_aside(std::uint32_t checkpoint, const parallel::Archive& archive);
  // For a run that resumes from that checkpoint. Gives how many of its frames are gone.
  std::size_t bring_back(std::uint32_t checkpoint);

 private:
  std::string subfolder() const;
  OutputFolder::Checksums own_frames() const;

  Model& model_;
  OutputFolder& folder_;
  bool are_waiting_;
  // For each frame.
  std::vector<double> times_;
  std::vector<double> parts_;      // 0 for a grid of blocks, 1 for one file, and more for several
  std::vector<double> checksums_;  // of its files together; negative if not known
  std::set<std::size_t> gone_;

  std::size_t indexed_ = 0;
  compute::Stopwatch since_index_;
};

}  // namespace bruit
