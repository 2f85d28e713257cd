#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>

#include <sys/resource.h>

#include "service/base/log.h"
#include "service/server.h"
#include "service/tools/cli/commands.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/environment.h"
#include "service/tools/cli/level_file.h"

namespace wary {
namespace {

struct ServeOptions {
  LevelFile file;
  ServerOptions server{.http = "127.0.0.1:7452"};
  std::optional<unsigned> threads;
  std::optional<std::uint32_t> record_max_mib;
  std::optional<std::uint32_t> cache_max_mib;
  double drain_seconds = 0;
  std::string log_level = "info";
  std::string log_format = "text";
};

// The parser takes a whole variable as one value.
void split_if_from(const char* variable, std::vector<std::string>& values) {
  if (values == std::vector{environment_variable(variable)}) values = list_in_variable(variable);
}

// The usual soft limit, 1,024, is fewer than the default limits allow connections.
void allow_all_open_files() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

// Until there is something to drain. The first process of a container has no default action.
void exit_on_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { std::_Exit(0); });
}

// Threads that start after this leave the signals to sigwait().
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void await_signal_for(double seconds, const sigset_t& signals) {
  const timespec time{static_cast<time_t>(seconds), static_cast<long>(std::fmod(seconds, 1) * 1e9)};
  sigtimedwait(&signals, nullptr, &time);
}

// Only warnings: other commands share the variables, and one setting should turn recording off.
void warn_of_idle_settings(const ServeOptions& options, const std::vector<std::string>& variables) {
  const ServerOptions& server = options.server;
  for (const std::string& stray : stray_variables(variables)) log::warn(stray);
  if (options.record_max_mib && server.record.empty()) {
    log::warn("--record-max-mib does nothing without --record");
  }
  if (options.cache_max_mib && server.cache.empty()) {
    log::warn("--cache-max-mib does nothing without --cache");
  }
  if (!environment_variable("WARY_TLS_CA").empty() && server.tls_client_ca.empty()) {
    log::warn("WARY_TLS_CA is only for commands that dial; mutual TLS needs WARY_TLS_CLIENT_CA");
  }
}

void serve(ServeOptions& options, const std::vector<std::string>& variables) {
  log::set_level(options.log_level);
  log::set_format(options.log_format);
  warn_of_idle_settings(options, variables);
  split_if_from("WARY_LISTEN", options.server.listen);
  split_if_from("WARY_ALLOW_HOST", options.server.allowed_hosts);
  split_if_from("WARY_EXCLUDE", options.file.import.exclude);
  split_if_from("WARY_SEE_THROUGH", options.file.import.see_through);
  split_if_from("WARY_WALK_THROUGH", options.file.import.walk_through);
  split_if_from("WARY_MOVABLE", options.file.import.movable);
  options.server.token = environment_variable("WARY_TOKEN");
  options.server.threads = options.threads.value_or(0);
  if (options.record_max_mib) options.server.record_max_mib = *options.record_max_mib;
  if (options.cache_max_mib) options.server.cache_max_mib = *options.cache_max_mib;
  exit_on_stop_signals();
  std::optional<ImportedLevel> imported = read_level(options.file);

  allow_all_open_files();
  const sigset_t stop_signals = block_stop_signals();
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
  Server server(options.server);
  if (imported) {
    for (const std::string& warning : imported->warnings) log::warn(warning);
    server.add_world("default", imported->level);
    imported.reset();
  }
  server.start();

  int signal = 0;
  sigwait(&stop_signals, &signal);
  server.drain();
  log::notice(signal == SIGINT ? "SIGINT: draining" : "SIGTERM: draining");
  await_signal_for(options.drain_seconds, stop_signals);
  server.stop();
  log::notice("stopped");
}

void add_access_flags(Command& command, ServerOptions& server) {
  const auto file = [&](const char* flag, std::string& path, const char* kind, const char* help) {
    command.option(flag, path, help).takes(kind).under("Access");
  };
  file("--token-file", server.token_file, "FILE",
       "Holds a token that every call must bring; or set WARY_TOKEN to one");
  file("--tls-cert", server.tls_cert, "PEM", "Use TLS on TCP addresses, with this certificate");
  file("--tls-key", server.tls_key, "PEM", "Its private key");
  file("--tls-client-ca", server.tls_client_ca, "PEM",
       "Mutual TLS: a client needs a certificate from one of these");
  command
      .flag("--allow-remote", server.allow_remote,
            "Listen beyond loopback even with no token or mutual TLS")
      .under("Access");
  command
      .option("--allow-host", server.allowed_hosts,
              "A name by which HTTP clients reach this server; may be repeated")
      .takes("NAME")
      .under("Access");
}

void add_limit_flags(Command& command, ServerOptions& server) {
  for_each_limit(server.limits, [&](const LimitInfo& limit, auto& value) {
    command.option(limit.flag(), value, {limit.least, limit.most}, limit.help).under("Limits");
  });
  command
      .option("--max-http-connections", server.max_http_connections, {1, 10'000},
              "Open at once; the longest idle makes way for a new one")
      .under("Limits");
  command
      .option("--http-timeout", server.http_timeout_seconds, {0.001, 86'400},
              "Seconds for a whole HTTP request to arrive, and again for its reply")
      .under("Limits");
}

}  // namespace

void add_serve(Command parent) {
  Command command =
      parent.add_command("serve", "Run the server. FILE becomes the level and world \"default\"");
  auto& options = command.keep<ServeOptions>();
  ServerOptions& server = options.server;
  command.read_environment();
  add_level_flags(command, options.file);
  command
      .option("--listen", server.listen,
              "gRPC: HOST:PORT or unix:PATH; may be repeated (default: 127.0.0.1:7451)")
      .takes("ADDR");
  command.option("--http", server.http, "The API in JSON, the inspector and /metrics")
      .takes("ADDR|off");
  command.option("--metrics", server.metrics, "Only /metrics and /health, with no token or TLS")
      .takes("ADDR|off");
  command.option("--threads", options.threads, {1, 1024},
                 "Threads that compute one tick or query (default: one for each core allowed)");
  command.flag("--plain", server.plain, "Take no shortcuts: the same answers, more slowly");
  command.option("--record", server.record, "Record each world in this folder, for `wary replay`")
      .takes("DIR");
  command.option(
      "--record-max-mib", options.record_max_mib, {1, 1 << 24},
      fmt::format("Of all recordings in that folder; there, recording stops (default {})",
                  server.record_max_mib));
  command.option("--cache", server.cache, "Keep baked navmeshes in this folder, across restarts")
      .takes("DIR");
  command.option("--cache-max-mib", options.cache_max_mib, {1, 1 << 24},
                 fmt::format("Of that folder; the longest unused go first (default {})",
                             server.cache_max_mib));
  command.option("--drain-seconds", options.drain_seconds, {0, 86'400},
                 "After SIGTERM, fail health checks but go on serving for this long");
  command.choice("--log-level", options.log_level, {"debug", "info", "warn", "error", "off"},
                 "What to log");
  command.choice("--log-format", options.log_format, {"text", "json"}, "How to write a line");
  add_access_flags(command, server);
  add_limit_flags(command, server);
  command.run([&options, command] {
    try {
      serve(options, command.variables());
    } catch (...) {
      log::flush();  // So that the reason comes last.
      throw;
    }
  });
}

}  // namespace wary
