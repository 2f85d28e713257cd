#include "service/http/front_end.h"

#include <algorithm>
#include <array>
#include <utility>

#include <sys/socket.h>
#include <unistd.h>

#include "service/base/log.h"

namespace wary::http {

FrontEnd::~FrontEnd() {
  close(Clock::now());
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, *deadline_,
                      [&] { return std::ranges::none_of(clients_, &Client::busy); });
  for (const Client& client : clients_) {
    if (client.file >= 0) shutdown(client.file, SHUT_RDWR);
  }
}

void FrontEnd::start() {
  acceptor_.start([this](int file) { admit(file); });
}

void FrontEnd::close(Clock::time_point deadline) {
  acceptor_.close();
  const std::lock_guard guard(mutex_);
  if (!deadline_) deadline_ = deadline;
}

void FrontEnd::admit(int file) try {
  const std::lock_guard guard(mutex_);
  if (!make_room()) {
    throw std::runtime_error("all " + std::to_string(options_.max_connections) +
                             " connections are busy (--max-http-connections)");
  }
  std::list<Client> one;  // Listed only once it has a thread.
  Client& client = one.emplace_back(Client{file});
  client.thread = std::jthread([this, &client] { serve(client); });
  clients_.splice(clients_.end(), one);
} catch (const std::exception& error) {
  refuse(file, error.what());
  ::close(file);
}

// When all places are taken, the connection that has waited longest for a whole request loses its
// place. So idle and slow clients cannot keep out one that has something to ask.
bool FrontEnd::make_room() {
  clients_.remove_if([](const Client& client) { return client.file < 0; });
  std::size_t open = 0;
  Client* idlest = nullptr;
  for (Client& client : clients_) {
    if (client.cut) continue;
    ++open;
    if (client.busy) continue;
    if (idlest == nullptr || client.waiting_since < idlest->waiting_since) idlest = &client;
  }
  if (open < options_.max_connections) return true;
  // A thread whose connection was cut takes a moment to end; those are bounded too.
  if (idlest == nullptr || clients_.size() >= 2 * options_.max_connections + 64) return false;
  idlest->cut = true;
  shutdown(idlest->file, SHUT_RDWR);
  return true;
}

// With no thread, no new file and no wait for the client. So over TLS it says nothing.
void FrontEnd::refuse(int file, const std::string& why) const {
  options_.turned_away(503);
  log::warn("an HTTP connection was refused: " + why);
  if (options_.tls) return;
  const std::string body = error_response({StatusCode::kUnavailable, "", why}).body;
  const std::string reply =
      "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n"
      "Content-Type: application/json\r\nContent-Length: " +
      std::to_string(body.size()) + "\r\n\r\n" + body;
  send(file, reply.data(), reply.size(), MSG_NOSIGNAL);
  shutdown(file, SHUT_WR);
  std::array<char, 16 << 10> unwanted;  // Left unread, it would reset the connection.
  recv(file, unwanted.data(), unwanted.size(), 0);
}

void FrontEnd::serve(Client& client) {
  try {
    serve_connection(client.file, options_, budget_used_, [&](bool busy) {
      const std::lock_guard guard(mutex_);
      client.busy = busy;
      client.waiting_since = Clock::now();
      changed_.notify_all();
      return !deadline_ && !client.cut;
    });
  } catch (const std::exception& error) {  // Out of files or memory.
    refuse(client.file, error.what());
  }
  const std::lock_guard guard(mutex_);
  ::close(std::exchange(client.file, -1));
  client.busy = false;
  changed_.notify_all();
}

}  // namespace wary::http
