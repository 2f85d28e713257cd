// Packs of monsters on real maps, in a game that opens each door that one of them waits at.
#include <gtest/gtest.h>

#include "geometry/import/import.h"
#include "service/observe/floor/floor.h"
#include "tests/jobs/passages/support.h"
#include "tests/support/real_levels.h"

namespace wary::test {
namespace {

constexpr EntityId kMonsters = 60;

// Each has a goal of its own, which it has a whole route to. Returns how many routes have passages.
int send_monsters(Game& game, const SurveyedLevel& map, const Body& body) {
  Tracer tracer(map.scene);
  wary::Dice dice(1);
  std::vector<Vec3> starts;
  int with_passages = 0;
  while (starts.size() < kMonsters) {
    const auto start = map.floor.spot(tracer, dice);
    const auto goal = map.floor.spot(tracer, dice);
    const auto is_near = [&](Vec3 other) { return glm::distance(other, *start) < 1.2F; };
    if (!start || !goal || std::ranges::any_of(starts, is_near)) continue;
    const query::FoundPath path = path_of(game, body, *start, *goal);
    if (path.status != RouteStatus::kWhole) continue;
    game.spawn(starts.size(), "imp", 1, *start);
    game.order(starts.size(), MoveTo{*goal});
    starts.push_back(*start);
    with_passages += path.passages.empty() ? 0 : 1;
  }
  return with_passages;
}

TEST(Monsters, AllArriveThroughARealMapsDoorsLiftsAndJumps) {
  SKIP_WITHOUT(freedoom_wad(2));
  const Body body{.jump_height = 1.2F, .jump_distance = 2, .opens_doors = true};
  for (const std::string name : {"MAP01", "MAP05", "MAP12"}) {
    SCOPED_TRACE(name);
    const SurveyedLevel map(import_level(freedoom_wad(2), {.map = name}).level);
    Game game(WorldSetup{map.scene.shared_level(), {{.name = "imp", .body = body}}});
    EXPECT_GT(send_monsters(game, map, body), 20);
    while (game.simulation.time() < 150) {
      for (const CrossingNews& crossing : game.tick().moves.crossings) {
        if (!game.simulation.scene().find_part(crossing.name)) continue;
        game.add(&TickInput::parts, {.name = crossing.name, .enabled = false});
      }
    }
    for (EntityId id = 0; id < kMonsters; ++id) {
      EXPECT_EQ(game.move(id).state, MoveState::kArrived) << id;
    }
  }
}

}  // namespace
}  // namespace wary::test
