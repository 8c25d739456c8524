// The numbers that the scheme's formulas take, in any number type.
#pragma once

#include "gas/scheme/state.hpp"

namespace bruit::gas {

template <class Real>
struct Scheme {
  Real gamma = 1.4;
  Real inverse_courant = 0;  // of local time steps
  Real inverse_step = 0;     // or of one step for all cells
  Real second_smoothing = 0;
  Real fourth_smoothing = 0;
  Real sutherland = 0;  // his temperature
  Real conduction = 0;  // the conductivity over the viscosity
  bool viscous = false;
  bool axisymmetric = false;
  bool dual_time = false;

  // Without these an iteration needs fewer phases and less memory, so kernels have a form without them.
  BRUIT_INLINE bool is_lean() const { return !viscous && !axisymmetric && !dual_time; }

  template <class To>
  Scheme<To> as() const {
    return {To(gamma),      To(inverse_courant), To(inverse_step), To(second_smoothing), To(fourth_smoothing),
            To(sutherland), To(conduction),      viscous,          axisymmetric,         dual_time};
  }
};

// What differs between the cases that are solved side by side, or changes between launches.
template <class Real>
struct Freestream {
  Vec2<Real> velocity = {0, 0};  // of the free stream
  Real viscosity = 0;            // there
  Real circulation = 0;          // clockwise
  Real time_rate = 0;            // the weight of the new state in the derivative of a dual time step
  bool active = true;

  template <class To>
  Freestream<To> as() const {
    return {velocity.template as<To>(), To(viscosity), To(circulation), To(time_rate), active};
  }
};

}  // namespace bruit::gas
