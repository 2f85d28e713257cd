// What one HTTP listener serves, and to whom.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "service/http/body_budget.h"
#include "service/http/hosts.h"
#include "service/http/routes.h"
#include "service/net/token.h"

struct ssl_ctx_st;

namespace wary::http {

struct Site {
  std::vector<Route> routes;
  Hosts hosts;
  Token token;
  std::shared_ptr<ssl_ctx_st> tls;  // Null: plain.

  std::size_t max_connections = 256;
  std::size_t max_body_bytes = 8 << 20;          // Uncompressed.
  std::chrono::milliseconds timeout{30'000};     // For a whole request, and again for its reply.
  std::chrono::milliseconds idle_time{120'000};  // Between a connection's requests.
  std::shared_ptr<BodyBudget> bodies = std::make_shared<BodyBudget>(512 << 20);

  // Hears the status of each request that is refused before it reaches a route. From any thread.
  std::function<void(int status)> turned_away = [](int) {};
};

}  // namespace wary::http
