#include "models/vessel/findings/wall_shear.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bruit::vessel {

WallShear::WallShear(const lattice::Flow& flow, const geometry::Mesh& wall, double period)
    : flow_(flow),
      is_periodic_(period > 0),
      schedule_(period, flow.time_step()),
      reader_(flow.on(wall)),
      running_(reader_.make_sums()),
      whole_(reader_.make_sums()) {}

void WallShear::sample() {
  reader_.add_to(running_, static_cast<double>(schedule_.steps_since_last(flow_.steps())));
  if (schedule_.ends_stretch(flow_.steps())) {
    std::swap(running_, whole_);
    running_.values.clear();
    running_.steps = 0;
    running_.gauge = 0;
  }
}

void WallShear::keep(parallel::Archive& archive) {
  std::vector<double> fingerprint = reader_.fingerprint();
  const auto is_near = [](double a, double b) { return std::abs(a - b) < 0.01; };
  if (!archive.restores || std::ranges::equal(fingerprint, archive.numbers["wall.sites"], is_near)) {
    archive.keep("wall.sites", fingerprint);
    reader_.keep(archive, "wall.running", running_);
    reader_.keep(archive, "wall.whole", whole_);
  }
}

// Over the last whole cycle, or both stretches of a flow that fluctuates, or else at this instant.
void WallShear::add_to(Findings& findings, const Window& window) {
  const double wanted = (window.to - window.from) / flow_.time_step();
  std::vector<const lattice::WallReader::Sums*> stretches;
  if (is_periodic_) {
    stretches = {whole_.steps > 0 ? &whole_ : &running_};
  } else if (wanted > 0) {
    stretches = {&whole_, &running_};
  }
  findings.wall = reader_.read(stretches);
  double steps = 0;
  for (const lattice::WallReader::Sums* stretch : stretches) {
    steps += stretch->steps;
  }
  findings.is_partial = findings.is_partial || steps < (is_periodic_ ? 0.97 : 0.4) * wanted;
}

}  // namespace bruit::vessel
