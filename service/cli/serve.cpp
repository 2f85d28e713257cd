#include "service/cli/serve.h"

#include <csignal>

#include "service/cli/console.h"
#include "service/cli/level_file.h"
#include "service/grpc/server.h"
#include "service/registry/log.h"

namespace wary {
namespace {

struct ServeOptions {
  LevelFile file;
  ServerOptions server;
  std::optional<unsigned> threads;
  std::string http = "off";
  std::string log_level = "info";
};

// Threads that start after this leave the signals to sigwait().
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void serve(ServeOptions& options) {
  if (options.http != "off") {
    throw UsageError("--http: this version has no HTTP front end, so it takes only \"off\"");
  }
  log::set_level(options.log_level);
  options.server.threads = options.threads.value_or(0);
  std::optional<ImportedLevel> imported = read_level(options.file);

  const sigset_t stop_signals = block_stop_signals();
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
  Server server(options.server);
  if (imported) {
    for (const std::string& warning : imported->warnings) log::warn(printable(warning));
    server.add_world("default", imported->level);
    imported.reset();
  }
  server.start();

  int signal = 0;
  sigwait(&stop_signals, &signal);
  log::info(signal == SIGINT ? "SIGINT: draining" : "SIGTERM: draining");
  server.stop();
  log::info("stopped");
}

}  // namespace

void add_serve(Command wary) {
  Command command =
      wary.add_command("serve", "Run the server. FILE becomes the level and world \"default\"");
  auto& options = command.keep<ServeOptions>();
  command.read_environment();
  add_level_flags(command, options.file);
  command.option("--listen", options.server.listen, "HOST:PORT or unix:PATH; may be repeated")
      .takes("ADDR");
  command.flag("--allow-remote", options.server.allow_remote,
               "Let --listen go beyond loopback, with no authentication or encryption");
  command.option("--http", options.http, "This version has no HTTP front end").takes("off");
  command.option("--threads", options.threads, {1, 1024},
                 "Threads that compute one tick or query (default: one for each core)");
  command.choice("--log-level", options.log_level, log::level_names(), "What to log");
  for_each_limit(options.server.limits, [&](const LimitInfo& limit, auto& value) {
    command.option(limit.flag(), value, {limit.least, limit.most}, limit.help).under("Limits");
  });
  command.run([&options] { serve(options); });
}

}  // namespace wary
