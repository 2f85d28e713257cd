#include "service/tools/cli/stage.h"

#include <cctype>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "service/server.h"
#include "service/tools/cli/console.h"
#include "service/tools/cli/environment.h"
#include "service/tools/cli/interrupt.h"
#include "service/tools/client/client.h"
#include "service/tools/client/server_process.h"
#include "service/tools/games/abbey.h"

namespace wary {
namespace {

template <typename Number>
void read_variable(const LimitInfo& setting, Number& value) {
  std::string name = std::string("WARY_") + setting.name;
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  const std::string text = environment_variable(name.c_str());
  if (text.empty()) return;
  char* end = nullptr;
  const double given = std::strtod(text.c_str(), &end);
  const bool in_range = *end == '\0' && given >= setting.least && given <= setting.most;
  if (!in_range || (std::is_integral_v<Number> && given != std::floor(given))) {
    throw UsageError(fmt::format("{}: {} is not a {} from {} to {}", name, printable(text),
                                 std::is_integral_v<Number> ? "whole number" : "number",
                                 setting.least, setting.most));
  }
  value = static_cast<Number>(given);
}

}  // namespace

LevelData read_stage(const LevelFile& file) {
  if (file.path.empty()) {
    LevelFile other_flags = file;
    other_flags.game_frame = {};
    read_level(other_flags);  // Refuses any that were given.
    return converted(abbey(), spelled(file.game_frame, kWaryFrame));
  }
  ImportedLevel imported = read_required_level(file);
  say_warnings(imported.warnings);
  return std::move(imported.level);
}

ServerOptions private_server_options() {
  ServerOptions options{.listen = {"127.0.0.1:0"}, .http = "127.0.0.1:0"};
  read_variable({"threads", 1, 1024}, options.threads);
  for_each_limit(options.limits,
                 [](const LimitInfo& limit, auto& value) { read_variable(limit, value); });
  return options;
}

void with_server(const std::string& address, std::optional<int> threads,
                 const std::function<void(Client&)>& play) {
  defer_interrupts();
  if (!address.empty()) {
    Client client(address);
    return play(client);
  }
  std::vector<std::string> flags;
  if (threads) flags = {"--threads", std::to_string(*threads)};
  ServerProcess server(flags);
  Client client(server.address());
  try {
    play(client);
  } catch (const ClientError&) {
    // A server that is dying closes its socket just before it can be waited for.
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    server.check_alive();
    throw;
  }
}

}  // namespace wary
