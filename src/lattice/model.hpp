// What a vessel and a box do alike as models: when to stop, the monitors that both have, and their results.
#pragma once

#include <cmath>
#include <filesystem>
#include <functional>
#include <map>

#include "lattice/figure_list.hpp"
#include "lattice/grid_fingerprint.hpp"
#include "lattice/probes.hpp"
#include "lattice/summary.hpp"

namespace bruit::lattice {

class Model : public bruit::Model {
 public:
  const Case& setup() const override = 0;
  virtual const Plan& plan() const = 0;
  const Timing& timing() const override { return plan().timing; }
  std::string plan_text() const override;

  std::int64_t steps() const override { return on_grid_->solver.ticks(); }
  Completion completion() const override;
  std::int64_t next_pause(std::int64_t stride) const override;
  bool has_failed() const override { return failure().has_value(); }
  bool has_ended() const override;
  std::vector<Monitor*> monitors() override { return {&*probes_, &*means_}; }
  void keep(parallel::Archive& archive) override;

  double cost_of_later_steps() const override { return plan().share_of_steps * on_grid_->solver.pace(); }
  std::size_t device_bytes() const override { return on_grid_->solver.device_bytes(); }
  std::string write_fields(const std::filesystem::path& folder, const std::string& stem) override;
  std::vector<std::string> result_names() const override;
  void write_results(OutputFolder& folder) const override;

  bool follows_results() const override { return setup().ladder && !setup().ladder->finished.empty(); }
  double cost_of_next_grid() const override;
  std::string early_answer() const override;

  const Context& context() const { return context_; }
  const GridFlow& on_grid() const { return *on_grid_; }
  Flow flow() const { return Flow(*on_grid_); }
  const Probes& probes() const { return *probes_; }
  virtual const History& history() const = 0;
  // These two follow finish().
  virtual const Summary& summary() const = 0;
  const std::vector<LineProfile>& lines() const { return lines_; }

 protected:
  explicit Model(Context context) : context_(std::move(context)) {}

  // For start(). `patches` names a vessel's openings or a box's obstacles, by their patches in the voxels.
  void start_monitors(GridFlow on_grid, const std::map<int, std::string>& patches);
  // For finish(). `catch_up` brings the histories up to the present step. Unless the flow has failed,
  // `add_own` then adds the model's figures, and is given the flow to which a leak is relative.
  void summarise(Summary& summary, const Performance& performance, const std::function<void()>& catch_up,
                 const std::function<void(double flow)>& add_own);

  // With the limits that the case's tolerance allows.
  Settling settling() const;
  // How many times finer the ladder's next grid will be, and the most that the memory allows.
  double next_refinement() const;
  double room() const;

  // At this part's own nodes on a level, beyond the velocity and the pressure.
  virtual std::vector<io::Field> more_fields(int /*level*/) const { return {}; }
  // The model's own, once the summary has them.
  virtual void list_figures(FigureList& list) const = 0;
  virtual const std::optional<Failure>& failure() const = 0;
  virtual Convergence convergence() const = 0;

 private:
  std::int64_t steps_in(double time) const { return std::llround(time / timing().step); }
  std::int64_t expected_steps() const;
  std::vector<Figure> figures_of(const Summary& summary, Convergence state) const;
  std::int64_t judgement_after(std::int64_t step) const;

  Context context_;
  std::optional<GridFlow> on_grid_;
  std::optional<GridFingerprint> fingerprint_;
  std::optional<Probes> probes_;
  std::optional<Means> means_;
  std::vector<LineProfile> lines_;
  std::optional<io::VoxelFile> mesh_;
};

// With the plan, solver and summary of one model, and what follows from them alone.
template <class OwnPlan, class Solver, class OwnSummary>
class ModelOf : public Model {
 public:
  using OwnCase = decltype(OwnPlan::resolved);

  // A run that resumes gives its checkpoint, whose choices then hold.
  ModelOf(OwnCase setup, const Context& context, parallel::Archive* checkpoint = nullptr)
      : Model(context),
        asked_(setup),
        plan_(make_plan(with_choices_of(checkpoint, std::move(setup)), context)) {}

  const OwnCase& setup() const override { return plan_.resolved; }
  const OwnPlan& plan() const override { return plan_; }
  ResolvedCase resolved_case() const override { return write_case(plan_.resolved); }
  void advance(std::int64_t count) override { solver_->advance(count); }
  void keep(parallel::Archive& archive) override {
    Model::keep(archive);
    solver_->keep(archive);
  }
  const History& history() const override { return solver_->history(); }
  const OwnSummary& summary() const override { return summary_; }

 protected:
  const std::optional<Failure>& failure() const override { return solver_->failure(); }

  // All grids have one method, or they would not be one series.
  OwnCase next_case() const {
    OwnCase next = asked_;
    next.ladder = summary_.next;
    next.solver = setup().solver;
    next.time.step.reset();
    next.output = setup().output;
    return next;
  }

  OwnCase asked_;
  OwnPlan plan_;
  std::optional<Solver> solver_;
  OwnSummary summary_;

 private:
  static OwnCase with_choices_of(parallel::Archive* checkpoint, OwnCase setup) {
    if (checkpoint != nullptr) {
      adopt_choices(setup, *checkpoint);
    }
    return setup;
  }
};

}  // namespace bruit::lattice
