// Which shells lie inside which.
#pragma once

#include <cstddef>
#include <vector>

#include "geometry/closing/shell.hpp"

namespace bruit::geometry::closing {

// For each closed shell, the others that enclose it. Shells that are seen to cut each other are refused.
std::vector<std::vector<std::size_t>> find_hosts(const std::vector<Shell>& shells);

}  // namespace bruit::geometry::closing
