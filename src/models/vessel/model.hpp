// The flow through a vessel as a model: its solver, the monitors beside it, and its results.
#pragma once

#include "lattice/model.hpp"
#include "models/vessel/circulation/solver.hpp"
#include "models/vessel/findings/energy.hpp"
#include "models/vessel/findings/film.hpp"
#include "models/vessel/findings/necks.hpp"
#include "models/vessel/findings/peak_speeds.hpp"
#include "models/vessel/findings/sections.hpp"
#include "models/vessel/findings/streamlines.hpp"
#include "models/vessel/findings/tracers.hpp"
#include "models/vessel/findings/wall_shear.hpp"
#include "models/vessel/plan.hpp"
#include "models/vessel/summary.hpp"

namespace bruit::vessel {

class Model : public lattice::ModelOf<Plan, Solver, Summary> {
 public:
  using ModelOf::ModelOf;

  void start() override;
  std::vector<Monitor*> monitors() override;
  std::size_t device_bytes() const override;

  const Summary& finish(const Performance& performance) override;
  std::vector<std::string> result_names() const override;
  void write_results(OutputFolder& folder) const override;
  std::string summary_text() const override { return vessel::summary_text(summary_); }
  report::Page report_page() const override;
  std::string plan_text() const override;
  double cost_of_next_grid() const override;
  std::function<std::unique_ptr<bruit::Model>()> next_grid() const override;

  // After finish(), and none if the flow has failed.
  const std::optional<Findings>& findings() const { return findings_; }

 private:
  lattice::Convergence convergence() const override;
  void list_figures(lattice::FigureList& list) const override;
  void gather_findings(double flow);
  void gather_motion();
  void gather_measures();
  void start_findings();
  std::vector<io::Field> more_fields(int level) const override;
  bool has_motion() const {
    return plan_.vessel.wall_moves() || (plan_.vessel.wall() != nullptr && setup().wall);
  }

  std::optional<Sections> sections_;
  std::optional<WallShear> wall_shear_;
  std::optional<Streamlines> streamlines_;
  std::optional<PeakSpeeds> peak_speeds_;
  std::optional<PanelPressures> panel_pressures_;
  std::optional<Energy> energy_;
  std::optional<Necks> necks_;
  std::optional<Tracers> tracers_;
  std::optional<Film> film_;
  std::optional<Findings> findings_;
};

}  // namespace bruit::vessel
