// Parts as threads of one process, each with its own device.
#pragma once

#include <functional>

#include "parallel/team.hpp"

namespace bruit::parallel {

// Calls work() for each part at once. If one throws, all stop, and the first error is thrown again here.
void run_as_threads(int parts, const std::function<void(const Team&)>& work);

}  // namespace bruit::parallel
