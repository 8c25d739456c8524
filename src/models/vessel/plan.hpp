// From a vessel's case to its grid, time step and method.
#pragma once

#include "lattice/load_shape.hpp"
#include "lattice/plan.hpp"
#include "models/vessel/case/case.hpp"
#include "models/vessel/circulation/forecast.hpp"
#include "models/vessel/circulation/grid.hpp"
#include "models/vessel/circulation/pacing.hpp"
#include "models/vessel/circulation/shortcut.hpp"
#include "models/vessel/findings/section_plan.hpp"

namespace bruit::vessel {

// If the shape is too large to be a blood vessel, says so with the unit that would make it one.
std::optional<std::string> doubt_about_size(const geometry::Shape& shape, const LengthUnit& unit);

// The unit in which the shape's largest opening would be most like an artery's.
std::string likely_unit(const geometry::Shape& shape, const LengthUnit& unit);

struct Plan : lattice::Plan {
  Case resolved;  // with every automatic choice filled in
  Vessel vessel;
  Forecast forecast;
  Grid grid;
  Pacing pacing;
  std::size_t warnings_of_input = 0;  // the first ones, which hold for any grid
  Shortcut shortcut = Shortcut::none;
  lattice::Drift marching_drift = {};  // once an implicit solution has been given up
  SectionPlan sections = {};
  geometry::Mesh wall = {};  // without its caps; empty for no wall shear
};

// Throws InputError if the fluid is blood and the shape is too large to be its vessel.
lattice::LoadedShape load_checked_vessel(const Case& setup);

// With its conditions. What loading it found is added to the case's warnings, notes and regions.
Vessel make_vessel(Case& setup);

// Gives the case the choices that its first run made.
void adopt_choices(Case& setup, parallel::Archive& checkpoint);

// Does every check of the input, and builds the grid. Throws ResourceError at once if that would not fit in
// the device's memory or the host's.
Plan make_plan(Case setup, const Context& context);

}  // namespace bruit::vessel
