// The size in SI of one lattice unit of each kind.
#pragma once

namespace bruit::blood {

struct Scales {
  double spacing = 1;
  double step = 1;
  double density = 1;

  double velocity() const { return spacing / step; }
  double viscosity() const { return spacing * velocity(); }  // kinematic
  double pressure() const { return density * velocity() * velocity(); }
  double volume() const { return spacing * spacing * spacing; }
  double flow() const { return volume() / step; }
  double resistance() const { return pressure() / flow(); }
};

}  // namespace bruit::blood
