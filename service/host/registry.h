// The levels and worlds of one server, and every call on them, whatever front end it came by.
// Any number of threads may call it at once. A call that fails throws Refusal and changes nothing.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "service/base/timers.h"
#include "service/base/workers.h"
#include "service/host/bake_cache.h"
#include "service/host/hosted_level.h"
#include "service/host/hosted_world.h"
#include "service/wire/level_assembler.h"

namespace wary {

class Registry {
 public:
  explicit Registry(RegistryOptions options);
  Registry(const ServerLimits& limits, unsigned threads)
      : Registry(RegistryOptions{limits, threads}) {}
  ~Registry();

  const RegistryOptions& options() const { return options_; }
  const ServerLimits& limits() const { return options_.limits; }
  // Front ends may set their timeouts here too.
  Timers& timers() { return timers_; }

  // One request, from before it is parsed until its reply has gone. Its memory counts against the
  // world that it names, so a flood of them fails only there.
  class Admission {
   public:
    Admission(Registry& registry, const wire::Weight& weight);

    // The request has been answered, and this is left.
    void hold_only(std::size_t bytes) { memory_.set(bytes); }

   private:
    std::shared_ptr<HostedWorld::CallAccount> call_account_;  // Null if it names no world.
    std::optional<QueuePlace> place_;
    Holding memory_;
  };

  // One level on its way in, for one thread. Dropped unfinished, it leaves nothing behind.
  class Upload {
   public:
    explicit Upload(Registry& registry);
    ~Upload() { registry_.return_memory_soon(); }

    void add(const v1::LevelChunk& chunk);
    void add(wire::RequestBytes chunk);
    // Waits for the build, and keeps the level only if `deliver` gets the reply to the client.
    using Deliver = std::function<bool(const v1::Level&)>;
    v1::Level finish(const Deliver& deliver = [](const v1::Level&) { return true; });

   private:
    Registry& registry_;
    QueuePlace place_;
    Holding memory_;
    wire::LevelAssembler assembler_;
  };

  // Uploads a level that is already in this process.
  v1::Level add_level(const std::string& name, const LevelData& level);
  v1::Level get_level(const v1::GetLevelRequest& request);
  v1::ListLevelsResponse list_levels(const v1::ListLevelsRequest& request);
  v1::DeleteLevelResponse delete_level(const v1::DeleteLevelRequest& request);

  // Waits for its profiles' navmeshes.
  v1::World create_world(const v1::CreateWorldRequest& request, const CallerGone& gone = {});
  v1::ListWorldsResponse list_worlds(const v1::ListWorldsRequest& request);
  v1::DeleteWorldResponse delete_world(const v1::DeleteWorldRequest& request);
  // For a world that the operator made: no world of this name expires.
  void never_expire(const std::string& world);

  v1::ServerInfo get_server_info(const v1::GetServerInfoRequest& request);

  // A tick that is still waiting for its turn when its caller goes is not applied.
  std::shared_ptr<const v1::TickResponse> tick(const v1::TickRequest& request,
                                               const CallerGone& gone = {}) {
    return use_world(request.world())->tick(request, gone);
  }
  std::shared_ptr<const v1::TickResponse> tick(wire::RequestBytes request,
                                               const wire::Weight& weight, const CallerGone& gone);

  // Any request that wire::answer takes.
  template <class Request>
  auto query(const Request& request, const CallerGone& gone = {}) {
    return use_world(request.world())->query(request, gone);
  }

  // Shows `read` a world between two ticks. The next waits for it, so it should copy and go.
  // This does not keep a world from expiring.
  void read_world(const std::string& name, const std::function<void(const Simulation&)>& read);

 private:
  std::shared_ptr<HostedWorld> use_world(const std::string& name);
  std::shared_ptr<HostedWorld::CallAccount> find_call_account(const std::string& world);
  void expire_worlds();
  void drop_abandoned_navmeshes();
  void return_memory_soon();

  // The caller holds mutex_ for these.
  const HostedLevel& level_named(const std::string& name, const char* field) const;
  const std::shared_ptr<HostedWorld>& world_named(const std::string& name, const char* field) const;
  std::optional<HostedLevel> same_level(const std::string& name, const std::string& digest) const;
  void expect_room_for_level(const std::string& name) const;
  void expect_room_for_world(const v1::CreateWorldRequest& request) const;
  void expect_room_for_creation(const std::string& world) const;

  const RegistryOptions options_;
  Workers workers_;
  std::atomic<std::uint32_t> uploads_ = 0;
  std::atomic<std::uint32_t> creations_ = 0;
  const std::shared_ptr<Account> account_ = server_account(options_.limits);
  Timers timers_;
  std::atomic<bool> returning_memory_ = false;

  // Guards what follows. Nothing is built, run or destroyed under it.
  std::mutex mutex_;
  std::map<std::string, HostedLevel> levels_;
  std::map<std::string, std::shared_ptr<HostedWorld>> worlds_;
  std::multiset<std::string> creating_;
  std::set<std::string> lasting_;
  std::deque<std::string> expired_;  // The last few, so that their clients can be told why.

  std::optional<BakeCache> cache_;  // Last, since it saves the levels' tiles as it goes.
};

}  // namespace wary
