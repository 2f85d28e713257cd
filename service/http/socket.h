// An accepted socket, plain or TLS, as a blocking stream for Beast.
//
// Asio has deadlines only for asynchronous operations. So each read or write starts one, and runs
// the socket's own event loop until it ends. Beast's timed stream would close the socket at the
// deadline, and leave no way to tell the client why.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>

#include "service/http/connection.h"

namespace wary::http {

namespace asio = boost::asio;
using boost::system::error_code;

// For one thread.
class Socket {
 public:
  // Borrows `file`. `tls` may be null.
  Socket(int file, ssl_ctx_st* tls) {
    if (tls != nullptr) {
      SSL_CTX_up_ref(tls);
      asio::ssl::context context(tls);  // Gives that reference back.
      tls_.emplace(socket_, context);
    }
    socket_.assign({AF_UNSPEC, 0}, file);
    std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored_);  // Not if Unix.
  }
  ~Socket() { std::ignore = socket_.release(ignored_); }

  // For all the operations from now on, together.
  void allow(Clock::duration time) { deadline_ = Clock::now() + time; }
  bool out_of_time() const { return Clock::now() >= deadline_; }

  bool handshake() {
    error_code error;
    if (tls_) run(error, [&](auto done) { tls_->async_handshake(tls_->server, done); });
    return !error;
  }

  std::size_t read_some(const auto& into, error_code& error) {
    return run(error, [&](auto done) {
      tls_ ? tls_->async_read_some(into, done) : socket_.async_read_some(into, done);
    });
  }
  std::size_t write_some(const auto& from, error_code& error) {
    return run(error, [&](auto done) {
      tls_ ? tls_->async_write_some(from, done) : socket_.async_write_some(from, done);
    });
  }
  // Beast wants these throwing forms declared, and never calls them.
  std::size_t read_some(const auto& into);
  std::size_t write_some(const auto& from);

  // Says that no more will be written, and discards what comes until the peer closes or the
  // deadline. Closing on unread bytes would reset the connection, and lose the last reply.
  void linger() {
    if (tls_) run(ignored_, [&](auto done) { tls_->async_shutdown(done); });
    tls_.reset();
    std::ignore = socket_.shutdown(asio::socket_base::shutdown_send, ignored_);
    std::array<char, 16 << 10> unwanted;
    while (read_some(asio::buffer(unwanted), ignored_) > 0) continue;
  }

 private:
  using Plain = asio::generic::stream_protocol::socket;

  template <class Start>
  std::size_t run(error_code& error, const Start& start) {
    std::size_t moved = 0;
    error = asio::error::timed_out;
    if (out_of_time()) return moved;
    loop_.restart();
    start([&](error_code outcome, std::size_t bytes = 0) {
      error = outcome;
      moved = bytes;
    });
    // A TLS operation has several steps, and each must be cancelled.
    for (loop_.run_until(deadline_); !loop_.stopped(); loop_.run_one()) socket_.cancel();
    return moved;
  }

  asio::io_context loop_{1};
  Plain socket_{loop_};
  std::optional<asio::ssl::stream<Plain&>> tls_;
  Clock::time_point deadline_;
  error_code ignored_;
};

}  // namespace wary::http
