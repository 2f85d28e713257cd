// A world that the server holds: its simulation, its queue, and the rules that make a retry safe.
// Any number of threads may call it at once.
#pragma once

#include <atomic>
#include <memory>
#include <shared_mutex>
#include <string>

#include "jobs/tick/simulation.h"
#include "service/registry/hosted_level.h"
#include "service/registry/turns.h"
#include "service/registry/workers.h"
#include "service/wire/queries.h"
#include "wary/v1/tick.pb.h"
#include "wary/v1/world.pb.h"

namespace wary {

class NavmeshBuild;

class HostedWorld {
 public:
  // `limits` and `workers` outlive it. Throws Refusal.
  HostedWorld(const v1::CreateWorldRequest& request, const HostedLevel& level,
              const ServerLimits& limits, Workers& workers);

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

 private:
  std::shared_ptr<NavmeshBuild> build_navmesh(const Walker& walker);
  bool is_retry(const v1::TickRequest& request) const;
  void check_order(const v1::TickRequest& request) const;
  std::shared_ptr<const v1::TickResponse> run_tick(const v1::TickRequest& request);

  const wire::Reader reader_;
  Workers& workers_;
  v1::World description_;  // What never changes.

  std::atomic<std::uint32_t> ticks_ = 0;  // In hand.
  std::atomic<std::uint32_t> queries_ = 0;
  std::atomic<std::uint64_t> entities_ = 0;
  std::atomic<std::uint64_t> sequence_ = 0;

  Turns turns_;  // Guards what follows.
  std::unique_ptr<Simulation> simulation_;
  std::string last_request_;  // Of the last numbered tick, serialised.
  std::shared_ptr<const v1::TickResponse> last_reply_;
};

}  // namespace wary
