// Matches a case's inlets and outlets to the openings that its geometry turned out to have.
#pragma once

#include <functional>

#include "lattice/load_shape.hpp"
#include "models/vessel/case/case.hpp"

namespace bruit::vessel {

// Without the separate lumens in which the case names no opening.
lattice::LoadedShape lumens_in_use(const Case& setup, lattice::LoadedShape loaded);

// Gives the centre lines for conditions that are right at the inlets.
using Tracer = std::function<const geometry::CentreLines&(const std::vector<Condition>&)>;

// One condition for each opening, in the openings' order, with names that differ. Openings are in metres.
// Only groups that go by the vessel's branches need the tracer.
std::vector<Condition> assign_conditions(const Case& setup, const std::vector<geometry::Opening>& openings,
                                         const Tracer& trace = {});

// The opening's centre as a case file gives it, "[x, y, z]", rounded to about a hundredth of its radius.
std::string centre_text(const geometry::Opening& opening, const LengthUnit& unit);

}  // namespace bruit::vessel
