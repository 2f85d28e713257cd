// Keeps other sites' pages out. A page can send requests to loopback, and gives itself away by its
// Origin; or it can point its own name at this server, and gives itself away by its Host.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace wary::http {

// What a Host header may say, whatever its port. localhost and loopback addresses always pass.
struct Hosts {
  std::vector<std::string> names;  // "*" passes any.
  bool any_address = false;        // Any IP address: no site owns one as it owns a name.

  // Each header may be absent. Throws Refusal.
  void check(const std::optional<std::string>& host,
             const std::optional<std::string>& origin) const;
};

}  // namespace wary::http
