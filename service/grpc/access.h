// Who may call a server, as its options and their files say.
#pragma once

#include <memory>

#include "service/grpc/server.h"
#include "service/http/tls.h"
#include "service/http/token.h"

namespace wary {

struct Access {
  // Throws std::runtime_error for a bad file, or for flags that do not go together.
  explicit Access(const ServerOptions& options);

  // Whether a stranger who can reach a TCP address is kept out.
  bool is_guarded() const { return has_token || !tls.client_roots.empty(); }
  // For the log, such as "a token, and no TLS".
  std::string description() const;

  http::Token token;
  bool has_token = false;
  http::ServerTls tls;
  std::shared_ptr<ssl_ctx_st> tls_context;  // Null: no TLS.
};

}  // namespace wary
