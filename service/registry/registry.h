// The levels and worlds of one server, and every call on them, whatever front end it came by.
// Any number of threads may call it at once. A call that fails throws Refusal and changes nothing.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "service/registry/hosted_level.h"
#include "service/registry/hosted_world.h"
#include "service/registry/options.h"
#include "service/registry/workers.h"
#include "service/wire/level_assembler.h"

namespace wary {

class Registry {
 public:
  explicit Registry(RegistryOptions options)
      : options_(std::move(options)), workers_(options_.threads) {}
  Registry(const ServerLimits& limits, unsigned threads)
      : Registry(RegistryOptions{limits, threads}) {}

  const RegistryOptions& options() const { return options_; }
  const ServerLimits& limits() const { return options_.limits; }

  // One level on its way in, for one thread. Dropped unfinished, it leaves nothing behind.
  class Upload {
   public:
    explicit Upload(Registry& registry);

    void add(const v1::LevelChunk& chunk);
    // Waits for the build, and keeps the level only if `deliver` gets the reply to the client.
    using Deliver = std::function<bool(const v1::Level&)>;
    v1::Level finish(const Deliver& deliver = [](const v1::Level&) { return true; });

   private:
    Registry& registry_;
    QueuePlace place_;
    wire::LevelAssembler assembler_;
  };

  // Uploads a level that is already in this process.
  v1::Level add_level(const std::string& name, const LevelData& level);
  v1::Level get_level(const v1::GetLevelRequest& request);
  v1::ListLevelsResponse list_levels(const v1::ListLevelsRequest& request);
  v1::DeleteLevelResponse delete_level(const v1::DeleteLevelRequest& request);

  v1::World create_world(const v1::CreateWorldRequest& request);
  v1::ListWorldsResponse list_worlds(const v1::ListWorldsRequest& request);
  v1::DeleteWorldResponse delete_world(const v1::DeleteWorldRequest& request);

  v1::ServerInfo get_server_info(const v1::GetServerInfoRequest& request);

  std::shared_ptr<const v1::TickResponse> tick(const v1::TickRequest& request) {
    return find_world(request.world())->tick(request);
  }

  // Any request that wire::answer takes.
  template <class Request>
  auto query(const Request& request) {
    return find_world(request.world())->query(request);
  }

  // Shows `read` a world between two ticks. The next waits for it, so it should copy and go.
  void read_world(const std::string& name, const std::function<void(const Simulation&)>& read) {
    find_world(name)->read(read);
  }

 private:
  std::shared_ptr<HostedWorld> find_world(const std::string& name);

  // The caller holds mutex_ for these.
  const HostedLevel& level_named(const std::string& name, const char* field) const;
  std::optional<HostedLevel> same_level(const std::string& name, const std::string& digest) const;
  void expect_room_for_level(const std::string& name) const;
  void expect_room_for_world(const v1::CreateWorldRequest& request) const;

  const RegistryOptions options_;
  Workers workers_;
  std::atomic<std::uint32_t> uploads_ = 0;

  // Guards the two maps. Nothing is built, run or destroyed under it.
  std::mutex mutex_;
  std::map<std::string, HostedLevel> levels_;
  std::map<std::string, std::shared_ptr<HostedWorld>> worlds_;
};

}  // namespace wary
