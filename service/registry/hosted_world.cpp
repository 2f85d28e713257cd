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

// Marks the rows of `debug_of` that observers added.
constexpr std::uint32_t kObserversRow = std::numeric_limits<std::uint32_t>::max();

// What the tick would have given without those rows.
TickOutput without_observers_rows(TickOutput output, const v1::TickRequest& request) {
  std::erase_if(output.rejected, [](const Rejection& each) { return each.row == kObserversRow; });
  const auto asked = std::span(request.debug_of().data(),
                               std::min<std::size_t>(request.debug_of_size(), kMaxDebugged));
  std::erase_if(output.debug, [&](const DebugLog& log) {
    return std::find(asked.begin(), asked.end(), log.owner) == asked.end();
  });
  return output;
}

}  // namespace

HostedWorld::HostedWorld(const v1::CreateWorldRequest& request, const HostedLevel& level,
                         const RegistryOptions& options, Workers& workers)
    : options_(options), reader_(level.level->game_frame(), options.limits), workers_(workers) {
  WorldSetup setup = wire::read_world_setup(reader_, request);
  setup.level = level.level;
  setup.navmeshes = level.navmeshes;
  setup.plain = options.plain;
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

HostedWorld::~HostedWorld() {
  for (const auto& observer : observers_) observer->world_ended(end_);
}

void HostedWorld::open(const v1::CreateWorldRequest& request, const HostedLevel& level,
                       const std::function<void()>& publish) {
  const std::lock_guard turn(turns_);
  publish();
  const CreatedWorld created{request,     description_,   level.description,
                             level.level, level.uploaded, options_.limits};
  for (Observer* observer : options_.observers) {
    if (auto own = observer->world_created(created)) observers_.push_back(std::move(own));
  }
}

void HostedWorld::read(const std::function<void(const Simulation&)>& read) {
  const std::shared_lock turn(turns_);
  read(*simulation_);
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
  TickInput input = wire::read_tick(reader_, request, rejections);
  std::vector<EntityId> debugged;
  for (const auto& observer : observers_) observer->choose_debugged(debugged);
  for (const EntityId npc : debugged) input.debug_of.push_back({kObserversRow, npc});
  const Clock::time_point read = Clock::now();

  auto reply = std::make_shared<v1::TickResponse>();
  Clock::time_point stepped;
  std::span<const DebugLog> logs;
  workers_.run([&] {
    const TickOutput& output = simulation_->tick(input);
    stepped = Clock::now();
    logs = output.debug;
    std::optional<TickOutput> for_game;
    if (!debugged.empty()) for_game = without_observers_rows(output, request);
    wire::write_tick(request, *simulation_, for_game ? *for_game : output, rejections,
                     reader_.limits().max_reply_bytes, *reply);
  });

  const Clock::time_point end = Clock::now();
  v1::TickStats& stats = *reply->mutable_stats();
  stats.set_compute_seconds(seconds_between(start, end));
  stats.mutable_phase_seconds()->set_read(seconds_between(start, read));
  stats.mutable_phase_seconds()->set_collect(seconds_between(stepped, end));
  for (const auto& observer : observers_)
    observer->tick_applied({request, *reply, *simulation_, logs});
  return reply;
}

}  // namespace wary
