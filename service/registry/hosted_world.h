// A world that the server holds: its simulation, its queue, and the rules that make a retry safe.
// Any number of threads may call it at once.
#pragma once

#include <atomic>
#include <memory>
#include <shared_mutex>
#include <string>

#include "jobs/tick/simulation.h"
#include "service/registry/hosted_level.h"
#include "service/registry/observer.h"
#include "service/registry/options.h"
#include "service/registry/turns.h"
#include "service/registry/workers.h"
#include "service/wire/queries.h"
#include "wary/v1/tick.pb.h"
#include "wary/v1/world.pb.h"

namespace wary {

class NavmeshBuild;

class HostedWorld {
 public:
  // `options` and `workers` outlive it. Throws Refusal.
  HostedWorld(const v1::CreateWorldRequest& request, const HostedLevel& level,
              const RegistryOptions& options, Workers& workers);
  ~HostedWorld();

  // Calls `publish`, which lets other calls find the world. Unless that throws, observers hear of
  // the world before any of those calls runs.
  void open(const v1::CreateWorldRequest& request, const HostedLevel& level,
            const std::function<void()>& publish);
  // What observers will hear.
  void set_end(WorldEnd why) { end_ = why; }

  const std::string& level_name() const { return description_.level(); }
  // Does not wait for a running tick.
  v1::World describe() const;

  // The reply is shared with the world, which keeps it for a retry. A Refusal means that nothing
  // was applied.
  std::shared_ptr<const v1::TickResponse> tick(const v1::TickRequest& request);

  // Any request that wire::answer takes. Throws Refusal.
  template <class Request>
  auto query(const Request& request) {
    const QueuePlace place(queries_, reader_.limits().max_queue, "queries for this world");
    // The seat comes first, so that no tick waits behind a query that is itself waiting.
    const Workers::QuerySeat seat(workers_);
    std::shared_ptr<NavmeshBuild> navmesh;  // Built before the turn, so that ticks go on meanwhile.
    if constexpr (requires { wire::navmesh_needed(*simulation_, request); }) {
      std::shared_lock glance(turns_);
      const std::optional<Walker> walker = wire::navmesh_needed(*simulation_, request);
      glance.unlock();
      if (walker) navmesh = build_navmesh(*walker);
    }
    const std::shared_lock turn(turns_);
    decltype(wire::answer(reader_, *simulation_, request)) reply;
    workers_.run([&] { reply = wire::answer(reader_, *simulation_, request); });
    return reply;
  }

  void read(const std::function<void(const Simulation&)>& read);

 private:
  std::shared_ptr<NavmeshBuild> build_navmesh(const Walker& walker);
  bool is_retry(const v1::TickRequest& request) const;
  void check_order(const v1::TickRequest& request) const;
  std::shared_ptr<const v1::TickResponse> run_tick(const v1::TickRequest& request);

  const RegistryOptions& options_;
  const wire::Reader reader_;
  Workers& workers_;
  v1::World description_;  // What never changes.

  std::atomic<std::uint32_t> ticks_ = 0;  // In hand.
  std::atomic<std::uint32_t> queries_ = 0;
  std::atomic<std::uint64_t> entities_ = 0;
  std::atomic<std::uint64_t> sequence_ = 0;
  std::atomic<WorldEnd> end_ = WorldEnd::kServerStopped;

  Turns turns_;  // Guards what follows.
  std::unique_ptr<Simulation> simulation_;
  std::vector<std::unique_ptr<WorldObserver>> observers_;
  std::string last_request_;  // Of the last numbered tick, serialised.
  std::shared_ptr<const v1::TickResponse> last_reply_;
};

}  // namespace wary
