// Parts as the processes that an MPI launcher has started.
#pragma once

#include <exception>
#include <functional>

#include "parallel/team.hpp"

namespace bruit::parallel {

bool is_under_launcher();

// Starts MPI, calls work() for this process's part, ends MPI, and gives work's exit status. If any part
// throws, all stop: the lowest that failed calls report(), and all give the status that it returns.
int run_as_rank(const std::function<int(const Team&)>& work,
                const std::function<int(const std::exception_ptr&)>& report);

}  // namespace bruit::parallel
