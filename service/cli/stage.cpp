#include "service/cli/stage.h"

#include <chrono>
#include <thread>

#include "service/cli/console.h"
#include "service/cli/interrupt.h"
#include "service/client/client.h"
#include "service/client/server_process.h"
#include "service/sim/abbey.h"

namespace wary {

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
