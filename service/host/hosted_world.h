// A world that the server holds: whose turn it is, and the rules that make a retry safe. Any number
// of threads may call it at once.
#pragma once

#include <atomic>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "service/base/workers.h"
#include "service/host/admission.h"
#include "service/host/hosted_level.h"
#include "service/host/memory.h"
#include "service/host/message_cache.h"
#include "service/host/observer.h"
#include "service/wire/limits.h"
#include "service/wire/queries.h"
#include "service/wire/request_bytes.h"
#include "wary/v1/tick.pb.h"
#include "wary/v1/world.pb.h"

namespace wary {

class Ticker;

struct RegistryOptions {
  ServerLimits limits;
  unsigned threads = 0;              // 0: one for each core that this process may use.
  bool plain = false;                // Worlds take no shortcuts; see WorldSetup.
  std::vector<Observer*> observers;  // They outlive the Registry.
  std::string cache;                 // A folder for baked tiles, or empty.
  std::uint32_t cache_max_mib = 1024;
  Profile built_in_profile{};  // The one named "". An older recording has its own.
};

class HostedWorld {
 public:
  // What a call needs of a world until its reply has been read, which may be after the world's end.
  struct CallAccount {
    std::shared_ptr<Account> account;
    std::atomic<std::uint32_t> calls = 0;
  };

  // `options` and `workers` outlive it. Throws Refusal.
  HostedWorld(const v1::CreateWorldRequest& request, const HostedLevel& level,
              const RegistryOptions& options, Workers& workers,
              const std::shared_ptr<Account>& server, const CallerGone& gone);
  ~HostedWorld();

  // Calls `publish`, which lets other calls find the world. Unless that throws, observers hear of
  // the world before any of those calls runs.
  void open(const v1::CreateWorldRequest& request, const std::function<void()>& publish);
  // What observers will hear.
  void set_end(WorldEnd why) { end_ = why; }

  // None of these waits for a running tick.
  const std::string& level_name() const { return description_.level(); }
  v1::World describe() const;
  // Throws Refusal if one is given and is another world's.
  void expect_epoch(const std::string& epoch) const;
  const std::shared_ptr<CallAccount>& call_account() const { return call_account_; }
  void touch() { last_used_ = Clock::now(); }
  // Now, while it has a tick or a query in hand.
  Clock::time_point last_used() const;

  // The reply is shared with the world, which keeps it for a retry. A Refusal means that nothing
  // was applied.
  std::shared_ptr<const v1::TickResponse> tick(const v1::TickRequest& request,
                                               const CallerGone& gone);
  std::shared_ptr<const v1::TickResponse> tick(wire::RequestBytes bytes, const wire::Weight& weight,
                                               const CallerGone& gone);

  // Any request that wire::answer takes. Throws Refusal.
  template <class Request>
  auto query(const Request& request, const CallerGone& gone) {
    decltype(wire::answer(reader_, std::declval<Simulation&>(), request, {})) reply;
    QueryCall(*this, gone).answer([&](const Simulation& world, const Checkpoint& check) {
      reply = wire::answer(reader_, world, request, check);
    });
    return reply;
  }
  v1::PlanFleeResponse query(const v1::PlanFleeRequest& request, const CallerGone& gone);
  v1::FindPathResponse query(const v1::FindPathRequest& request, const CallerGone& gone);
  v1::FindPositionsResponse query(const v1::FindPositionsRequest& request, const CallerGone& gone);

  void read(const std::function<void(const Simulation&)>& read);

 private:
  // A query's place in the queue and among the threads, for as long as it runs.
  class QueryCall {
   public:
    QueryCall(HostedWorld& world, const CallerGone& gone);
    ~QueryCall() { world_.touch(); }

    // Between two ticks.
    void answer(const std::function<void(const Simulation&, const Checkpoint&)>& work);
    // While ticks go on.
    void aside(
        const std::function<void(const Checkpoint& check, const Checkpoint& check_bake)>& work);
    // Each of those in turn, until they are over.
    void go_through(query::Rounds& rounds);

   private:
    HostedWorld& world_;
    const QueuePlace place_;
    CallGuard guard_;
    const FairSemaphore::Permit permit_;
  };

  // For whoever has a turn.
  void expect_whole() const;
  bool is_retry(const v1::TickRequest& request, std::uint64_t fingerprint) const;
  void check_order(const v1::TickRequest& request) const;

  const RegistryOptions& options_;
  const HostedLevel level_;
  const wire::Reader reader_;
  Workers& workers_;
  const std::shared_ptr<CallAccount> call_account_ = std::make_shared<CallAccount>();
  v1::World description_;  // What never changes.

  std::atomic<std::uint32_t> ticks_ = 0;  // In hand.
  std::atomic<std::uint32_t> queries_ = 0;
  FairSemaphore query_permits_;
  MessageCache<v1::TickRequest> request_cache_;
  std::atomic<std::uint64_t> entities_ = 0;
  std::atomic<std::uint64_t> sequence_ = 0;
  std::atomic<std::uint64_t> accounted_bytes_ = 0;
  std::atomic<Clock::time_point> last_used_ = Clock::now();
  std::atomic<WorldEnd> end_ = WorldEnd::kServerStopped;

  FairMutex turns_;  // Guards what follows.
  std::unique_ptr<Ticker> ticker_;
  bool half_ticked_ = false;        // A tick is running, or one failed halfway.
  std::uint64_t last_request_ = 0;  // The fingerprint of the last numbered tick.
  std::shared_ptr<const v1::TickResponse> last_reply_;
};

}  // namespace wary
