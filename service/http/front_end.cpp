#include "service/http/front_end.h"

#include <algorithm>
#include <array>
#include <utility>

#include <sys/socket.h>
#include <unistd.h>

#include "service/base/log.h"
#include "service/http/conversation.h"
#include "service/http/errors.h"

namespace wary::http {

FrontEnd::FrontEnd(Site site, std::vector<int> listening)
    : site_(std::move(site)), acceptor_(std::move(listening)) {}

FrontEnd::~FrontEnd() {
  close(Socket::Clock::now());
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, deadline_, [&] {
    return std::none_of(connections_.begin(), connections_.end(),
                        [](const Connection& each) { return each.socket && each.busy; });
  });
  for (const Connection& each : connections_) {
    if (each.socket) each.socket->cut();
  }
  lock.unlock();
  for (Connection& each : connections_) each.thread.join();
}

void FrontEnd::start() {
  acceptor_.start([this](int file) { admit(file); });
}

void FrontEnd::close(Socket::Clock::time_point deadline) {
  {
    const std::lock_guard guard(mutex_);
    if (std::exchange(closed_, true)) return;
  }
  deadline_ = deadline;
  acceptor_.close();
}

void FrontEnd::admit(int file) {
  const std::lock_guard guard(mutex_);
  if (!make_room()) return refuse(file);
  Connection& connection = connections_.emplace_back();
  try {
    connection.socket.emplace(file, site_.tls.get());
    connection.thread = std::thread([this, &connection] { serve(connection); });
  } catch (const std::exception& error) {
    log::warn(std::string("cannot take an HTTP connection: ") + error.what());
    connections_.pop_back();
  }
}

// When all places are taken, the connection that has waited longest for a whole request loses its
// place. So idle and slow clients cannot keep out one that has something to ask.
bool FrontEnd::make_room() {
  connections_.remove_if([](Connection& each) {
    if (!each.socket) each.thread.join();
    return !each.socket;
  });
  std::size_t open = 0;
  Connection* idlest = nullptr;
  for (Connection& each : connections_) {
    if (each.cut) continue;
    ++open;
    if (!each.busy && (idlest == nullptr || each.waiting_since < idlest->waiting_since)) {
      idlest = &each;
    }
  }
  if (open < site_.max_connections) return true;
  // A thread whose connection was cut takes a moment to end; those are bounded too.
  if (idlest == nullptr || connections_.size() >= 2 * site_.max_connections + 64) return false;
  idlest->cut = true;
  idlest->socket->cut();
  return true;
}

// Without waiting for the client, so over TLS it only hangs up.
void FrontEnd::refuse(int file) const {
  const std::string body = error_response(503, StatusCode::kUnavailable,
                                          "all " + std::to_string(site_.max_connections) +
                                              " connections are busy (--max-http-connections)")
                               .body;
  site_.turned_away(503);
  if (!site_.tls) {
    const std::string reply =
        "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n"
        "Content-Type: application/json\r\nContent-Length: " +
        std::to_string(body.size()) + "\r\n\r\n" + body;
    send(file, reply.data(), reply.size(), 0);
    shutdown(file, SHUT_WR);
    std::array<char, 16 << 10> unwanted;  // Left unread, it would reset the connection.
    recv(file, unwanted.data(), unwanted.size(), 0);
  }
  ::close(file);
}

void FrontEnd::serve(Connection& connection) {
  try {
    converse(site_, *connection.socket, [&](bool busy) {
      const std::lock_guard guard(mutex_);
      connection.busy = busy;
      connection.waiting_since = Socket::Clock::now();
      if (closed_) changed_.notify_all();
      return !closed_ && !connection.cut;
    });
  } catch (const std::exception& error) {
    log::error("an HTTP connection failed: " + quote(error.what()));
  }
  const std::lock_guard guard(mutex_);
  connection.socket.reset();
  changed_.notify_all();
}

}  // namespace wary::http
