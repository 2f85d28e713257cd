#include "service/host/hosted_world.h"

#include <random>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include "jobs/orders/navigation.h"
#include "service/host/admission.h"
#include "service/host/ticker.h"
#include "service/wire/position_queries.h"
#include "service/wire/tick_request.h"

namespace wary {
namespace {

// A tick that has waited longer asks whether its caller is still there.
constexpr std::chrono::milliseconds kLongWait{5};

std::string new_epoch() {
  std::random_device random;
  return absl::StrCat(absl::Hex(random(), absl::kZeroPad8), absl::Hex(random(), absl::kZeroPad8));
}

}  // namespace

HostedWorld::HostedWorld(const v1::CreateWorldRequest& request, const HostedLevel& level,
                         const RegistryOptions& options, Workers& workers,
                         const std::shared_ptr<Account>& server, const CallerGone& gone)
    : options_(options),
      level_(level),
      reader_(level.level->game_frame(), options.limits),
      workers_(workers),
      query_permits_(std::max(workers.threads(), 2U)) {
  call_account_->account = share_of(server, options.limits, "this world");
  WorldSetup setup = wire::read_world_setup(reader_, request);
  setup.level = level.level;
  setup.tiles = level.tiles;
  setup.plain = options.plain;
  description_.set_name(request.name());
  description_.set_level(request.level());
  description_.set_epoch(new_epoch());
  for (const Profile& profile : setup.profiles)
    add_warnings(profile, *description_.mutable_warnings());
  setup.profiles.push_back(options.built_in_profile);
  CallGuard guard(options.limits, turns_, gone);
  setup.check = [&] { guard.check_bake(); };
  try {
    ticker_ = std::make_unique<Ticker>(std::move(setup), reader_, workers_, call_account_->account);
  } catch (const NoRoomToBake& error) {
    level.tiles->drop_idle();
    throw Refusal(StatusCode::kResourceExhausted, "",
                  absl::StrCat(error.what(), " (--max-world-share of --max-memory-mib)"));
  }
  accounted_bytes_ = ticker_->accounted_bytes();
  touch();
}

HostedWorld::~HostedWorld() {
  for (const auto& observer : ticker_->observers()) observer->world_ended(end_);
}

void HostedWorld::open(const v1::CreateWorldRequest& request,
                       const std::function<void()>& publish) {
  const std::lock_guard turn(turns_);
  publish();
  const CreatedWorld created{request,      description_,    level_.description,
                             level_.level, level_.uploaded, options_.limits};
  for (Observer* observer : options_.observers) {
    if (auto own = observer->world_created(created)) ticker_->observers().push_back(std::move(own));
  }
}

v1::World HostedWorld::describe() const {
  v1::World world = description_;
  world.set_entities(entities_);
  world.set_sequence(sequence_);
  world.set_accounted_bytes(accounted_bytes_);
  return world;
}

void HostedWorld::expect_epoch(const std::string& epoch) const {
  if (epoch.empty() || epoch == description_.epoch()) return;
  wire::Path("epoch").refuse("this world's is " + quote(description_.epoch()) + ", not " +
                                 quote(epoch) + ": it has been created again",
                             StatusCode::kFailedPrecondition);
}

Clock::time_point HostedWorld::last_used() const {
  return ticks_ > 0 || queries_ > 0 ? Clock::now() : last_used_.load();
}

// ---- Ticks

std::shared_ptr<const v1::TickResponse> HostedWorld::tick(wire::RequestBytes bytes,
                                                          const wire::Weight& weight,
                                                          const CallerGone& gone) {
  constexpr std::size_t kBytesAnEntity = 64;  // Twice a pose.
  const bool is_steady = weight.parsed <= (16 << 10) + entities_ * kBytesAnEntity;
  const std::shared_ptr<v1::TickRequest> request = request_cache_.take(is_steady);
  // Clear() keeps what lists have allocated, but deletes a lone message.
  std::unique_ptr<v1::Poses> poses(request->release_poses());
  request->Clear();
  if (poses) poses->Clear();
  request->set_allocated_poses(poses.release());
  wire::parse(bytes, *request);
  if (request->poses().ByteSizeLong() == 0) request->clear_poses();
  return tick(*request, gone);
}

std::shared_ptr<const v1::TickResponse> HostedWorld::tick(const v1::TickRequest& request,
                                                          const CallerGone& gone) {
  expect_epoch(request.epoch());
  const QueuePlace place(ticks_, reader_.limits().max_queue, "ticks for this world");
  const absl::Cleanup mark_use = [&] { touch(); };
  const bool numbered = request.sequence() != 0;
  const std::uint64_t fingerprint = numbered ? wire::fingerprint(request) : 0;

  const Clock::time_point came = Clock::now();
  const std::lock_guard turn(turns_);
  expect_whole();
  if (is_retry(request, fingerprint)) return last_reply_;
  if (gone && Clock::now() - came > kLongWait && gone()) throw caller_has_gone();
  check_order(request);
  ticker_->read(request);

  half_ticked_ = true;
  if (numbered) last_reply_.reset();  // Its arrays can hold the next.
  auto reply = ticker_->run(request, last_reply_ ? held_bytes(*last_reply_) : 0);
  half_ticked_ = false;

  entities_ = ticker_->simulation().entity_count();
  accounted_bytes_ = ticker_->accounted_bytes();
  if (numbered) {
    sequence_ = request.sequence();
    last_request_ = fingerprint;
    last_reply_ = reply;
  }
  return reply;
}

void HostedWorld::expect_whole() const {
  if (!half_ticked_) return;
  wire::Path("world").refuse("a tick failed halfway, so it must be created again",
                             StatusCode::kFailedPrecondition);
}

bool HostedWorld::is_retry(const v1::TickRequest& request, std::uint64_t fingerprint) const {
  if (request.sequence() == 0 || request.sequence() != sequence_) return false;
  if (fingerprint == last_request_) return true;
  wire::Path("sequence")
      .refuse(absl::StrCat(request.sequence(), " was used by a different request; the next is ",
                           sequence_ + 1));
}

void HostedWorld::check_order(const v1::TickRequest& request) const {
  if (request.sequence() != 0 && request.sequence() != sequence_ + 1) {
    wire::Path("sequence")
        .refuse(absl::StrCat("the next is ", sequence_ + 1, ", not ", request.sequence()));
  }
  const std::optional<double> last = ticker_->simulation().time();
  if (last && request.time() < *last) {
    wire::Path("time").refuse("runs backwards by " + number_text(*last - request.time()) +
                              " s from the last tick's " + number_text(*last));
  }
}

// ---- Queries

// The permit comes before any turn, so that no tick waits behind a query that is itself waiting.
HostedWorld::QueryCall::QueryCall(HostedWorld& world, const CallerGone& gone)
    : world_(world),
      place_(world.queries_, world.reader_.limits().max_queue, "queries for this world"),
      guard_(world.reader_.limits(), world.turns_, gone),
      permit_(world.query_permits_, [&] { guard_.check_caller(); }) {}

void HostedWorld::QueryCall::answer(
    const std::function<void(const Simulation&, const Checkpoint&)>& work) {
  world_.read([&](const Simulation& simulation) {
    guard_.start_clock();
    world_.workers_.run([&] { work(simulation, [&] { guard_.check(); }); });
  });
}

void HostedWorld::QueryCall::aside(
    const std::function<void(const Checkpoint&, const Checkpoint&)>& work) {
  guard_.start_clock();
  world_.workers_.run([&] { work([&] { guard_.check_time(); }, [&] { guard_.check_bake(); }); });
}

void HostedWorld::QueryCall::go_through(query::Rounds& rounds) {
  for (bool is_over = false;;) {
    answer([&](const Simulation& world, const Checkpoint& check) {
      is_over = rounds.work(world, check);
    });
    if (is_over) return;
    aside([&](const Checkpoint& /*check*/, const Checkpoint& check_bake) {
      rounds.bake(check_bake);
    });
  }
}

v1::PlanFleeResponse HostedWorld::query(const v1::PlanFleeRequest& request,
                                        const CallerGone& gone) {
  QueryCall call(*this, gone);
  std::optional<wire::FleeQuery> flee;
  read([&](const Simulation& world) { flee.emplace(reader_, world, request); });
  call.aside(
      [&](const Checkpoint& /*check*/, const Checkpoint& check_bake) { flee->bake(check_bake); });
  v1::PlanFleeResponse reply;
  call.answer([&](const Simulation& world, const Checkpoint& check) {
    reply = flee->answer(world, check);
  });
  return reply;
}

v1::FindPathResponse HostedWorld::query(const v1::FindPathRequest& request,
                                        const CallerGone& gone) {
  QueryCall call(*this, gone);
  std::optional<wire::PathQuery> paths;
  read([&](const Simulation& world) { paths.emplace(reader_, world, request); });
  if (query::Rounds* rounds = paths->rounds()) call.go_through(*rounds);
  v1::FindPathResponse reply;
  call.aside([&](const Checkpoint& check, const Checkpoint& check_bake) {
    reply = paths->answer(check, check_bake);
  });
  return reply;
}

v1::FindPositionsResponse HostedWorld::query(const v1::FindPositionsRequest& request,
                                             const CallerGone& gone) {
  QueryCall call(*this, gone);
  std::optional<wire::PositionsQuery> positions;
  read([&](const Simulation& world) { positions.emplace(reader_, world, request); });
  call.go_through(positions->rounds());
  return positions->answer();
}

void HostedWorld::read(const std::function<void(const Simulation&)>& read) {
  const std::shared_lock turn(turns_);
  expect_whole();
  read(ticker_->simulation());
}

}  // namespace wary
