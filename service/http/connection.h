// One connection's requests and replies, and the rules that they are held to.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <vector>

#include "service/http/hosts.h"
#include "service/http/routes.h"
#include "service/net/token.h"

struct ssl_ctx_st;

namespace wary::http {

using Clock = std::chrono::steady_clock;

// Of each body, not counted against the budget: large uploads must not keep out everyday ticks.
inline constexpr std::size_t kFreeBodyBytes = 256 << 10;

// What one address serves, and to whom.
struct Options {
  std::vector<Route> routes;
  Hosts hosts;
  Token token;
  std::shared_ptr<ssl_ctx_st> tls;  // Null: plain.

  std::size_t max_connections = 256;
  std::size_t max_body_bytes = 8 << 20;          // Uncompressed.
  std::size_t body_budget_bytes = 512 << 20;     // For all the bodies in hand.
  std::chrono::milliseconds timeout{30'000};     // For a whole request, and again for its reply.
  std::chrono::milliseconds idle_time{120'000};  // Between a connection's requests.

  // Hears the status of each request that is refused before it reaches a route. From any thread.
  std::function<void(int status)> turned_away = [](int) {};
};

// Told `true` when a whole request has come, and `false` when its reply has gone. Returns whether
// to go on.
using SetBusy = std::function<bool(bool busy)>;

// Returns when the connection is over, which shutdown() from any thread brings about. The caller
// closes `file`. `budget_used` is shared by an address's connections.
void serve_connection(int file, const Options& options, std::atomic<std::size_t>& budget_used,
                      const SetBusy& set_busy);

}  // namespace wary::http
