// Walkers in houses of two storeys. A flood of exact steps on a fine grid says which trips there
// are.
#include <set>

#include <gtest/gtest.h>

#include "tests/jobs/air/house.h"
#include "tests/jobs/game.h"

namespace wary::test {
namespace {

const Body kGuard{.radius = 0.3F};
constexpr float kSpacing = 0.15F;

// Where a body that is a quarter wider can get to.
std::vector<Vec3> places_from(const Scene& scene, Vec3 start) {
  Tracer tracer(scene);
  Walker wider = walker_of(kGuard);
  wider.capsule.radius *= 1.25F;
  std::vector<Vec3> places{start};
  std::set<std::array<long, 3>> seen;
  for (std::size_t next = 0; next < places.size(); ++next) {
    for (const Vec3 way : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
      const Progress step = walk(tracer, wider, places[next], way * kSpacing);
      const Vec3 cell = (step.feet - start) / Vec3(kSpacing, 1, kSpacing);
      if (step.complete && glm::length(flat(step.feet)) < 10 &&
          seen.insert({std::lround(cell.x), std::lround(cell.y), std::lround(cell.z)}).second) {
        places.push_back(step.feet);
      }
    }
  }
  std::erase_if(places, [&](Vec3 feet) { return !can_stand(tracer, wider, feet); });
  return places;
}

TEST(Houses, NinetyNineInAHundredWalkersArrive) {
  int trips = 0;
  int upstairs = 0;
  int arrived = 0;
  for (unsigned seed = 1; seed <= 20; ++seed) {
    Dice dice(seed);
    Game game(two_storeys({.seed = seed, .turn = dice.between(0, 3)}),
              {{.name = "guard", .body = kGuard}});
    Tracer tracer(game.simulation.scene());
    Vec3 start;
    do start = dice.heading() * dice.between(0, 4) + kUp * (kStoreyHeight * (seed % 2));
    while (!can_stand(tracer, {{0.4F, 1.75F}},
                      start = nearest_ground(tracer, Walker(), start).value_or(start)));
    const std::vector<Vec3> places = places_from(game.simulation.scene(), start);
    for (EntityId id = 0; id < 10; ++id, ++trips) {
      const Vec3 goal = places[dice.below(places.size())];
      upstairs += std::abs(goal.y - start.y) > 2 ? 1 : 0;
      game.spawn(id, "guard", 0, start);
      game.order(id, MoveTo{goal});
      const bool is_there = game.run_until(id, MoveState::kArrived, 30) < 30;
      arrived += is_there && glm::distance(game.position(id), goal) < 1.5F ? 1 : 0;
      game.add(&TickInput::despawns, id);
    }
  }
  EXPECT_GT(upstairs, trips / 8);
  EXPECT_GE(arrived, trips * 99 / 100);
  RecordProperty("arrived", arrived);
  RecordProperty("to_the_other_storey", upstairs);
}

}  // namespace
}  // namespace wary::test
