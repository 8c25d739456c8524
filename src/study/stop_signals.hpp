// Signals that ask a run to write a checkpoint and leave.
#pragma once

namespace bruit::study {

// From now on SIGINT, SIGTERM and SIGUSR1 are only noted. A second SIGINT ends the process at once.
void catch_stop_signals();
bool has_stop_signal();

}  // namespace bruit::study
