// Routes that keep out of sight, judged by the oracle and against Dijkstra on a fine grid.
#include <queue>

#include <gtest/gtest.h>

#include "tests/jobs/scenes.h"
#include "tests/jobs/tactics/support.h"

namespace wary::test {
namespace {

// From the start.
query::FoundPath hidden_path(const Game& game, const Profile& profile, Segment trip, Vec3 watcher) {
  query::FindHiddenPaths rounds(game.simulation, profile, {&trip.start, 1}, {&trip.end, 1},
                                {&watcher, 1});
  query::finish(rounds, game.simulation);
  query::FoundPath path = rounds.paths()[0];
  path.points.insert(path.points.begin(), trip.start);
  return path;
}

// The straight way is in plain view of the watcher. The way behind the hedge is hidden.
constexpr Segment kTrip{{-12, 0, 0}, {12, 0, 0}};
constexpr Vec3 kWatcher{0, 0, -8};

LevelBuilder hedge() {
  LevelBuilder level = LevelBuilder().ground(30).wall({-11, 3}, {11, 3}, 6);
  return level.wall({-14, -2}, {-6, -2}, 6).wall({6, -2}, {14, -2}, 6);
}

TEST(Sneaking, ItGoesBehindTheHedgeIfThatIsWorthIt) {
  const Game game(hedge());
  const Oracle oracle(hedge());
  for (const Body& body : {Body(), kBird}) {
    const Vec3 eye = kWatcher + kUp * body.eye_height;
    const Segment trip{kTrip.start + kUp * (body.flies ? 1.0F : 0),
                       kTrip.end + kUp * (body.flies ? 1.0F : 0)};
    const query::FoundPath hidden = hidden_path(game, {"", body}, trip, kWatcher);
    EXPECT_EQ(hidden.status, RouteStatus::kWhole);
    EXPECT_EQ(hidden.points.back(), trip.end);
    EXPECT_LT(metres_seen(oracle, eye, hidden.points, body.eye_height), 0.5F);
    EXPECT_LT(hidden.exposure, 0.6F);
    EXPECT_LT(length_of(trip.start, hidden.points), body.flies ? 36 : 33);

    const query::FoundPath bold =
        hidden_path(game, {"", body, {}, {.exposed_cost = 1.05F}}, trip, kWatcher);
    EXPECT_NEAR(length_of(trip.start, bold.points), 24, 0.3F);
    EXPECT_NEAR(bold.exposure, 16, 0.7F);
    const query::FoundPath far =
        hidden_path(game, {"", body, {}, {.exposed_range = 7}}, trip, kWatcher);
    EXPECT_NEAR(length_of(trip.start, far.points), 24, 0.01F);
    EXPECT_EQ(far.exposure, 0);
  }
}

TEST(Sneaking, WithNowhereToHideItGoesStraight) {
  const Game game(LevelBuilder().ground(200));
  for (const Body& body : {Body(), kBird}) {
    const query::FoundPath path = hidden_path(game, {"", body}, kTrip, kWatcher);
    EXPECT_EQ(path.status, RouteStatus::kWhole);
    EXPECT_NEAR(length_of(kTrip.start, path.points), 24, 0.3F);
  }
}

// The least price from one place to another, on squares of 25 cm with sixteen headings.
class Grid {
 public:
  static constexpr int kSide = 156;

  Grid(const Oracle& oracle, Vec3 eye) {
    for (int cell = 0; cell < kSide * kSide; ++cell) {
      const Vec3 feet = point_of(cell);
      const bool is_free = oracle.clearance(feet + kUp * 0.7F, feet + kUp, 0.6) > 0.55;
      rates_.push_back(!is_free ? kInfinity : oracle.raycast({eye, feet + kUp * kEyes}) ? 1 : 10);
    }
  }

  float least_price(const Segment& trip) const {
    std::vector<float> prices(rates_.size(), kInfinity);
    std::priority_queue<std::pair<float, int>> open;
    for (open.emplace(0, cell_of(trip.start)); !open.empty();) {
      const auto [negated, cell] = open.top();
      open.pop();
      if (cell == cell_of(trip.end)) return -negated;
      if (-negated > prices[cell]) continue;
      for (int i = 0; i < 25; ++i) {
        const glm::ivec2 step(i % 5 - 2, i / 5 - 2);
        const glm::ivec2 to = glm::ivec2(cell % kSide, cell / kSide) + step;
        if (std::gcd(step.x, step.y) != 1 || to != glm::clamp(to, 0, kSide - 1)) continue;
        const int next = to.x + kSide * to.y;
        const float price = -negated + glm::length(Vec2(step)) / 4 * rates_[next];
        if (price < prices[next]) open.emplace(-(prices[next] = price), next);
      }
    }
    return kInfinity;
  }

 private:
  static Vec3 point_of(int cell) {
    const int row = cell / kSide;
    return Vec3(cell % kSide, 0, row) / 4.0F - Vec3(19.4F, 0, 19.4F);
  }
  static int cell_of(Vec3 point) {
    return std::lround(4 * (point.x + 19.4F)) + kSide * std::lround(4 * (point.z + 19.4F));
  }

  std::vector<float> rates_;
};

TEST(Sneaking, ItsPriceIsNearTheLeast) {
  const LevelBuilder level = crates(1, 40);
  const Game game(level);
  const Oracle oracle(level);
  Dice dice(2);
  const auto price_of = [&](Vec3 eye, std::span<const Vec3> way) {
    return length_of(way[0], way) + 9 * metres_seen(oracle, eye, way);
  };
  float ours = 0;
  float least = 0;
  float shortest = 0;
  for (int watchers = 0; watchers < 3; ++watchers) {
    const Vec3 eye = clear_spot(oracle, dice, 8) + kUp * kEyes;
    const Grid grid(oracle, eye);
    for (int row = 0; row < 10; ++row) {
      const Segment trip{clear_spot(oracle, dice), clear_spot(oracle, dice)};
      const query::FoundPath path = hidden_path(game, {}, trip, eye - kUp * kEyes);
      ASSERT_EQ(path.status, RouteStatus::kWhole);
      EXPECT_NEAR(path.exposure, metres_seen(oracle, eye, path.points), 1.5F);
      std::vector<Vec3> plain = path_in(game, trip.start, trip.end).points;
      plain.insert(plain.begin(), trip.start);
      ours += price_of(eye, path.points);
      shortest += price_of(eye, plain);
      least += grid.least_price(trip);
    }
  }
  RecordProperty("over_the_least", std::to_string(ours / least));
  RecordProperty("over_the_shortest", std::to_string(ours / shortest));
  EXPECT_LT(ours, 1.12F * least);
  EXPECT_LT(ours, 0.93F * shortest);
}

TEST(Sneaking, EachOrderThatCanKeepsItsNpcOutOfSight) {
  const Oracle oracle(hedge());
  const PositionQuery beyond{
      true,
      13,
      15,
      1,
      {{.measure = Measure::kFlank, .min = 110, .max = 114}, {.measure = Measure::kSeen, .max = 0}},
      2000};
  for (const Body& body : {Body(), kBird}) {
    for (const OrderKind& order :
         {OrderKind(MoveTo{kTrip.end, true, 2}), OrderKind(TakePosition{2, beyond, false, true})}) {
      if (body.flies && std::holds_alternative<TakePosition>(order)) continue;
      Game game(hedge(), {{"npc", body}});
      game.spawn(1, "npc", 1, kTrip.start);
      game.spawn(2, "", 2, kWatcher);
      game.add(&TickInput::orders, {1, order});
      EXPECT_LT(game.run_until(1, MoveState::kArrived, 30), 15);
      EXPECT_GT(game.position(1).x, 10);
      EXPECT_LT(
          metres_seen(oracle, kWatcher + kUp * kEyes, points_of(game.trail(1)), body.eye_height),
          1);
    }
  }
}

TEST(Sneaking, AChaserComesOutOfTheNearestCover) {
  const LevelBuilder level = LevelBuilder().ground(30).wall({-20, 3}, {-1, 3});
  std::array<float, 2> seen{};
  for (const bool sneak : {false, true}) {
    Game game(level);
    game.spawn(1, "", 1, {-22, 0, 2});
    game.spawn(2, "", 2, Vec3(0));
    game.order(1, Chase{.entity = 2, .sneak = sneak});
    EXPECT_LT(game.run_until(1, MoveState::kArrived, 30), 10);
    seen[sneak] = metres_seen(Oracle(level), kUp * kEyes, points_of(game.trail(1)));
  }
  EXPECT_GT(seen[0], 20);
  EXPECT_LT(seen[1], 7);
}

TEST(Sneaking, ItFindsAnotherWayWhenTheWatcherMoves) {
  Game game(LevelBuilder().ground(30).wall({-10, 0}, {10, 0}));
  game.spawn(1, "", 1, {-25, 0, 0});
  game.spawn(2, "", 2, {0, 0, -12});
  game.order(1, MoveTo{{14, 0, 0}, true, 2});
  game.run(1.5);
  game.pose(2, {0, 0, 12});
  EXPECT_LT(game.run_until(1, MoveState::kArrived, 30), 30);
  const auto is_halfway = [](const Move& move) { return move.position.x > 0; };
  EXPECT_LT(std::ranges::find_if(game.trail(1), is_halfway)->position.z, 0);
}

}  // namespace
}  // namespace wary::test
