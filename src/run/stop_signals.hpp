// Signals that ask a run to write a checkpoint and leave.
#pragma once

namespace bruit {

// From now on SIGINT, SIGTERM, SIGHUP and SIGUSR1 are only noted. Another SIGINT, two seconds or more later,
// ends the process at once.
void catch_stop_signals();
bool has_stop_signal();

}  // namespace bruit
