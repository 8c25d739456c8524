// Parts as the processes that an MPI launcher has started.
#pragma once

#include <functional>

#include "parallel/team.hpp"

namespace bruit::parallel {

bool is_under_launcher();

// Starts MPI, calls work() for this process's part, and ends MPI. If any part throws, all stop: the lowest
// that failed throws its error again here, and the others throw Abandoned.
void run_as_rank(const std::function<void(const Team&)>& work);

}  // namespace bruit::parallel
