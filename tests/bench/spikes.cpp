// Orders that could make a tick long. Each is played in this process on one thread, so a tick's
// time is its CPU, and the worst is set against the standard tick's round trip on two.
#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "tests/bench/game.h"
#include "tests/bench/scenery.h"
#include "tests/jobs/game.h"

namespace wary::bench {
namespace {

constexpr EntityId kPlayer = 100'000;

double thread_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

class Spike {
 public:
  Spike(const LevelData& level, const Profile& profile) : game(level, {profile}) {
    game.tick_seconds = 1.0 / kTicksASecond;
  }

  // On the town's streets, within `half` of its middle.
  Vec3 street(float half = 145) {
    const float across =
        20 * std::round(dice.between(-half, half - 20) / 20) + 10 + dice.between(-2, 2);
    const float along = dice.between(-half, half);
    return dice.one_in(2) ? Vec3(across, 0, along) : Vec3(along, 0, across);
  }
  void spawn_in_streets(EntityId count, float half = 145) {
    for (EntityId id = 0; id < count; ++id) game.spawn(id, "npc", 1, street(half));
    game.run(0.2);
  }

  // `each_tick` may add rows. An NPC is on its way once it has a route; or if it flees, any plan.
  template <class EachTick>
  void play(const std::string& name, double standard_ms, int ticks, const EachTick& each_tick) {
    std::vector<double> ms;
    std::map<EntityId, int> waited;
    int pending = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      each_tick(tick);
      game.next.time = *game.simulation.time() + game.tick_seconds;
      const double start = thread_ms();
      const TickOutput& output = game.simulation.tick(game.next);
      ms.push_back(thread_ms() - start);
      game.next = {};
      if (!output.rejected.empty()) throw std::runtime_error(output.rejected[0].reason);
      for (const Move& move : test::rows_of(output.moves)) {
        game.pose(move.id, move.position, move.facing);
        int& until = waited.try_emplace(move.id, 0).first->second;
        const bool routed =
            move.route == RouteStatus::kWhole || move.route == RouteStatus::kPartial;
        if (until == tick && !routed && !(fleeing && move.route != RouteStatus::kNone)) ++until;
        pending += tick == ticks - 1 && move.route == RouteStatus::kNavmeshPending ? 1 : 0;
      }
    }
    int longest = 0;
    for (const auto& [id, until] : waited) longest = std::max(longest, until);
    note(name,
         fmt::format("worst {:.1f} ms, median {:.1f}; all on their way in {} ticks{}",
                     std::ranges::max(ms), median(ms), longest,
                     pending > 0 ? fmt::format("; {} still pending at the end", pending) : ""));
    report("  The worst, against the standard tick", std::ranges::max(ms) / standard_ms,
           Aim::kAtMost, 1);
  }

  test::Game game;
  test::Dice dice{1};
  bool fleeing = false;
};

const Profile kBaked{.name = "npc", .navmesh = true};

void roof(double standard_ms) {
  Spike spike(town(), kBaked);
  spike.game.spawn(kPlayer, "", 2, kUp * kRoofHeight);
  spike.spawn_in_streets(200);
  for (EntityId id = 0; id < 200; ++id)
    spike.game.order(id, Chase{.entity = kPlayer, .find_path = true});
  spike.play("200 chase a player on a roof", standard_ms, 300, [&](int tick) {
    spike.game.pose(kPlayer, {4 * std::sin(tick / 30.0F), kRoofHeight, 0});
  });
}

void lift(double standard_ms) {
  Spike spike(town(), kBaked);
  spike.spawn_in_streets(100);
  for (EntityId id = 0; id < 100; ++id) spike.game.order(id, MoveTo{kUp * kRoofHeight, true});
  spike.play("100 on partial routes, and a lift", standard_ms, 300, [&](int tick) {
    const float height = std::clamp(2 - 3 * std::cos(tick / 15.0F), 0.0F, 4.0F);
    spike.game.add(&TickInput::parts, {"lift", "", Transform{.offset = kUp * height}});
  });
}

void many_routes(double standard_ms) {
  Spike spike(town(), kBaked);
  spike.spawn_in_streets(2000);
  for (EntityId id = 0; id < 2000; ++id) spike.game.order(id, MoveTo{spike.street(), true});
  spike.play("2,000 given routes at once", standard_ms, 90, [](int /*tick*/) {});
}

void many_threats(double standard_ms) {
  Spike spike(town(), {.name = "npc", .navmesh = true});
  spike.fleeing = true;
  Flee flee;
  std::vector<Vec3> threats;
  for (EntityId id = kPlayer; id < kPlayer + kMaxThreats; ++id) {
    spike.game.spawn(id, "", 2, threats.emplace_back(spike.street(70)));
    flee.entities.push_back(id);
  }
  spike.spawn_in_streets(2000, 70);
  for (EntityId id = 0; id < 2000; ++id) spike.game.order(id, flee);
  spike.play("2,000 escape from 16 threats", standard_ms, 90, [&](int tick) {
    for (std::size_t i = 0; i < threats.size(); ++i) {
      const float angle = tick / 15.0F;
      spike.game.pose(kPlayer + i,
                      threats[i] + Vec3(std::sin(angle), 0, std::cos(angle) - 1) * 0.5F);
    }
  });
}

void new_size(const std::string& name, double standard_ms, const LevelData& level, Segment trip) {
  Spike spike(level, kBaked);
  spike.game.run(0.2);
  spike.game.add(&TickInput::profiles, {"new", {.radius = 0.4F}});
  spike.game.spawn(0, "new", 1, trip.start);
  spike.game.order(0, MoveTo{trip.end, true});
  spike.play(name, standard_ms, 90, [](int /*tick*/) {});
}

void din(const std::string& name, double standard_ms, const LevelData& level, float range) {
  Spike spike(level, {"npc", {}, {std::make_shared<Perception>(Hearing{})}});
  spike.spawn_in_streets(2000, 50);
  spike.play(name, standard_ms, 60, [&](int tick) {
    for (int i = 0; i < (tick % 30 == 5 ? 50 : 0); ++i) {
      spike.game.add(&TickInput::noises, {.position = spike.street(50) + kUp, .range = range});
    }
  });
}

}  // namespace

void spikes() {
  Server server;
  Game standard(server, kStandardNpcs);
  for (int i = 0; i < 3; ++i) standard.play_a_second();
  standard.describe("The standard tick");
  const double ms = standard.median_ms();
  tbb::task_arena(1).execute([&] {
    for (const auto scene : {roof, lift, many_routes, many_threats}) scene(ms);
    din("50 noises among 2,000 listeners", ms, town(), 30);
    din("The same in the open, heard by all", ms, test::LevelBuilder().ground(150), 200);
    new_size("A new size in a tower", ms, tower(), {{-14, 0, 10}, {14, 19 * kStorey, 10}});
    new_size("A new size among props", ms, props(), {{-9, 0, -4}, {10, 0, 5}});
  });
}

}  // namespace wary::bench
