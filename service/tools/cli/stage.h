// What `wary load` and `wary demo` share: a level to play on, and a server to play against.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "service/tools/cli/level_file.h"

namespace wary {

class Client;
struct ServerOptions;

// The file's level, or with no file the built-in one, in the game's frame if one is given.
LevelData read_stage(const LevelFile& file);

// For a server in this process, on loopback ports that are free. Of the user's settings for a
// server of their own, WARY_MAX_* and WARY_THREADS carry over. Throws UsageError.
ServerOptions private_server_options();

// Calls `play` with a client of the server at `address`. With no address, that is a process of our
// own, with `threads` if given. Ctrl-C is deferred from here on; see interrupt.h.
void with_server(const std::string& address, std::optional<int> threads,
                 const std::function<void(Client&)>& play);

}  // namespace wary
