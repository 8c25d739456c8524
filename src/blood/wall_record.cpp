#include "blood/wall_record.hpp"

#include "blood/wall_indices.hpp"

namespace bruit::blood {

WallRecord::WallRecord(VesselFlow& flow, const VesselGrid& grid, geometry::Mesh wall)
    : flow_(flow),
      grid_(grid.voxels.grid()),
      wall_(std::move(wall)),
      meter_(flow.solver(), grid.voxels, grid.in_extension, geometry::choose_sites(wall_, grid_)),
      running_{meter_.make_sums()},
      whole_{meter_.make_sums()} {}

void WallRecord::sample(double steps) {
  meter_.add_to(running_.sums, steps);
  running_.steps += steps;
  running_.gauge += steps * flow_.gauge();
}

void WallRecord::end_stretch() {
  std::swap(running_, whole_);
  running_.sums.clear();
  running_.steps = 0;
  running_.gauge = 0;
}

void WallRecord::keep(parallel::Archive& archive) {
  std::vector<double> fingerprint = {static_cast<double>(meter_.sites().size()), 0};
  for (std::size_t k = 0; k < meter_.sites().size(); ++k) {
    fingerprint[1] +=
        dot(grid_.to_grid(meter_.sites()[k].position), Vec3{1, 1.3, 1.7}) * static_cast<double>(1 + k % 97);
  }
  const auto is_near = [](double a, double b) { return std::abs(a - b) < 0.01; };
  if (archive.restores && !std::ranges::equal(fingerprint, archive.numbers["wall.sites"], is_near)) {
    return;
  }
  archive.keep("wall.sites", fingerprint);
  for (Stretch* stretch : {&running_, &whole_}) {
    const std::string name = stretch == &running_ ? "wall.running" : "wall.whole";
    archive.keep(name + ".steps", stretch->steps);
    archive.keep(name + ".gauge", stretch->gauge);
    archive.slices.push_back({name, flow_.solver().device(), stretch->sums.data(), stretch->sums.bytes()});
  }
}

std::vector<const WallRecord::Stretch*> WallRecord::stretches_of(Span span) const {
  if (span == Span::last_cycle) {
    return {whole_.steps > 0 ? &whole_ : &running_};
  }
  return span == Span::instant ? std::vector<const Stretch*>() : std::vector{&whole_, &running_};
}

double WallRecord::steps_in(Span span) const {
  double steps = 0;
  for (const Stretch* stretch : stretches_of(span)) {
    steps += stretch->steps;
  }
  return steps;
}

WallFindings WallRecord::findings(Span span) {
  lbm::WallMeter::Sums present = meter_.make_sums();
  meter_.add_to(present, 1);
  const std::vector<lbm::WallSums> now = meter_.read(present);
  const double steps = steps_in(span);
  if (steps == 0) {
    return wall_indices(wall_, grid_, flow_.scales(), meter_.sites(), now, now, flow_.gauge());
  }
  std::vector<lbm::WallSums> means(now.size());
  double gauge = 0;
  for (const Stretch* stretch : stretches_of(span)) {
    const std::vector<lbm::WallSums> sums = meter_.read(stretch->sums);
    for (std::size_t k = 0; k < means.size(); ++k) {
      means[k] = means[k] + sums[k] * (1 / steps);
    }
    gauge += stretch->gauge / steps;
  }
  return wall_indices(wall_, grid_, flow_.scales(), meter_.sites(), now, means, gauge);
}

}  // namespace bruit::blood
