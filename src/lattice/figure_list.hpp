// Lists the figures of a finished grid, each with how far it may be from having settled.
#pragma once

#include "lattice/summary.hpp"

namespace bruit::lattice {

class FigureList {
 public:
  // Starts with the openings and their drops. Both must outlive the list.
  FigureList(const Summary& summary, const History& history, const Convergence& convergence);

  // Of an opening or a section.
  void add_plane(const Figure::Path& path, const Series& flow, const Series& pressure, bool is_outlet);
  // Between two pressures with the same times.
  void add_drop(const Figure::Path& path, const Summary::Drop& drop, const Series& from, const Series& to);
  // The mean of a series.
  void add_mean(Figure::Path path, Figure::Kind kind, const Series& series,
                std::optional<double> judged_size);
  // One without a history, which is taken to be as unsettled as the drops.
  void add(Figure::Path path, Figure::Kind kind, double value, bool is_judged);
  // One of two pressures, whose shortfall from 1 is as unsettled as the drops.
  void add_ratio(Figure::Path path, double value);
  // Keeps round-off in figures that should be zero from being judged against itself.
  void set_least_size(Figure::Kind kind, double size);
  // For all figures of a drop, as a share of each.
  void set_least_error(const Summary::Drop& drop, double share);
  void set_least_error(Figure::Kind kind, double share);

  const std::vector<Figure>& figures() const { return figures_; }

 private:
  Figure figure_of(Figure::Path path, Figure::Kind kind, const Series& series,
                   double Statistics::*part) const;
  double size_of(const Series& series) const;

  const Convergence& convergence_;
  bool only_sloshes_ = false;
  std::vector<Figure> figures_;
};

}  // namespace bruit::lattice
