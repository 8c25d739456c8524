#include "blood/waveform.hpp"

#include <algorithm>
#include <cmath>

namespace bruit::blood {

double Waveform::at(double time) const {
  return samples_.at(steady() ? 0 : time - period() * std::floor(time / period()));
}

double Waveform::peak() const {
  const Statistics range = samples_.over({0, period()});
  return std::max(-range.min, range.max);
}

}  // namespace bruit::blood
