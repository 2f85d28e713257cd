#include "service/net/access.h"

#include <stdexcept>

#include "service/base/log.h"
#include "service/net/secrets.h"

namespace wary {
namespace {

constexpr std::size_t kShortestGoodToken = 16;

}  // namespace

Access::Access(const Options& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    throw std::runtime_error("--tls-cert and --tls-key go together");
  }
  if (options.tls_cert.empty() && !options.tls_client_ca.empty()) {
    throw std::runtime_error("--tls-client-ca needs --tls-cert and --tls-key");
  }
  tls = {read_certificates("--tls-cert", options.tls_cert),
         read_private_key("--tls-key", options.tls_key),
         read_certificates("--tls-client-ca", options.tls_client_ca)};
  tls_context = make_tls_context(tls);  // Even with HTTP off: it says what is wrong.

  const std::string secret = read_token(options.token_file, options.token);
  token = Token(secret);
  has_token = !secret.empty();
  if (has_token && secret.size() < kShortestGoodToken) {
    log::warn("the token is short enough to guess; `openssl rand -hex 32` makes a good one");
  }
}

std::string Access::description() const {
  const char* const channel = !tls_context               ? "no TLS"
                              : tls.client_roots.empty() ? "TLS"
                                                         : "mutual TLS";
  return std::string(has_token ? "a token" : "no token") + ", and " + channel;
}

}  // namespace wary
