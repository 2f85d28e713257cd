#pragma once

#include <string>

#include "service/net/dial.h"
#include "service/tools/cli/command.h"
#include "service/tools/cli/environment.h"

namespace wary {

// The token and TLS flags of a command that dials a server, each also a WARY_* variable. The
// command declares its own --to.
inline void add_dial_flags(Command command, Dial& dial) {
  command.read_environment();
  dial.token = environment_variable("WARY_TOKEN");
  const auto add = [&](const char* flag, std::string& value, const char* takes, const char* help) {
    command.option(flag, value, help).takes(takes).under("Token and TLS");
  };
  add("--token-file", dial.token_file, "FILE", "Holds the server's token; or set WARY_TOKEN");
  add("--tls-ca", dial.tls_ca, "PEM", "Use TLS, and trust the certificates in this file");
  add("--tls-client-cert", dial.tls_client_cert, "PEM", "The certificate to show, for mutual TLS");
  add("--tls-client-key", dial.tls_client_key, "PEM", "Its private key");
  add("--tls-server-name", dial.tls_server_name, "NAME",
      "The name in the server's certificate, if it is not the address's host");
}

}  // namespace wary
