// The escape planner against the best that any prey could do, in small yards.
#include <fmt/core.h>

#include "tests/bench/bench.h"
#include "tests/bench/pursuit.h"
#include "tests/jobs/game.h"

namespace wary::bench {
namespace {

constexpr int kStarts = 60;
constexpr float kSeconds = 30;

const Profile kPrey{.name = "prey", .navmesh = true};
// It turns and starts at once, as the solver's prey does.
const Profile kNimblePrey{.name = "prey",
                          .body = {.acceleration = test::kAtOnce},
                          .steering = {.angle_limit = 0},
                          .navmesh = true};

Box block(Vec2 min, Vec2 max) { return {at_height(min, 0), at_height(max, 3)}; }

const std::vector<std::pair<std::string, Yard>> kYards{
    {"An empty yard", {{14, 14}}},
    {"A hut", {{16, 16}, {block({5, 6}, {11, 10})}}},
    {"Four pillars",
     {{16, 16},
      {block({3, 3}, {6, 6}), block({10, 3}, {13, 6}), block({3, 10}, {6, 13}),
       block({10, 10}, {13, 13})}}},
    {"Rooms and a dead end",
     {{20, 14}, {block({6, 3}, {7, 11}), block({13, 0}, {14, 11}), block({7, 6}, {10, 7})}}},
};

LevelData level_of(const Yard& yard) {
  test::LevelBuilder level = test::LevelBuilder().floor(Vec2(0), yard.size);
  for (const Vec2 corner : {Vec2(0), yard.size}) {
    level.wall(corner, {yard.size.x, 0}).wall(corner, {0, yard.size.y});
  }
  for (const Box& each : yard.blocks) level.box(each.min, each.max);
  return level;
}

// Against the perfect hunter, in the real tick.
float survival(const LevelData& level, const Pursuit& solved, const Profile& profile, float pace,
               Vec2 prey, Vec2 hunter) {
  test::Game game(level, {profile, {.name = "hunter", .body = {.speed = pace * Pursuit::kSpeed}}});
  game.spawn(1, "prey", 0, at_height(prey, 0), at_height(hunter - prey, 0));
  game.spawn(2, "hunter", 1, at_height(hunter, 0));
  game.order(1, Flee{{2}});
  for (game.tick(); game.simulation.time() < kSeconds; game.tick()) {
    const Move& move = game.move(1);
    const Vec2 soon = flat(move.position + move.velocity * Pursuit::kTurn);
    for (auto metres = static_cast<float>(pace * Pursuit::kSpeed * game.tick_seconds);
         metres > 0;) {
      const Vec2 aim = solved.best_move(soon, hunter);
      const float length = glm::distance(aim, hunter);
      hunter = length <= metres ? aim : glm::mix(hunter, aim, metres / length);
      metres -= std::max(length, 0.05F);
    }
    if (glm::distance(hunter, flat(move.position)) <= Pursuit::kCatch) break;
    game.pose(2, at_height(hunter, 0));
  }
  return std::min(static_cast<float>(*game.simulation.time()), kSeconds);
}

struct Tally {
  float best = 0;  // Seconds, as is the next.
  float survived = 0;
  float survived_if_nimble = 0;
  int hopeless = 0;
  int caught_needlessly = 0;
};

Tally play(const Yard& yard, float pace) {
  const Pursuit solved(yard, pace);
  const LevelData level = level_of(yard);
  test::Dice dice(1);
  Tally tally;
  for (int start = 0; start < kStarts;) {
    const Vec2 prey = flat(dice.in({Vec3(0), at_height(yard.size, 0)}));
    const Vec2 hunter = prey + flat(dice.heading()) * dice.between(5, 12);
    if (!solved.has_room_at(prey) || !solved.has_room_at(hunter)) continue;
    const float best = solved.longest_survival(prey, hunter);
    const float survived = survival(level, solved, kPrey, pace, prey, hunter);
    // Between the grid's turns a hunter may be made to dither, which earns nothing.
    tally.survived_if_nimble +=
        std::min(best, survival(level, solved, kNimblePrey, pace, prey, hunter));
    tally.best += std::min(best, kSeconds);
    tally.survived += std::min(best, survived);
    tally.hopeless += best < kSeconds ? 1 : 0;
    tally.caught_needlessly += best >= kSeconds && survived < kSeconds ? 1 : 0;
    ++start;
  }
  return tally;
}

// In a corridor the prey can only run to the end, and wait.
void check_the_solver() {
  const Pursuit corridor({{30, 1}}, 1.1F);
  const float expected = (29.5F - 2.5F - Pursuit::kCatch) / (1.1F * Pursuit::kSpeed);
  if (std::abs(corridor.longest_survival({12.5F, 0.5F}, {2.5F, 0.5F}) - expected) >
      Pursuit::kTurn / 2) {
    throw std::runtime_error("the solver is wrong about a corridor");
  }
}

}  // namespace

void yardstick() {
  check_the_solver();
  Tally all;
  for (const auto& [name, yard] : kYards) {
    const Tally slower = play(yard, 0.9F);
    const Tally faster = play(yard, 1.1F);
    note(name, "");
    note("  At 0.9", fmt::format("{} of {} starts cannot be won; caught in {} of the rest",
                                 slower.hopeless, kStarts, slower.caught_needlessly));
    note("  At 1.1",
         fmt::format("survives {:.1f} s, or {:.1f} if nimble, of {:.1f}", faster.survived / kStarts,
                     faster.survived_if_nimble / kStarts, faster.best / kStarts));
    all.best += faster.best;
    all.survived += faster.survived;
    all.survived_if_nimble += faster.survived_if_nimble;
  }
  report("Of the longest possible survival", 100 * all.survived / all.best, Aim::kAtLeast, 90, "%");
  note("  if nimble", fmt::format("{:.1f}%", 100 * all.survived_if_nimble / all.best));
}

}  // namespace wary::bench
