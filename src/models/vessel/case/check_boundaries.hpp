// Whether a case's inlets and outlets can hold together.
#pragma once

#include "models/vessel/svzerod/join_circuit.hpp"

namespace bruit::vessel {

// Refuses flows that run the wrong way, shares that do not add up, and a case in which nothing sets a
// pressure. `listed` outlets have Windkessels from a file, and are not among the rules.
void check_boundaries(const std::vector<Ruled>& rules, std::size_t listed);

}  // namespace bruit::vessel
