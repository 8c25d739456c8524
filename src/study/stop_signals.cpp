#include "study/stop_signals.hpp"

#include <atomic>
#include <csignal>

namespace bruit::study {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) {
    struct sigaction action = {};
    action.sa_handler = [](int) { signalled = true; };
    action.sa_flags = static_cast<int>(number == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART);
    sigaction(number, &action, nullptr);
  }
  // A limit on the size of files then fails a write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool has_stop_signal() {
  return signalled;
}

}  // namespace bruit::study
