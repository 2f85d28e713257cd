// The standard tick, against what other libraries need for its traces alone.
//
// A simulation in this process follows the plain server's requests. On the last ticks of each
// second it records every trace, and those are replayed with neighbours together, as Wary runs
// them. A walk is replayed as one sweep of the capsule above its step, without Wary's probes of the
// ground.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "geometry/walk/walk.h"
#include "service/wire/tick_request.h"
#include "tests/bench/game.h"
#include "tests/bench/peers.h"

namespace wary::bench {
namespace {

constexpr int kRounds = 4;
constexpr int kTicksReplayed = 3;  // Of each second: one refresh of everyone's sight.
// Bullet widens each triangle a little, so a ray that grazes an edge may go either way.
constexpr double kMostDisagreeing = 5e-3;

struct Traces {
  std::vector<TraceRecord> rays;
  std::vector<TraceRecord> sweeps;  // And walks.
};

// Along a Z-order curve, by the metre.
std::uint32_t place_of(const DebugLog& log) {
  if (log.groups.empty()) return 0;
  const glm::uvec3 cell = glm::ivec3(log.groups[0].traces[0].path.start) + 0x8000;
  std::uint32_t place = 0;
  for (int bit = 15; bit >= 0; --bit) {
    place = place << 2 | (cell.x >> bit & 1) << 1 | (cell.z >> bit & 1);
  }
  return place;
}

Traces traces_of(const TickOutput& output) {
  std::multimap<std::uint32_t, const DebugLog*> by_place;
  for (const DebugLog& log : output.debug) by_place.emplace(place_of(log), &log);
  Traces traces;
  for (const auto& [place, log] : by_place) {
    for (const DebugLog::Traces& group : log->groups) {
      for (const TraceRecord& trace : group.traces) {
        (trace.kind == TraceRecord::Kind::kRay ? traces.rays : traces.sweeps).push_back(trace);
      }
    }
  }
  return traces;
}

class Recorder {
 public:
  explicit Recorder(const StandardMix& mix)
      : reader_(map12().level().game_frame(), limits_), simulation_(setup(mix)) {}

  void follow(const v1::TickRequest& request) {
    wire::Rejections rejections;
    TickInput input;
    wire::read_tick(reader_, request, rejections, input);
    const bool wanted = (request.sequence() - 1) % kTicksASecond >= kTicksASecond - kTicksReplayed;
    if (wanted) {
      for (const EntityId id : request.poses().ids()) input.debug_of.push_back({.value = id});
    }
    const TickOutput& output = simulation_.tick(input);
    if (wanted) ticks_.push_back(traces_of(output));
  }

  const LevelData& level() const { return simulation_.scene().level().data(); }
  // The ticks recorded since the last call.
  std::vector<Traces> take() { return std::exchange(ticks_, {}); }

 private:
  WorldSetup setup(const StandardMix& mix) const {
    WorldSetup setup = wire::read_world_setup(reader_, mix.world());
    setup.level = std::make_shared<const Level>(mix.level_copies(map12().level()));
    setup.plain = true;
    return setup;
  }

  ServerLimits limits_;
  wire::Reader reader_;
  Simulation simulation_;
  std::vector<Traces> ticks_;
};

// One library's times for one kind of trace, and how its answers compare with Wary's.
struct Replays {
  template <typename Trace>
  void run(const std::vector<TraceRecord>& traces, const Trace& trace) {
    ms.push_back(1000 * seconds_for([&] {
                   for (const TraceRecord& record : traces) {
                     differing += trace(record) != record.blocked;
                   }
                 }));
    count += traces.size();
  }

  double share_differing() const { return static_cast<double>(differing) / count; }
  void describe(const std::string& what) const {
    note(what, fmt::format("{:.2f} ms for {} a tick; {:.2f}% of answers differ", median(ms),
                           count / ms.size(), 100 * share_differing()));
  }

  std::vector<double> ms;
  std::size_t count = 0;
  std::size_t differing = 0;
};

// The mix asks of sight only whether it is blocked, and of other rays how far they get.
template <typename Peer>
bool cast(const std::map<Channel, Peer>& peers, const TraceRecord& ray) {
  const Peer& peer = peers.at(ray.channel);
  return ray.channel == Channel::kSight ? peer.blocked(ray.path) : peer.raycast(ray.path);
}

struct BulletSide {
  BulletSide(const std::map<Channel, Mesh>& meshes, bool quantized) {
    for (const auto& [channel, mesh] : meshes) trees.try_emplace(channel, mesh, quantized);
  }

  void replay(const Traces& tick) {
    rays.run(tick.rays, [&](const TraceRecord& ray) { return cast(trees, ray); });
    const BulletMesh& solid = trees.at(Channel::kMovement);
    sweeps.run(tick.sweeps, [&](const TraceRecord& sweep) {
      constexpr Walker kBody;
      const float lift = sweep.kind == TraceRecord::Kind::kWalk ? kBody.step_height + 0.01F : 0;
      return solid.sweep({kBody.capsule.radius, kBody.capsule.height - lift},
                         {sweep.path.start + kUp * lift, sweep.path.end + kUp * lift});
    });
  }

  std::map<Channel, BulletMesh> trees;
  Replays rays;
  Replays sweeps;
};

const Replays& faster(const Replays& a, const Replays& b) {
  return median(a.ms) <= median(b.ms) ? a : b;
}

void describe_phases(const Game& ours, const Game& plain) {
  const auto phase = [](const TickTally& tally, std::size_t i) {
    double whole = 0;
    for (const double ms : tally.phase_ms) whole += ms;
    return fmt::format("{:6.2f} ms {:3.0f}%", tally.per_tick(tally.phase_ms[i]),
                       100 * tally.phase_ms[i] / whole);
  };
  note("Where the mean tick goes", fmt::format("{:>14}    {:>14}", "Wary", "plain mode"));
  for (std::size_t i = 1; i < TickTally::kPhases.size(); ++i) {  // Nothing waits here.
    note(fmt::format("  {}", TickTally::kPhases[i]),
         phase(ours.tally(), i) + "    " + phase(plain.tally(), i));
  }
}

void check_all_recorded(const std::vector<Traces>& ticks, const Game& plain) {
  auto counted = plain.traces().end() - kTicksReplayed;
  for (const Traces& tick : ticks) {
    const std::size_t recorded = tick.rays.size() + tick.sweeps.size();
    if (recorded != *counted) {
      throw std::runtime_error(
          fmt::format("a tick counted {} traces, but {} were recorded", *counted, recorded));
    }
    ++counted;
  }
}

}  // namespace

void whole_tick() {
  Recorder recorder(StandardMix(map12().scene, map12().floor, {.npcs = kStandardNpcs}));
  std::map<Channel, Mesh> meshes;
  std::map<Channel, EmbreeMesh> embree;
  for (const Channel channel : {Channel::kSight, Channel::kMovement, Channel::kSolid}) {
    meshes[channel] = flattened(recorder.level(), channel);
    embree.try_emplace(channel, meshes[channel]).first->second.build();
  }
  BulletSide quantized(meshes, true);
  BulletSide unquantized(meshes, false);
  Replays embree_rays;

  Server server;
  Server plain_server({"--plain"});
  std::vector<v1::TickRequest> requests;  // Followed between turns, so as to disturb no timing.
  Game ours(server, kStandardNpcs);
  Game plain(plain_server, kStandardNpcs, [&](const auto& sent) { requests.push_back(sent); });
  for (int round = 0; round < kRounds; ++round) {
    ours.play_a_second();
    plain.play_a_second();
    for (const v1::TickRequest& request : std::exchange(requests, {})) recorder.follow(request);
    std::vector<Traces> ticks = recorder.take();
    ticks.erase(ticks.begin(), ticks.end() - kTicksReplayed);  // The warm-up's.
    check_all_recorded(ticks, plain);
    for (const Traces& tick : ticks) quantized.replay(tick);
    for (const Traces& tick : ticks) unquantized.replay(tick);
    for (const Traces& tick : ticks) {
      embree_rays.run(tick.rays, [&](const TraceRecord& ray) { return cast(embree, ray); });
    }
  }

  const Replays& rays = faster(quantized.rays, unquantized.rays);
  const Replays& sweeps = faster(quantized.sweeps, unquantized.sweeps);
  const double bullet_ms = median(rays.ms) + median(sweeps.ms);
  ours.describe(fmt::format("10,000 NPCs on {} threads, round trip included",
                            server.client.server_info().threads()));
  plain.describe("The same in plain mode");
  note("Its traces on Bullet, on one thread", fmt::format("{:.2f} ms", bullet_ms));
  rays.describe(fmt::format("  rays, {}quantized tree", &rays == &quantized.rays ? "" : "un"));
  sweeps.describe(fmt::format("  sweeps and walks as capsule sweeps, {}quantized",
                              &sweeps == &quantized.sweeps ? "" : "un"));
  embree_rays.describe("Its rays alone on bare Embree, on one thread");
  if (std::max(rays.share_differing(), embree_rays.share_differing()) > kMostDisagreeing) {
    throw std::runtime_error("the libraries disagree on more rays than graze an edge");
  }
  describe_phases(ours, plain);
  note("Plain mode's time over Wary's",
       fmt::format("{:.2f}x", plain.median_ms() / ours.median_ms()));
  note("Embree's time over Wary's",
       fmt::format("{:.2f}x", median(embree_rays.ms) / ours.median_ms()));
  report("Bullet's time over Wary's", bullet_ms / ours.median_ms(), Aim::kAtLeast, 20);
}

}  // namespace wary::bench
