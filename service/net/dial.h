// How a command reaches a server: its address, and the token and TLS that it asks for.
#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace grpc {
class Channel;
}

namespace wary {

struct Dial {
  std::string address;  // HOST:PORT or unix:PATH.
  std::string token;
  std::string token_file;  // Wins over `token`.

  // PEM files. The first turns TLS on, except to a Unix socket, which is always plain.
  std::string tls_ca;
  std::string tls_client_cert;
  std::string tls_client_key;
  std::string tls_server_name;  // In the server's certificate. Empty: the address's host.
};

// Connects at the first call, and sends the token with each. Throws std::runtime_error for a
// malformed address or a bad file.
std::shared_ptr<grpc::Channel> open_channel(const Dial& dial);

struct Health {
  enum class Status { kServing, kNotServing, kNoAnswer };

  Status status;
  std::string why;  // Unless it is serving.
};

// One standard health check, on a connection of its own. Throws as open_channel does.
Health check_health(const Dial& dial, std::chrono::system_clock::time_point deadline);

}  // namespace wary
