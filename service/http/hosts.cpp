#include "service/http/hosts.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <arpa/inet.h>

#include "service/base/refusal.h"

namespace wary::http {
namespace {

// "[::1]:7452" gives "::1", and "Wary:80" gives "wary".
std::string host_name(const std::string& host_and_port) {
  std::string name = absl::AsciiStrToLower(host_and_port);
  const std::size_t last = name.find_last_not_of("0123456789");
  if (last != std::string::npos && name[last] == ':') name.resize(last);
  if (name.starts_with('[') && name.ends_with(']')) return name.substr(1, name.size() - 2);
  if (name.ends_with('.')) name.pop_back();
  return name;
}

bool is_allowed(const Hosts& hosts, const std::string& name) {
  if (in_addr v4{}; inet_pton(AF_INET, name.c_str(), &v4) == 1) {
    if (hosts.any_address || ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET) return true;
  } else if (in6_addr v6{}; inet_pton(AF_INET6, name.c_str(), &v6) == 1) {
    if (hosts.any_address || IN6_IS_ADDR_LOOPBACK(&v6)) return true;
  }
  return name == "localhost" ||
         std::any_of(hosts.names.begin(), hosts.names.end(), [&](const std::string& allowed) {
           return allowed == "*" || host_name(allowed) == name;
         });
}

}  // namespace

void Hosts::check(const std::optional<std::string>& host,
                  const std::optional<std::string>& origin) const {
  if (host && !is_allowed(*this, host_name(*host))) {
    throw Refusal(StatusCode::kPermissionDenied, "",
                  "the Host " + quote(*host) + " is not this server's; --allow-host adds one");
  }
  if (!origin) return;
  // Either scheme, since a proxy in front may add TLS.
  for (const char* scheme : {"http://", "https://"}) {
    if (host && absl::EqualsIgnoreCase(*origin, scheme + *host)) return;
  }
  throw Refusal(StatusCode::kPermissionDenied, "",
                "the Origin " + quote(*origin) + " is not this server's, and other sites' pages " +
                    "may not call it");
}

}  // namespace wary::http
