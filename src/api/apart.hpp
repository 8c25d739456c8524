// Work on a thread of its own, so that it leaves no trace on the host program's: no count of OpenMP threads,
// no current GPU, and no idle pool that would hang a child after fork().
#pragma once

#include <cstdint>
#include <functional>

namespace bruit::api {

using Progress = std::function<bool(std::int64_t done, std::int64_t expected)>;

// Returns when work() has, and passes on its exception. work() is given a function for any one thread to
// call, which has `progress` called on this thread and gives its answer. Once that was false or an exception,
// it stays false, and the exception is thrown at the end.
void apart(const Progress& progress, const std::function<void(const Progress&)>& work);

inline void apart(const std::function<void()>& work) {
  apart({}, [&](const Progress&) { work(); });
}

}  // namespace bruit::api
