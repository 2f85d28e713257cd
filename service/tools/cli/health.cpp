#include <algorithm>
#include <array>
#include <thread>

#include "service/server.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/environment.h"
#include "service/tools/cli/json.h"

namespace wary {
namespace {

using WallClock = std::chrono::system_clock;  // gRPC's.

constexpr std::chrono::milliseconds kRetryPause{50};

struct HealthOptions {
  Dial dial;
  double timeout = 2;
  bool wait = false;
  bool json = false;
};

// Where a server with the same variables can be reached. A Unix socket is best: it needs no TLS.
std::string address_beside() {
  std::vector<std::string> addresses = list_in_variable("WARY_LISTEN");
  if (addresses.empty()) addresses = ServerOptions().listen;
  for (const std::string& address : addresses) {
    if (address.starts_with("unix:")) return address;
  }
  const std::string& first = addresses.front();
  if (first.starts_with("0.0.0.0:") || first.starts_with("[::]:")) {
    return "127.0.0.1" + first.substr(first.rfind(':'));  // [::] takes both families.
  }
  return first;
}

// A malformed address or a bad file says nothing of the server, and so has another exit code.
Health first_check(const Dial& dial, WallClock::time_point deadline) {
  try {
    return check_health(dial, deadline);
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

void probe(HealthOptions& options) {
  Dial& dial = options.dial;
  const bool beside = dial.address.empty();
  if (beside) dial.address = address_beside();
  if (beside && !dial.address.starts_with("unix:") && dial.tls_ca.empty() &&
      !environment_variable("WARY_TLS_CERT").empty()) {
    throw UsageError("WARY_TLS_CERT is set: give --tls-ca, or add a Unix socket to WARY_LISTEN");
  }

  const WallClock::time_point start = WallClock::now();
  const WallClock::time_point deadline =
      start + std::chrono::microseconds(static_cast<std::int64_t>(options.timeout * 1e6));
  Health health = first_check(dial, deadline);
  while (options.wait && health.status != Health::Status::kServing &&
         WallClock::now() + 2 * kRetryPause < deadline) {
    std::this_thread::sleep_for(kRetryPause);
    health = check_health(dial, deadline);
  }

  const bool serving = health.status == Health::Status::kServing;
  const std::string status =
      std::array{"SERVING", "NOT_SERVING", "NO_ANSWER"}[static_cast<int>(health.status)];
  if (options.json) {
    Json json{{"serving", serving}, {"status", status}, {"address", dial.address}};
    json["seconds"] = std::chrono::duration<double>(WallClock::now() - start).count();
    if (!serving) json["reason"] = health.why;
    print_object(json);
  } else if (serving) {
    fmt::print("{}\n", status);
  }
  if (serving) return;
  throw std::runtime_error(
      (health.status == Health::Status::kNoAnswer ? "no answer from " : "not serving at ") +
      dial.address + ": " + health.why);
}

}  // namespace

void add_health(Command parent) {
  Command command = parent.add_command("health", "Exit with 0 if a server is serving, or else 1");
  auto& options = command.keep<HealthOptions>();
  command
      .option("--to", options.dial.address,
              "HOST:PORT or unix:PATH (default: WARY_LISTEN, or 127.0.0.1:7451)")
      .takes("ADDR");
  command.option("--timeout", options.timeout, {0.001, 86'400}, "Seconds to give it");
  command.flag("--wait", options.wait, "Keep asking until it is serving, or until the timeout");
  add_json_flag(command, options.json);
  add_dial_flags(command, options.dial);
  command.run([&options] { probe(options); });
}

}  // namespace wary
