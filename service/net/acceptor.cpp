#include "service/net/acceptor.h"

#include <cerrno>
#include <chrono>
#include <string>
#include <system_error>
#include <utility>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "service/base/log.h"

namespace wary {
namespace {

constexpr std::chrono::milliseconds kPauseWhenShort{100};

}  // namespace

void Acceptor::start(Take take) {
  thread_ = std::thread([this, kept = std::move(take)] { serve(kept); });
}

void Acceptor::close() {
  for (const int file : listening_) shutdown(file, SHUT_RDWR);  // Wakes the thread.
  if (thread_.joinable()) thread_.join();
  for (const int file : std::exchange(listening_, {})) ::close(file);
}

void Acceptor::serve(const Take& take) const {
  std::vector<pollfd> watched(listening_.size());
  for (std::size_t i = 0; i < watched.size(); ++i) watched[i] = {listening_[i], POLLIN, 0};
  for (bool is_short = false;;) {
    if (poll(watched.data(), watched.size(), -1) <= 0) continue;
    for (const pollfd& each : watched) {
      if ((each.revents & POLLHUP) != 0) return;
      if (each.revents == 0) continue;
      const int file = accept4(each.fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      const int error = errno;
      if (file >= 0) {
        is_short = false;
        take(file);
      } else if (error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOBUFS) {
        if (!std::exchange(is_short, true)) {
          log::warn("new connections must wait: " + std::generic_category().message(error));
        }
        std::this_thread::sleep_for(kPauseWhenShort);
      }
    }
  }
}

}  // namespace wary
