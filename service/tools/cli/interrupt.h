// Ctrl-C as an exception, for commands that have something to clean up.
#pragma once

namespace wary {

struct Interrupted {
  int signal;
};

// From now on, the first SIGINT, SIGTERM, SIGHUP or SIGPIPE is only noted. A second SIGINT, SIGTERM
// or SIGHUP kills as usual.
void defer_interrupts();

// Throws Interrupted if one has been noted.
void stop_if_interrupted();

}  // namespace wary
