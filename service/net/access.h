// Who may call a server, as its options and their files say.
#pragma once

#include <memory>
#include <string>

#include "service/net/tls.h"
#include "service/net/token.h"

namespace wary {

struct Access {
  // As ServerOptions has them.
  struct Options {
    std::string token;
    std::string token_file;
    std::string tls_cert;
    std::string tls_key;
    std::string tls_client_ca;
  };

  // Throws std::runtime_error for a bad file, or for flags that do not go together.
  explicit Access(const Options& options);

  // Whether a stranger who can reach a TCP address is kept out.
  bool is_guarded() const { return has_token || !tls.client_roots.empty(); }
  // For the log, such as "a token, and no TLS".
  std::string description() const;

  Token token;
  bool has_token = false;
  ServerTls tls;
  std::shared_ptr<ssl_ctx_st> tls_context;  // Null: no TLS.
};

}  // namespace wary
