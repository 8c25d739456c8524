#include "run/stop_signals.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace bruit {
namespace {

std::atomic<std::time_t> signalled_at = 0;

// `timeout` and launchers may deliver one signal twice, so only a later SIGINT is a second Ctrl-C.
void note_signal(int number) {
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (!signalled_at.compare_exchange_strong(first, now) && number == SIGINT && now > first + 1) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action = {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) {
    sigaction(number, &action, nullptr);
  }
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    sigaction(SIGHUP, &action, nullptr);
  }
  // A limit on the size of files then fails a write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool has_stop_signal() {
  return signalled_at != 0;
}

}  // namespace bruit
