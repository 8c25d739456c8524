// The share of the flow that a calibration wants for each outlet.
#pragma once

#include "models/vessel/circulation/vessel.hpp"
#include "studies/calibrate/calibrate.hpp"

namespace bruit::studies {

// For a message.
std::string names_of(const vessel::Vessel& vessel, const std::vector<int>& openings);

// Those of these outlets that have this name, or else that are in the group of this name.
std::vector<int> outlets_named(const std::string& name, const vessel::Vessel& vessel,
                               const std::vector<int>& outlets);

// `coronary` is the share of all coronary outlets, if it is known. Outlets without a share of their own
// divide one by their areas, within a group by its rule, and coronary ones by their conductances.
std::vector<double> read_shares(std::vector<NamedShare> shares, std::optional<double> coronary,
                                const vessel::Case& setup, const vessel::Vessel& vessel,
                                const std::vector<int>& outlets);

}  // namespace bruit::studies
