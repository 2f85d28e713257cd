#include "service/registry/hosted_world.h"

#include <chrono>
#include <random>

#include <absl/strings/str_cat.h>

#include "geometry/walk/navmesh_build.h"
#include "service/wire/tick_reply.h"
#include "service/wire/tick_request.h"

namespace wary {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kMostWarnings = 8;

double seconds_between(Clock::time_point start, Clock::time_point end) {
  return std::chrono::duration<double>(end - start).count();
}

std::string new_epoch() {
  std::random_device random;
  return absl::StrCat(absl::Hex(random(), absl::kZeroPad8), absl::Hex(random(), absl::kZeroPad8));
}

}  // namespace

HostedWorld::HostedWorld(const v1::CreateWorldRequest& request, const HostedLevel& level,
                         const ServerLimits& limits, Workers& workers)
    : reader_(level.level->game_frame(), limits), workers_(workers) {
  WorldSetup setup = wire::read_world_setup(reader_, request);
  setup.level = level.level;
  setup.navmeshes = level.navmeshes;
  description_.set_name(request.name());
  description_.set_level(request.level());
  description_.set_epoch(new_epoch());
  for (const Profile& profile : setup.profiles) {
    for (const std::string& warning : wire::profile_warnings(profile)) {
      if (description_.warnings_size() < kMostWarnings) description_.add_warnings(warning);
    }
  }
  workers_.run([&] { simulation_ = std::make_unique<Simulation>(std::move(setup)); });
}

v1::World HostedWorld::describe() const {
  v1::World world = description_;
  world.set_entities(entities_);
  world.set_sequence(sequence_);
  return world;
}

std::shared_ptr<const v1::TickResponse> HostedWorld::tick(const v1::TickRequest& request) {
  if (!request.epoch().empty() && request.epoch() != description_.epoch()) {
    wire::Path("epoch").refuse("this world's is " + quote(description_.epoch()) + ", not " +
                                   quote(request.epoch()) + ": it has been created again",
                               StatusCode::kFailedPrecondition);
  }
  const QueuePlace place(ticks_, reader_.limits().max_queue, "ticks for this world");
  const std::lock_guard turn(turns_);
  if (is_retry(request)) return last_reply_;
  check_order(request);

  auto reply = run_tick(request);
  entities_ = simulation_->entity_count();
  if (request.sequence() != 0) {
    sequence_ = request.sequence();
    request.SerializeToString(&last_request_);
    last_reply_ = reply;
  }
  return reply;
}

std::shared_ptr<NavmeshBuild> HostedWorld::build_navmesh(const Walker& walker) {
  auto build = simulation_->navmeshes().find(walker);
  workers_.run([&] { build->finish(); });
  return build;
}

bool HostedWorld::is_retry(const v1::TickRequest& request) const {
  if (request.sequence() == 0 || request.sequence() != sequence_) return false;
  // A request has no maps, so equal ones serialise alike.
  if (request.SerializeAsString() == last_request_) return true;
  wire::Path("sequence")
      .refuse(absl::StrCat(request.sequence(), " was used by a different request; the next is ",
                           sequence_ + 1));
}

void HostedWorld::check_order(const v1::TickRequest& request) const {
  if (request.sequence() != 0 && request.sequence() != sequence_ + 1) {
    wire::Path("sequence")
        .refuse(absl::StrCat("the next is ", sequence_ + 1, ", not ", request.sequence()));
  }
  if (const std::optional<double> last = simulation_->time(); last && request.time() < *last) {
    wire::Path("time").refuse("runs backwards by " + number_text(*last - request.time()) +
                              " s from the last tick's " + number_text(*last));
  }
}

std::shared_ptr<const v1::TickResponse> HostedWorld::run_tick(const v1::TickRequest& request) {
  const Clock::time_point start = Clock::now();
  wire::Rejections rejections;
  const TickInput input = wire::read_tick(reader_, request, rejections);
  const Clock::time_point read = Clock::now();

  auto reply = std::make_shared<v1::TickResponse>();
  Clock::time_point stepped;
  workers_.run([&] {
    const TickOutput& output = simulation_->tick(input);
    stepped = Clock::now();
    wire::write_tick(request, *simulation_, output, rejections, reader_.limits().max_reply_bytes,
                     *reply);
  });

  const Clock::time_point end = Clock::now();
  v1::TickStats& stats = *reply->mutable_stats();
  stats.set_compute_seconds(seconds_between(start, end));
  stats.mutable_phase_seconds()->set_read(seconds_between(start, read));
  stats.mutable_phase_seconds()->set_collect(seconds_between(stepped, end));
  return reply;
}

}  // namespace wary
