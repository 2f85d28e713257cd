#include "service/tools/cli/environment.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <unistd.h>

#include "service/base/suggestion.h"

namespace wary {
namespace {

constexpr std::string_view kPrefix = "WARY_";

// Kubernetes describes each Service to every pod, and one may well be named "wary".
bool describes_a_service(std::string_view name, std::string_view value) {
  return name.find("_SERVICE_") != name.npos || name.find("_PORT_") != name.npos ||
         (name.ends_with("_PORT") && value.find("://") != value.npos);
}

}  // namespace

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> list_in_variable(const char* name) {
  std::vector<std::string> values;
  std::istringstream list(environment_variable(name));
  for (std::string value; std::getline(list >> std::ws, value, ',');) {
    value.erase(value.find_last_not_of(" \t\r\n") + 1);
    if (!value.empty()) values.push_back(value);
  }
  return values;
}

std::vector<std::string> stray_variables(const std::vector<std::string>& flags) {
  std::vector<std::string> known{"TOKEN"};
  for (const std::string& flag : flags) known.push_back(flag.substr(kPrefix.size()));
  std::vector<std::string> warnings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string_view name = setting.substr(0, setting.find('='));
    if (!name.starts_with(kPrefix) || name.size() + 1 >= setting.size()) continue;
    const std::string_view rest = name.substr(kPrefix.size());
    if (std::ranges::find(known, rest) != known.end() ||
        describes_a_service(name, setting.substr(name.size() + 1))) {
      continue;
    }
    // Never its value, which may be a secret.
    std::string warning = std::string(name) + " is no setting, and is ignored";
    if (const std::string meant = nearest(rest, known); !meant.empty()) {
      warning += did_you_mean(std::string(kPrefix) + meant);
    }
    warnings.push_back(std::move(warning));
  }
  return warnings;
}

void add_dial_flags(Command command, Dial& dial) {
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
