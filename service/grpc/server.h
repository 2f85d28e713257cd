// A whole Wary server in this process: what `wary serve` runs, and what tests and benchmarks start.
//
//   Server server({.listen = {"127.0.0.1:0"}});
//   server.start();
//   ... connect to server.address() ...
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geometry/mesh.h"
#include "service/wire/limits.h"

namespace wary {

struct ServerOptions {
  std::vector<std::string> listen{"127.0.0.1:7451"};  // HOST:PORT or unix:PATH. Port 0: any.
  bool allow_remote = false;                          // Lets `listen` go beyond loopback.
  unsigned threads = 0;                               // 0: one for each core.
  ServerLimits limits;
};

class Server {
 public:
  // Checks that the addresses are allowed and free. Throws std::runtime_error, as do the others.
  explicit Server(const ServerOptions& options);
  ~Server();

  // Makes a level and an empty world on it, both called `name`.
  void add_world(const std::string& name, const LevelData& level);

  // Returns once it is listening.
  void start();

  // As bound, with the port filled in; the first, and all. Known after start().
  const std::string& address() const { return addresses().front(); }
  const std::vector<std::string>& addresses() const;

  // Takes no new calls, gives open ones a second, and waits for every tick that has started.
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wary
