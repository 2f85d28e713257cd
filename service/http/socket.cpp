#include "service/http/socket.h"

#include <algorithm>
#include <cerrno>
#include <new>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace wary::http {

Socket::Socket(int file, ssl_ctx_st* tls) : file_(file) {
  // A reply's head and body are two writes, and the second must not wait for an ACK.
  const int yes = 1;
  setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  if (tls == nullptr) return;
  tls_ = SSL_new(tls);
  if (tls_ == nullptr || SSL_set_fd(tls_, file) != 1) {
    SSL_free(tls_);
    close(file);
    throw std::bad_alloc();
  }
  SSL_set_accept_state(tls_);
}

Socket::~Socket() {
  SSL_free(tls_);
  close(file_);
}

bool Socket::await(short events) const {
  for (pollfd watched{file_, events, 0}; !out_of_time();) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
    const int ready = poll(&watched, 1, std::max<int>(0, left.count()));
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) break;
  }
  return false;
}

// After a read or write that moved nothing: whether to try it again.
bool Socket::await_retry(int result, short plain_events) const {
  if (tls_ == nullptr) {
    return result < 0 && (errno == EAGAIN || errno == EINTR) && await(plain_events);
  }
  const int error = SSL_get_error(tls_, result);
  ERR_clear_error();
  return (error == SSL_ERROR_WANT_READ && await(POLLIN)) ||
         (error == SSL_ERROR_WANT_WRITE && await(POLLOUT));
}

bool Socket::await_input() {
  return !unread_.empty() || (tls_ != nullptr && SSL_has_pending(tls_) == 1) || await(POLLIN);
}

std::size_t Socket::read(char* into, std::size_t most) {
  while (unread_.empty()) {
    if (out_of_time()) return 0;
    const int got = tls_ != nullptr ? SSL_read(tls_, buffer_.data(), buffer_.size())
                                    : recv(file_, buffer_.data(), buffer_.size(), 0);
    if (got > 0) {
      unread_ = {buffer_.data(), static_cast<std::size_t>(got)};
    } else if (!await_retry(got, POLLIN)) {
      return 0;
    }
  }
  const std::size_t count = unread_.copy(into, most);
  unread_.remove_prefix(count);
  return count;
}

bool Socket::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const int size = std::min<std::size_t>(bytes.size(), 1 << 20);
    const int sent =
        tls_ != nullptr ? SSL_write(tls_, bytes.data(), size) : send(file_, bytes.data(), size, 0);
    if (sent > 0) {
      bytes.remove_prefix(sent);
    } else if (!await_retry(sent, POLLOUT)) {
      return false;
    }
  }
  return true;
}

void Socket::linger() {
  if (tls_ != nullptr && SSL_is_init_finished(tls_) == 1) SSL_shutdown(tls_);
  shutdown(file_, SHUT_WR);
  while (await(POLLIN) && recv(file_, buffer_.data(), buffer_.size(), 0) > 0) continue;
}

bool Socket::peer_gone() const {
  pollfd watched{file_, POLLRDHUP, 0};
  return poll(&watched, 1, 0) > 0;
}

void Socket::cut() const { shutdown(file_, SHUT_RDWR); }

}  // namespace wary::http
