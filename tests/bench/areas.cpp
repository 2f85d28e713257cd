// What areas cost, on the built-in valley and one thread.
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "service/tools/games/valley.h"
#include "tests/bench/bench.h"
#include "tests/jobs/areas/support.h"

namespace wary::bench {
namespace {

constexpr EntityId kWalkers = 2000;
constexpr int kFires = 100;
constexpr int kTicks = 600;

const std::vector<Profile> kProfiles{
    {.name = "plain", .navmesh = true},
    {.name = "shy", .navmesh = true, .areas = {{"fire", 20}, {"sanctuary", 1, true}}},
    {.name = "townsman", .navmesh = true, .areas = {{"road", 0.5F}, {"fire", 20}}}};

Vec3 on_land(const LevelData& level, test::Dice& dice) {
  for (;;) {
    const Vec3 point = dice.in({{3, 0, 3}, {157, 0, 157}});
    const float y = level.terrains[0].height(glm::round(flat(point)));
    if (y > 0.5F && glm::distance(flat(point), {50, 80}) > 36) return at_height(flat(point), y);
  }
}

void time_routes(const LevelData& level) {
  const test::Game game(level, kProfiles);
  test::Dice dice(1);
  std::vector<Vec3> starts;
  std::vector<Vec3> goals;
  for (int i = 0; i < 500; ++i) {
    starts.push_back(on_land(level, dice));
    goals.push_back(on_land(level, dice));
  }
  for (const Profile& profile : kProfiles) {
    const query::Snapshot snapshot(game.simulation,
                                   game.simulation.find_profile(profile.name)->body);
    const double seconds = seconds_for([&] { query::find_path(snapshot, starts, goals); });
    note("A route, " + profile.name, fmt::format("{:.2f} ms", 1e3 * seconds / starts.size()));
  }
}

// Walkers cross the valley, with a new goal as each arrives.
class Crossings {
 public:
  Crossings(const LevelData& level, const std::string& profile, int fires)
      : level_(level), game_(level, kProfiles) {
    for (EntityId id = 0; id < kWalkers; ++id) {
      game_.spawn(id, profile, 0, on_land(level, dice_));
      game_.order(id, MoveTo{on_land(level, dice_)});
    }
    for (int i = 0; i < fires; ++i) fires_.push_back(on_land(level, dice_));
  }

  void tick() {
    const float drift = 3 * std::sin(static_cast<float>(ms_.size()) / 100);
    for (std::size_t i = 0; i < fires_.size(); ++i) {
      const Vec3 at = fires_[i] + Vec3(drift, 0, 0);
      game_.add(&TickInput::volumes,
                {std::to_string(i), test::filling(Box{at, at}.grown(Vec3(1.5F))), "fire"});
    }
    game_.next.time = static_cast<double>(ms_.size()) / 30;
    const TickOutput* output = nullptr;
    ms_.push_back(1e3 * seconds_for([&] { output = &game_.simulation.tick(game_.next); }));
    game_.next = {};
    pending_ = 0;
    for (const Move& move : test::rows_of(output->moves)) {
      game_.pose(move.id, move.position);
      if (move.state == MoveState::kArrived) game_.order(move.id, MoveTo{on_land(level_, dice_)});
      pending_ += move.route == RouteStatus::kNavmeshPending ? 1 : 0;
    }
  }

  std::string summary() const {
    return fmt::format("median {:.1f} ms, slowest {:.1f}; {} without a route at the end",
                       median(ms_), std::ranges::max(ms_), pending_);
  }

 private:
  const LevelData& level_;
  test::Game game_;
  test::Dice dice_{2};
  std::vector<Vec3> fires_;
  std::vector<double> ms_;
  int pending_ = 0;
};

}  // namespace

void areas() {
  tbb::task_arena(1).execute([] {
    const LevelData level = valley();
    time_routes(level);
    std::array worlds{Crossings(level, "plain", 0), Crossings(level, "townsman", 0),
                      Crossings(level, "shy", kFires)};
    for (int tick = 0; tick < kTicks; ++tick) {
      for (Crossings& world : worlds) world.tick();
    }
    note("A tick of 2,000, plain", worlds[0].summary());
    note("  townsmen", worlds[1].summary());
    note("  shy, among 100 moving fires", worlds[2].summary());
  });
}

}  // namespace wary::bench
