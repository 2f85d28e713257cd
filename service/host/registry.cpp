#include "service/host/registry.h"

#include <utility>

#include "service/host/server_info.h"

namespace wary {
namespace {

// A request this small is never refused for memory, so that a full server can still be asked what
// it holds and told to delete it. The limits on calls bound what all of them take.
constexpr std::size_t kSmallRequest = 64 << 10;
// One this large leaves the allocator with more than is worth keeping.
constexpr std::size_t kHugeRequest = 16 << 20;
// So does one this large if it is many small messages, as when a crowd spawns.
constexpr std::size_t kLargeRequest = 2 << 20;

bool leaves_much_free(const wire::Weight& weight) {
  return weight.parsed > (weight.parsed > 2 * weight.sent ? kLargeRequest : kHugeRequest);
}

}  // namespace

Registry::Registry(RegistryOptions options)
    : options_(std::move(options)), workers_(options_.threads) {
  tune_allocator();
  drop_abandoned_navmeshes();
  if (limits().max_idle_seconds > 0) expire_worlds();
}

Registry::~Registry() { timers_.stop(); }

Registry::Visit::Visit(Registry& registry, const wire::Weight& weight)
    : tab_(registry.find_tab(weight.world)), memory_(tab_ ? tab_->account : registry.account_) {
  // Full queues of ticks and of queries, and some whose replies are on their way.
  const std::uint32_t most = 2 * registry.limits().max_queue + 16;
  if (tab_) place_.emplace(tab_->calls, most, "calls and unread replies for this world");
  if (weight.in_flight() <= kSmallRequest) {
    memory_.set(weight.in_flight());
  } else {
    memory_.grow(weight.in_flight(), Use::kRequests);
  }
  if (leaves_much_free(weight)) registry.return_memory_soon();
}

// Soon, so that many ends share one pass, and their last calls have let go.
void Registry::return_memory_soon() {
  if (returning_memory_.exchange(true)) return;
  timers_.set(Clock::now() + std::chrono::seconds(1), [this] {
    returning_memory_ = false;
    return_free_memory();
  });
}

v1::ServerInfo Registry::get_server_info(const v1::GetServerInfoRequest& /*request*/) {
  v1::ServerInfo info = describe_server(limits(), workers_.threads());
  info.set_plain(options_.plain);
  info.set_accounted_bytes(account_->used());
  return info;
}

}  // namespace wary
