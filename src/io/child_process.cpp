#include "io/child_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <memory>
#include <string>

#include "core/error.hpp"

namespace bruit::io {
namespace {

[[noreturn]] void serve(Pipe pipe, const std::function<void()>& work,
                        const std::function<void(Pipe&)>& carry) {
  // A crash is an answer here, so it leaves no core file and wakes none of the host's handlers.
  prctl(PR_SET_DUMPABLE, 0);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGPROF}) {
    std::signal(number, SIG_DFL);
  }
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  std::string refusal;
  try {
    work();
  } catch (const InputError& error) {
    refusal = error.what();
  } catch (...) {
    _exit(1);
  }
  pipe.carry(refusal);
  if (refusal.empty()) {
    carry(pipe);
  }
  _exit(0);
}

}  // namespace

void Pipe::carry_bytes(void* bytes, std::size_t count) {
  for (auto* next = static_cast<char*>(bytes); count > 0 && !broken_;) {
    const ssize_t done =
        TEMP_FAILURE_RETRY(sends_ ? ::write(descriptor_, next, count) : ::read(descriptor_, next, count));
    broken_ = done <= 0;
    next += broken_ ? 0 : done;
    count -= done;
  }
}

bool run_in_child(const std::function<void()>& work, const std::function<void(Pipe&)>& carry) {
  std::array ends{-1, -1};
  pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const int failure = errno;
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0) {
    serve(Pipe(ends[1], true), work, carry);
  }
  const auto finish = [&](const pid_t* process) {
    close(ends[0]);
    if (*process > 0) {
      TEMP_FAILURE_RETRY(waitpid(*process, nullptr, 0));
    }
  };
  const std::unique_ptr<pid_t, decltype(finish)> guard(&child, finish);
  if (child < 0) {
    throw ResourceError(
        fmt::format("a process to read a file cannot be started: {}", std::strerror(failure)));
  }
  Pipe pipe(ends[0], false);
  std::string refusal;
  pipe.carry(refusal);
  if (!refusal.empty() && !pipe.is_broken()) {
    throw InputError(refusal);
  }
  carry(pipe);
  return !pipe.is_broken();
}

void limit_child(double bytes) {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  // A limit that the user has set is never raised.
  static const rlimit given = [] {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    return limit;
  }();
  const rlimit memory{std::min(given.rlim_cur, static_cast<rlim_t>(pages * getpagesize() + 128e6 + bytes)),
                      given.rlim_max};
  setrlimit(RLIMIT_AS, &memory);
  const itimerval time{{}, {static_cast<time_t>(2 + bytes / 2e7), 0}};
  setitimer(ITIMER_PROF, &time, nullptr);
}

}  // namespace bruit::io
