// Skips the slow charging of the Windkessels.
//
// The capacitors' distance x from their periodic state obeys C dx/dt = -Y x, where Y is the conductance
// of the resistors around them. With z = Y T / C, a drift d over one period T leaves x = -d / (e^z - 1).
// That is approximated by -d / (z (1 + z/4)^2), whose three factors are each a small star network.
#pragma once

#include "models/vessel/circulation/vessel.hpp"

namespace bruit::vessel {

// What to add to each opening's capacitor pressure, given how much each rose over the last period.
std::vector<double> jump_to_periodic(const Vessel& vessel, const std::vector<double>& drift);

}  // namespace bruit::vessel
