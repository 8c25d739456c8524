#include "models/vessel/circulation/capacitors.hpp"

#include "models/vessel/circulation/steering.hpp"

namespace bruit::vessel {

Capacitors::Capacitors(const Vessel& vessel, const lattice::Scales& scales)
    : pressure_unit_(scales.pressure()), last_pressures_(vessel.opening_count()) {
  const int openings = device_suffices(vessel) ? vessel.opening_count() : 0;
  for (int k = 0; k < openings; ++k) {
    if (const auto* own = vessel.rule<Windkessel>(k); own != nullptr && own->compliance > 0) {
      capacitors_.push_back({k, own->compliance});
    }
  }
}

void Capacitors::charge(std::vector<Terminal>& terminals, std::span<const double> volumes) {
  auto volume = volumes.begin();
  for (const auto& [k, compliance] : capacitors_) {
    terminals[k].capacitor = last_pressures_[k] = *volume++ / compliance / pressure_unit_;
  }
}

std::vector<double> Capacitors::drift(const std::vector<Terminal>& terminals) const {
  std::vector<double> drift;
  drift.reserve(capacitors_.size());
  for (const auto& [k, compliance] : capacitors_) {
    drift.push_back(compliance * pressure_unit_ * (terminals[k].capacitor - last_pressures_[k]));
  }
  return drift;
}

std::vector<double> Capacitors::volumes_after(const std::vector<Terminal>& terminals,
                                              std::span<const double> jump) const {
  std::vector<double> volumes;
  volumes.reserve(capacitors_.size());
  for (const auto& [k, compliance] : capacitors_) {
    volumes.push_back(compliance * pressure_unit_ * terminals[k].capacitor +
                      (jump.empty() ? 0 : jump[volumes.size()]));
  }
  return volumes;
}

}  // namespace bruit::vessel
