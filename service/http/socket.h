// One accepted connection, plain or TLS, on which no wait outlasts a deadline.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <string_view>

struct ssl_ctx_st;
struct ssl_st;

namespace wary::http {

// For one thread, which blocks SIGPIPE; but any may call cut() and peer_gone().
class Socket {
 public:
  using Clock = std::chrono::steady_clock;

  // Owns `file`, which is non-blocking. `tls` may be null; the first read makes the handshake.
  Socket(int file, ssl_ctx_st* tls);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  // For all the reads and writes from now on, together.
  void allow(Clock::duration time) { deadline_ = Clock::now() + time; }
  bool out_of_time() const { return Clock::now() >= deadline_; }

  // Whether anything comes before the deadline, be it only the connection's end.
  bool await_input();
  // 0 at the end, on an error, and at the deadline.
  std::size_t read(char* into, std::size_t most);
  bool write(std::string_view bytes);

  // Says that no more will be written, and discards what comes until the peer closes or the
  // deadline. Closing on unread bytes would reset the connection, and lose the last reply.
  void linger();

  bool peer_gone() const;
  // Ends every wait, now and later.
  void cut() const;

 private:
  bool await(short events) const;
  bool await_retry(int result, short plain_events) const;

  int file_;
  ssl_st* tls_ = nullptr;
  Clock::time_point deadline_;
  std::array<char, 16 << 10> buffer_;
  std::string_view unread_;  // In buffer_.
};

}  // namespace wary::http
