// Compressible flow as a model: its solver and its results.
#pragma once

#include <filesystem>

#include "models/aero/summary.hpp"
#include "models/aero/values.hpp"

namespace bruit::aero {

class Model : public bruit::Model {
 public:
  // A run that resumes gives its checkpoint, whose time step then holds.
  Model(Case setup, const Context& context, parallel::Archive* checkpoint = nullptr);

  const Case& setup() const override { return plan_.resolved; }
  const Plan& plan() const { return plan_; }
  ResolvedCase resolved_case() const override { return write_case(setup()); }
  const Timing& timing() const override { return plan_.timing; }
  std::string plan_text() const override { return aero::plan_text(plan_); }

  void start() override { solver_.emplace(plan_, context_); }
  std::int64_t steps() const override { return solver_->steps(); }
  Completion completion() const override { return solver_->completion(); }
  std::int64_t next_pause(std::int64_t stride) const override { return solver_->next_pause(stride); }
  void advance(std::int64_t count) override { solver_->advance(count); }
  bool has_failed() const override { return solver_->has_failed(); }
  bool has_ended() const override { return solver_->has_ended(); }
  void keep(parallel::Archive& archive) override;
  std::size_t device_bytes() const override { return solver_->solver().device_bytes(); }

  std::string write_fields(const std::filesystem::path& folder, const std::string& stem) override;
  std::vector<std::string> result_names() const override;
  const Summary& finish(const Performance& performance) override;
  void write_results(OutputFolder& folder) const override;
  std::string summary_text() const override { return aero::summary_text(summary_, plan_); }
  report::Page report_page() const override;

 private:
  std::string surface_file(std::size_t patch) const;

  Context context_;
  Plan plan_;
  std::optional<Solver> solver_;
  std::int64_t resumed_cycles_ = 0;
  Summary summary_;
};

// Without `values`, only the grid's shape.
report::Picture flow_picture(const Plan& plan, const Summary& summary, NodeValues values);
std::vector<report::Block> surface_charts(const Solver& simulation);

}  // namespace bruit::aero
