// A Registry's worlds.
#include <algorithm>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include "service/base/log.h"
#include "service/host/admission.h"
#include "service/host/registry.h"

namespace wary {
namespace {

constexpr std::size_t kExpiredRemembered = 1024;
// A tick that leaves this many changes waiting, as a din does, has taken and freed much.
constexpr std::uint64_t kLargeBacklog = 100'000;

}  // namespace

v1::World Registry::create_world(const v1::CreateWorldRequest& request, const CallerGone& gone) {
  wire::read_name(request.name(), "name");
  const QueuePlace place(creations_, limits().max_queue, "calls to CreateWorld");
  HostedLevel level;
  {
    const std::lock_guard guard(mutex_);
    level = level_named(request.level(), "level");
    expect_room_for_world(request);
    expect_room_for_creation(request.name());
    creating_.insert(request.name());
  }
  const absl::Cleanup leave = [&] {
    const std::lock_guard guard(mutex_);
    creating_.erase(creating_.find(request.name()));
  };
  const auto world =
      std::make_shared<HostedWorld>(request, level, options_, workers_, account_, gone);
  std::shared_ptr<HostedWorld> replaced;  // Freed after the lock.
  world->open(request, [&] {
    const std::lock_guard guard(mutex_);
    // Under the lock, or a call that timed out could replace the world that its retry has made.
    if (gone && gone()) throw caller_has_gone();
    if (level_named(request.level(), "level").level != level.level) {
      throw Refusal(StatusCode::kFailedPrecondition, "level", "was replaced during this call");
    }
    expect_room_for_world(request);
    replaced = std::exchange(worlds_[request.name()], world);
    std::erase(expired_, request.name());
  });
  if (replaced) {
    replaced->set_end(WorldEnd::kReplaced);
    return_memory_soon();
  }
  log::info("world " + quote(request.name()) + (replaced ? " replaced" : " created") +
            " on level " + quote(request.level()));
  return world->describe();
}

v1::ListWorldsResponse Registry::list_worlds(const v1::ListWorldsRequest& /*request*/) {
  v1::ListWorldsResponse reply;
  const std::lock_guard guard(mutex_);
  for (const auto& [name, world] : worlds_) *reply.add_worlds() = world->describe();
  return reply;
}

v1::DeleteWorldResponse Registry::delete_world(const v1::DeleteWorldRequest& request) {
  std::shared_ptr<HostedWorld> deleted;  // Freed after the lock, or by its last running call.
  {
    const std::lock_guard guard(mutex_);
    deleted = world_named(request.name(), "name");
    deleted->expect_epoch(request.epoch());
    worlds_.erase(request.name());
  }
  deleted->set_end(WorldEnd::kDeleted);
  log::info("world " + quote(request.name()) + " deleted");
  return_memory_soon();
  return {};
}

std::shared_ptr<const v1::TickResponse> Registry::tick(wire::RequestBytes request,
                                                       const wire::Weight& weight,
                                                       const CallerGone& gone) {
  if (find_call_account(weight.world)) {
    auto reply = use_world(weight.world)->tick(request, weight, gone);
    if (reply->stats().changes_pending() > kLargeBacklog) return_memory_soon();
    return reply;
  }
  // Only parsing shows that the name is text which a refusal may quote.
  v1::TickRequest parsed;
  wire::parse(request, parsed);
  return tick(parsed, gone);
}

void Registry::read_world(const std::string& name,
                          const std::function<void(const Simulation&)>& read) {
  std::unique_lock guard(mutex_);
  const std::shared_ptr<HostedWorld> world = world_named(name, "world");
  guard.unlock();
  world->read(read);
}

std::shared_ptr<HostedWorld> Registry::use_world(const std::string& name) {
  const std::lock_guard guard(mutex_);
  const std::shared_ptr<HostedWorld>& world = world_named(name, "world");
  world->touch();  // Under the lock, so that it cannot expire between here and the call.
  return world;
}

std::shared_ptr<HostedWorld::CallAccount> Registry::find_call_account(const std::string& world) {
  const std::lock_guard guard(mutex_);
  const auto found = worlds_.find(world);
  return found == worlds_.end() ? nullptr : found->second->call_account();
}

const std::shared_ptr<HostedWorld>& Registry::world_named(const std::string& name,
                                                          const char* field) const {
  const auto world = worlds_.find(name);
  if (world != worlds_.end()) return world->second;
  std::string reason = "no world is named " + quote(name);
  if (std::ranges::find(expired_, name) != expired_.end()) {
    reason += ": it expired after " + number_text(limits().max_idle_seconds) +
              " s without a tick or a query (--max-idle-seconds)";
  }
  throw Refusal(StatusCode::kNotFound, field, reason);
}

void Registry::expect_room_for_world(const v1::CreateWorldRequest& request) const {
  if (worlds_.contains(request.name())) {
    if (request.replace()) return;
    throw Refusal(StatusCode::kAlreadyExists, "name",
                  "world " + quote(request.name()) + " exists; set replace to start it again");
  }
  if (worlds_.size() < limits().max_worlds) return;
  throw Refusal(
      StatusCode::kResourceExhausted, "",
      absl::StrCat("the server holds at most ", limits().max_worlds, " worlds (--max-worlds)"));
}

// A creation can take minutes, so one world's must leave places in the queue for others.
void Registry::expect_room_for_creation(const std::string& world) const {
  const std::uint32_t most = (limits().max_queue + 3) / 4;
  if (creating_.count(world) < most) return;
  throw Refusal(StatusCode::kResourceExhausted, "",
                absl::StrCat("too many calls to create this world are in hand: at most ", most,
                             " (a quarter of --max-queue)"));
}

void Registry::never_expire(const std::string& world) {
  const std::lock_guard guard(mutex_);
  lasting_.insert(world);
}

// Then sleeps until the next world could be due.
void Registry::expire_worlds() {
  const Clock::duration idle = duration_of(limits().max_idle_seconds);
  const Clock::time_point now = Clock::now();
  Clock::time_point next = now + idle;
  decltype(worlds_) expired;  // Freed after the lock.
  {
    const std::lock_guard guard(mutex_);
    for (auto each = worlds_.begin(); each != worlds_.end();) {
      const auto world = each++;
      if (lasting_.contains(world->first)) continue;
      if (const Clock::time_point due = world->second->last_used() + idle; due > now) {
        next = std::min(next, due);
        continue;
      }
      if (expired_.size() == kExpiredRemembered) expired_.pop_front();
      expired_.push_back(world->first);
      expired.insert(worlds_.extract(world));
    }
  }
  for (const auto& [name, world] : expired) {
    world->set_end(WorldEnd::kExpired);
    log::info("world " + quote(name) + " expired");
    return_memory_soon();
  }
  constexpr std::chrono::milliseconds kLeastSleep{10};
  timers_.set(std::max(next, now + kLeastSleep), [this] { expire_worlds(); });
}

}  // namespace wary
