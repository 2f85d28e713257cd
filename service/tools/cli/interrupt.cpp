#include "service/tools/cli/interrupt.h"

#include <atomic>
#include <csignal>

namespace wary {
namespace {

std::atomic<int> noted_signal{0};

}  // namespace

void defer_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    action.sa_handler = [](int received) { noted_signal = received; };
    action.sa_flags = signal == SIGPIPE ? SA_RESTART : SA_RESTART | SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

void stop_if_interrupted() {
  if (noted_signal != 0) throw Interrupted{noted_signal};
}

}  // namespace wary
