// Routes and steps agree: where a wider walker gets through there is a route, and a route is
// walked.
#include <gtest/gtest.h>

#include "service/tools/games/oracle.h"
#include "tests/jobs/ground/course.h"
#include "tests/jobs/scenes.h"

namespace wary::test {
namespace {

using enum MoveState;
using enum RouteStatus;

// By the exact capsule, a quarter wider, in the steps of an ordinary walk.
bool has_room_to_spare(const Scene& scene, const Course& course) {
  Tracer tracer(scene);
  Walker wider = walker_of(course.body);
  wider.capsule.radius *= 1.25F;
  Vec3 feet = course.way.front();
  for (const Vec3 next : course.way) {
    const Vec3 offset = horizontal(next - feet);
    const int steps = static_cast<int>(glm::length(offset) / (course.body.radius / 5)) + 1;
    for (int i = 0; i < steps; ++i) {
      const Progress progress = walk(tracer, wider, feet, offset / static_cast<float>(steps));
      if (!progress.complete) return false;
      feet = progress.feet;
    }
  }
  return true;
}

void expect_it_walked(Game& game, const Course& course, float length) {
  const Body& body = course.body;
  game.spawn(1, "npc", 0, course.way.front());
  game.order(1, MoveTo{course.way.back(), true}, Steering{.arrive_distance = body.radius / 4});
  const double allowed = 1.3 * length / body.speed + 4;
  ASSERT_LT(game.run_until(1, kArrived, allowed), allowed) << "it ends at " << game.position(1);

  const Oracle oracle(course.level);
  Vec3 from = course.way.front();
  for (const Move& move : game.trail(1)) {
    EXPECT_EQ(move.state == kDetouring || move.state == kBlocked, false) << move.position;
    // The judge takes a step for a straight line, which a long one down a slope or a drop is not.
    const bool is_short = glm::distance(flat(from), flat(move.position)) < body.radius / 2;
    const float drop = std::max(body.drop_height, body.radius);
    const auto fault = oracle.fault_in_step(capsule_of(body),
                                            {is_short ? from : move.position, move.position}, drop);
    ASSERT_FALSE(fault) << *fault << " at " << move.position;
    from = move.position;
  }
}

TEST(Agreement, AWayWithRoomToSpareHasARouteAndEveryRouteIsWalked) {
  const char* more = std::getenv("WARY_TEST_COURSES");
  const unsigned courses = more != nullptr ? std::stoul(more) : 400;
  unsigned roomy = 0;
  unsigned whole = 0;
  for (unsigned seed = 0; seed < courses; ++seed) {
    const Course course(seed);
    SCOPED_TRACE(course.in_words);
    Game game(course.level, {{"npc", course.body}});
    const auto path = path_in(game, course.way.front(), course.way.back(), course.body);
    if (has_room_to_spare(game.simulation.scene(), course)) {
      ++roomy;
      EXPECT_EQ(path.status, kWhole);
    }
    if (path.status != kWhole) continue;
    ++whole;
    expect_it_walked(game, course, length_of(course.way.front(), path.points));
  }
  EXPECT_GT(roomy, courses / 2);
  EXPECT_LT(whole, courses * 9 / 10);
}

}  // namespace
}  // namespace wary::test
