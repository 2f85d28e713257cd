// Mazes of walls, doors and links, against Dijkstra's method on their cells.
#include <queue>

#include <gtest/gtest.h>

#include "tests/jobs/passages/support.h"

namespace wary::test {
namespace {

constexpr int kSide = 10;
constexpr float kCell = 2;
constexpr float kBother = 2;  // Metres that a door or a link adds to a way.

class Maze {
 public:
  explicit Maze(Dice& dice) {
    LevelBuilder builder = LevelBuilder().floor({0, 0}, Vec2(kSide * kCell));
    const Vec3 half(kCell / 2, 0, kCell / 2);
    for (int cell = 0; cell < kSide * kSide; ++cell) {
      const Kind kind = dice.one_in(12) ? kDoor : dice.below(5) < 2 ? kWall : kFree;
      kinds_.push_back(kind);
      if (kind == kWall) builder.box(centre(cell) - half, centre(cell) + half + 3.0F * kUp);
    }
    for (int cell = 0; cell < kSide * kSide; ++cell) {
      if (kinds_[cell] != kDoor) continue;
      builder.part(std::to_string(cell)).box(centre(cell) - half, centre(cell) + half + 3.0F * kUp);
    }
    level = builder;
    for (Part& part : level.parts) part.door = true;
    for (int i = 0; i < 4; ++i) {
      const auto [from, to] = links_.emplace_back(free_cell(dice), free_cell(dice));
      const float seconds = glm::distance(centre(from), centre(to)) / 4 + dice.between(0, 1);
      level.links.push_back(
          {"link " + std::to_string(i), centre(from), centre(to), dice.one_in(2), seconds});
    }
  }

  static Vec3 centre(int cell) {
    return (Vec3(cell % kSide, 0, cell / kSide) + Vec3(0.5F, 0, 0.5F)) * kCell;
  }

  int free_cell(Dice& dice) const {
    for (;;) {
      const auto cell = static_cast<int>(dice.below(kinds_.size()));
      if (kinds_[cell] == kFree) return cell;
    }
  }

  // From middle to middle, so no less than the shortest.
  float cost(int start, int goal, bool opens_doors) const {
    std::vector<bool> settled(kinds_.size());
    std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>>
        open;
    for (open.emplace(0, start); !open.empty();) {
      const auto [cost, cell] = open.top();
      open.pop();
      if (cell == goal) return cost;
      if (settled[cell] || kinds_[cell] == kWall || (kinds_[cell] == kDoor && !opens_doors))
        continue;
      settled[cell] = true;
      for (int next = 0; next < kSide * kSide; ++next) {
        if (glm::distance(centre(cell), centre(next)) != kCell) continue;
        open.emplace(cost + kCell + (kinds_[next] == kDoor ? kBother : 0), next);
      }
      for (std::size_t i = 0; i < links_.size(); ++i) {
        const float fare = kBother + 4 * *level.links[i].seconds;
        if (links_[i].first == cell) open.emplace(cost + fare, links_[i].second);
        if (links_[i].second == cell && !level.links[i].one_way)
          open.emplace(cost + fare, links_[i].first);
      }
    }
    return kInfinity;
  }

  LevelData level;

 private:
  enum Kind : std::uint8_t { kFree, kWall, kDoor };

  std::vector<Kind> kinds_;
  std::vector<std::pair<int, int>> links_;
};

float cost_of(const query::FoundPath& path, Vec3 feet) {
  float cost = 0;
  for (const Vec3 point : path.points) cost += glm::distance(std::exchange(feet, point), point);
  for (const Passage& each : path.passages) {
    cost += kBother + (each.seconds ? 4 * *each.seconds - glm::distance(each.start, each.end) : 0);
  }
  return cost;
}

// The game opens each door that is waited at.
bool arrives(const Maze& maze, const Profile& profile, Vec3 start, Vec3 goal) {
  Game game(maze.level, {profile});
  game.spawn(1, profile.name, 1, start);
  game.order(1, MoveTo{goal});
  do {
    for (const CrossingNews& news : game.tick().moves.crossings) {
      if (!news.name.starts_with("link"))
        game.add(&TickInput::parts, {.name = news.name, .enabled = false});
    }
  } while (game.move(1).state != MoveState::kArrived && game.simulation.time() < 40);
  return game.move(1).state == MoveState::kArrived;
}

TEST(Mazes, HaveARouteJustWhenTheirCellsDoAndItIsShortAndCanBeFollowed) {
  int with_passages = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const Maze maze(dice);
    const Game game(maze.level);
    for (int trip = 0; trip < 8; ++trip) {
      SCOPED_TRACE(testing::Message() << seed << ", trip " << trip);
      const Profile profile{.name = "npc", .body = {.opens_doors = trip % 2 == 0}};
      const int start = maze.free_cell(dice);
      const int goal = maze.free_cell(dice);
      const float most = maze.cost(start, goal, profile.body.opens_doors);
      const auto path = path_of(game, profile.body, Maze::centre(start), Maze::centre(goal));
      ASSERT_EQ(path.status == RouteStatus::kWhole, most < kInfinity);
      if (most == kInfinity) continue;
      EXPECT_LT(cost_of(path, Maze::centre(start)), 1.1F * most + 0.1F);
      EXPECT_TRUE(arrives(maze, profile, Maze::centre(start), Maze::centre(goal)));
      with_passages += path.passages.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(with_passages, 100);
}

}  // namespace
}  // namespace wary::test
