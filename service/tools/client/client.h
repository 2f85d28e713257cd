// The calls that the commands and the benchmarks make. gRPC stays behind this header.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "geometry/mesh.h"
#include "service/net/dial.h"
#include "wary/v1/level.pb.h"
#include "wary/v1/world.pb.h"

namespace wary {

namespace v1 {
class Hits;
class RaycastRequest;
class TickRequest;
class TickResponse;
}  // namespace v1

inline constexpr const char* kDefaultServerAddress = "127.0.0.1:7451";

// Its message is the server's reason, or says why there was no answer.
struct ClientError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Every call blocks, gives up after a while, and throws ClientError.
class Client {
 public:
  // Connects at the first call. Throws as open_channel does.
  explicit Client(const Dial& dial);
  explicit Client(const std::string& address) : Client(Dial{address}) {}
  ~Client();

  // `progress` hears the share of the triangles that have gone, after each chunk.
  v1::Level upload_level(const std::string& name, const LevelData& level,
                         const std::function<void(double)>& progress = nullptr);
  v1::ListLevelsResponse list_levels();
  void delete_level(const std::string& name);

  v1::World create_world(const v1::CreateWorldRequest& request);
  void delete_world(const std::string& name);

  void raycast(const v1::RaycastRequest& request, v1::Hits& hits);
  v1::ServerInfo server_info();

 private:
  friend class TickStream;
  struct Connection;

  std::unique_ptr<Connection> connection_;
};

// One StreamTicks call. The client must outlive it.
class TickStream {
 public:
  explicit TickStream(Client& client);
  ~TickStream();

  // Throws if anything is rejected, since our own pretend games mean every row.
  void tick(const v1::TickRequest& request, v1::TickResponse& response);

 private:
  struct Call;

  std::unique_ptr<Call> call_;
};

// A level and a world on it, under a name that nobody else has, deleted again at the end.
class ScratchWorld {
 public:
  // `world` brings the profiles and the seed. The name starts with `purpose`.
  ScratchWorld(Client& client, const std::string& purpose, const LevelData& level,
               v1::CreateWorldRequest world);
  ScratchWorld(const ScratchWorld&) = delete;
  ScratchWorld& operator=(const ScratchWorld&) = delete;
  ~ScratchWorld();

  // Another world on the same level. Returns its name.
  std::string add_world(v1::CreateWorldRequest world);

  // Of both the level and the first world.
  const std::string& name() const { return name_; }
  std::uint64_t triangles() const { return triangles_; }
  // How long the last world took to create, which is nearly all baking.
  double create_seconds() const { return create_seconds_; }

 private:
  void remove() noexcept;

  Client& client_;
  std::string name_;
  std::uint64_t triangles_;
  double create_seconds_ = 0;
  std::vector<std::string> worlds_;
};

}  // namespace wary
