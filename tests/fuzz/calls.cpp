#include "tests/fuzz/calls.h"

#include <array>
#include <cmath>
#include <set>

#include "service/base/log.h"
#include "service/base/refusal.h"
#include "service/host/calls.h"
#include "service/host/registry.h"
#include "service/observe/recording/difference.h"
#include "tests/fuzz/forger.h"
#include "tests/fuzz/promises.h"

namespace wary::test {
namespace {

using google::protobuf::Message;

constexpr int kTries = 3;  // At a level or a world. The last is tame, and must succeed.

// Often small, so that they are met.
ServerLimits forge_limits(Dice& dice) {
  ServerLimits limits;
  // The clock must not decide an answer.
  limits.max_query_seconds = limits.max_navmesh_seconds = 1e6;
  limits.max_query_traces = 100'000;
  if (dice.one_in(2)) limits.max_reply_bytes = 1 << 16;
  if (dice.one_in(6)) limits.world.max_entities = 1 + dice.below(20);
  if (dice.one_in(6)) limits.world.max_traces = 1 + dice.below(200);
  if (dice.one_in(6)) limits.world.max_parts = 3;
  if (dice.one_in(6)) limits.world.max_profiles = 3;
  if (dice.one_in(10)) limits.max_tick_rows = 40;
  return limits;
}

struct Outcome {
  Call::Reply reply;  // Null if it was refused.
  std::string refusal;
};

Outcome attempt(const std::function<Call::Reply()>& call) {
  try {
    return {call()};
  } catch (const Refusal& refusal) {
    require(refusal.code() != StatusCode::kInternal, std::string("no fault: ") + refusal.what());
    return {nullptr, refusal.what()};
  }
}

void require_same(const Outcome& a, const Outcome& b, const std::string& promise) {
  require(a.refusal == b.refusal, promise + ": \"" + a.refusal + "\", \"" + b.refusal + "\"");
  if (const auto found = a.reply ? first_difference(*a.reply, *b.reply) : std::nullopt) {
    require(false, promise + ": " + found->field + " is " + found->left + ", " + found->right);
  }
}

class Case {
 public:
  Case(unsigned seed, FuzzTally& tally, std::ostream* transcript)
      : forger_(seed),
        limits_(forge_limits(dice())),
        normal_({.limits = limits_, .threads = 2}),
        plain_({.limits = limits_, .threads = 1, .plain = true}),
        tally_(tally),
        transcript_(transcript) {}

  void run() {
    until_it_works(600, [&] { return upload(); });
    until_it_works(150, [&] { return create(); });
    const std::size_t wildness = std::array{0, 400, 60, 60, 15}[dice().below(5)];
    for (std::size_t ticks = 4 + dice().below(40); ticks > 0; --ticks) {
      forger_.be_wild_once_in(wildness);
      tick();
      if (dice().one_in(2)) query();
    }
  }

 private:
  Dice& dice() { return forger_.dice(); }

  void until_it_works(std::size_t wildness, const std::function<bool()>& step) {
    for (int tries = 1; tries <= kTries; ++tries) {
      forger_.be_wild_once_in(tries == kTries ? 0 : wildness);
      if (step()) return;
    }
    require(false, "a plausible level or world is accepted: " + last_refusal_);
  }

  void write_down(const Message& request) {
    if (transcript_ == nullptr) return;
    *transcript_ << request.GetTypeName() << " { " << request.ShortDebugString() << " }\n"
                 << std::flush;
  }

  // As bytes, the way that a front end hands it over.
  static Outcome send(Registry& registry, const Call& call, const Message& request) {
    return attempt([&] { return call.run(registry, request.SerializeAsString()); });
  }

  bool count(const std::string& what, const Outcome& outcome) {
    ++tally_[what + (outcome.reply ? " answered" : " refused")];
    last_refusal_ = outcome.refusal;
    if (outcome.reply) check_reply(*outcome.reply, limits_.max_reply_bytes);
    return outcome.reply != nullptr;
  }

  bool upload() {
    const std::vector<v1::LevelChunk> chunks = forger_.level();
    for (const v1::LevelChunk& chunk : chunks) write_down(chunk);
    const auto upload_to = [&](Registry& registry) {
      return attempt([&] {
        Registry::Upload upload(registry);
        for (const v1::LevelChunk& chunk : chunks) upload.add(chunk);
        return std::make_shared<v1::Level>(upload.finish());
      });
    };
    const int levels = normal_.list_levels({}).levels_size();
    const Outcome outcome = upload_to(normal_);
    if (!count("uploads", outcome)) {
      require(normal_.list_levels({}).levels_size() == levels, "a refused upload leaves nothing");
      return false;
    }
    require_same(outcome, upload_to(plain_), "a level is described alike");
    require_same(outcome, upload_to(normal_), "the same upload again is a no-op");
    return chunks[0].name() == kFuzzLevel;
  }

  bool create() {
    v1::CreateWorldRequest request;
    forger_.fill(request);
    request.clear_profiles();
    for (const char* name : {"a", "b", "c"}) {
      v1::Profile& profile = *request.add_profiles();
      forger_.fill(profile);
      profile.set_name(name);
      const v1::Swimming swims = profile.body().swims();
      if (swims == v1::SWIMMING_CAN) profile.mutable_body()->clear_flies();
      if (profile.body().flies() || swims == v1::SWIMMING_ONLY) profile.clear_navmesh();
      std::set<std::string> named;
      for (v1::AreaCost& area : *profile.mutable_areas()) {
        while (!named.insert(area.name()).second) area.mutable_name()->push_back('2');
        if (area.forbidden()) area.clear_cost();
      }
      // Two perceptions may not share a key.
      for (int row = 1; row < profile.perceptions_size(); ++row) {
        profile.mutable_perceptions(row)->set_identifier(std::to_string(row));
      }
    }
    write_down(request);
    const Call& call = *find_call("/wary.v1.Worlds/CreateWorld");
    if (!count("worlds", send(normal_, call, request))) return false;
    require(send(plain_, call, request).reply != nullptr, "a plain world is created too");
    ledger_.note(request.profiles());
    return request.name() == kFuzzWorld;
  }

  v1::TickRequest forge_tick() {
    v1::TickRequest request;
    if (!dice().one_in(3)) forger_.fill(request);  // The rest only let time pass.
    if (!forger_.wild()) request.set_world(kFuzzWorld);
    if (!forger_.wild()) request.set_sequence(dice().one_in(10) ? 0 : sequence_ + 1);
    const std::array odd_steps{0.0, 1e-9, 1e-6, -1.0, 5.0, 1e5, 9e11, 1e300, std::nan("")};
    const double usual_step = dice().one_in(4) ? 0.3 : 1 / 30.0;
    request.set_time(time_ + (forger_.wild() ? odd_steps[dice().below(9)] : usual_step));
    if (ledger_.entities().empty()) {
      for (std::uint64_t id = 0; id < forger_.population(); ++id) {
        forger_.fill(*request.add_spawns());
        request.mutable_spawns()->rbegin()->set_id(id);
        if (dice().one_in(2)) forger_.fill(*request.add_orders());
      }
    }
    if (dice().one_in(20)) {
      for (int i = 0; i < 100; ++i) forger_.fill(*request.add_noises());
      for (const std::uint64_t id : ledger_.entities()) request.add_blackboards_of(id);
    }
    // The game takes the advice.
    v1::Poses& poses = *request.mutable_poses();
    poses.mutable_ids()->MergeFrom(moves_.ids());
    poses.mutable_positions()->MergeFrom(moves_.positions());
    poses.mutable_facings()->MergeFrom(moves_.facings());
    return request;
  }

  void tick() {
    const v1::TickRequest request = forge_tick();
    write_down(request);
    const Call& call = *find_call("/wary.v1.Worlds/Tick");
    const Outcome outcome = send(normal_, call, request);
    if (!count("ticks", outcome)) return;
    require_same(outcome, send(plain_, call, request), "a plain world replies alike");
    if (request.sequence() != 0) {
      sequence_ = request.sequence();
      if (dice().one_in(8)) require_same(outcome, send(normal_, call, request), "a retry is safe");
    }
    const auto& reply = static_cast<const v1::TickResponse&>(*outcome.reply);
    time_ = request.time();
    moves_ = reply.moves();
    ledger_.note(request, reply);
    for (const int state : moves_.states()) ++tally_[v1::MoveState_Name(state)];
    for (const int route : moves_.routes()) ++tally_[v1::RouteStatus_Name(route)];
    for (const v1::Changes& changes : reply.changes()) {
      for (const int kind : changes.kinds()) ++tally_[v1::Change_Name(kind)];
    }
    tally_["rows rejected"] += reply.rejected_size();
    tally_["refreshes deferred"] += reply.stats().deferred();
    tally_["changes pending"] += reply.stats().changes_pending();
    if (ledger_.is_exact() && reply.stats().changes_pending() == 0) check_blackboards();
  }

  void check_blackboards() {
    v1::GetBlackboardsRequest request;
    request.set_world(kFuzzWorld);
    for (const std::uint64_t id : ledger_.entities()) request.add_owners(id);
    const Outcome outcome = send(normal_, *find_call("/wary.v1.Worlds/GetBlackboards"), request);
    require(outcome.reply || outcome.refusal.find("--max-") != std::string::npos,
            "every accepted spawn has a blackboard: " + outcome.refusal);
    if (!count("blackboards", outcome)) return;
    ledger_.check(static_cast<const v1::GetBlackboardsResponse&>(*outcome.reply));
  }

  void query() {
    std::vector<const Call*> queries;
    for (const Call& call : unary_calls()) {
      if (std::string_view(call.name).starts_with("/wary.v1.Queries/")) queries.push_back(&call);
    }
    const Call& call = *queries[dice().below(queries.size())];
    const std::unique_ptr<Message> request = call.new_request();
    forger_.fill(*request);
    write_down(*request);
    const Outcome outcome = send(normal_, call, *request);
    count(call.name, outcome);
    if (dice().one_in(2)) require_same(outcome, send(plain_, call, *request), call.name);
  }

  Forger forger_;
  const ServerLimits limits_;
  Registry normal_;
  Registry plain_;
  FuzzTally& tally_;
  std::ostream* transcript_;

  Ledger ledger_;
  std::string last_refusal_;
  std::uint64_t sequence_ = 0;
  double time_ = 0;
  v1::Moves moves_;
};

}  // namespace

void fuzz_calls(unsigned seed, FuzzTally& tally, std::ostream* transcript) {
  log::set_level("error");
  Case(seed, tally, transcript).run();
  ++tally["cases"];
}

}  // namespace wary::test
