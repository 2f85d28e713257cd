#pragma once

#include <memory>
#include <string>

struct ssl_ctx_st;

namespace wary {

// All in PEM. With no certificates, there is no TLS.
struct ServerTls {
  std::string certificates;  // The server's own, then any that lead to a root.
  std::string key;
  std::string client_roots;  // If any, every client must show a certificate from one of them.
};

// Null when there is no TLS. Throws std::runtime_error, saying what OpenSSL finds wrong.
std::shared_ptr<ssl_ctx_st> make_tls_context(const ServerTls& tls);

}  // namespace wary
