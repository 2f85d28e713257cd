#include "tests/jobs/crowd/rooms.h"

#include "jobs/queries/queries.h"
#include "tests/support/dice.h"
#include "tests/support/level_builder.h"

namespace wary::test {
namespace {

// From `start`, `length` along `way`, with a door somewhere in it.
void add_wall(LevelBuilder& level, Dice& dice, Vec2 start, Vec2 way, float length) {
  const float width = dice.one_in(6) ? 0 : dice.between(1.3F, 3);
  const float before = dice.between(0.2F, length - width - 0.2F);
  const Vec2 half = Vec2(way.y, way.x) * dice.between(0.05F, 0.6F);
  for (const auto& [from, to] : {std::pair(0.0F, before), std::pair(before + width, length)}) {
    level.box(at_height(start + way * from - half, 0), at_height(start + way * to + half, 3));
  }
}

}  // namespace

CrowdScene rooms(unsigned seed) {
  Dice dice(seed);
  const glm::ivec2 count(2 + dice.below(2), 1 + dice.below(3));
  const float size = dice.between(6, 10);
  const Vec2 far = Vec2(count) * size;
  LevelBuilder level = LevelBuilder().floor({0, 0}, far);
  if (!dice.one_in(3)) level.box({0, -1, 0}, at_height(far, 4));
  for (int x = 0; x < count.x; ++x) {
    for (int z = 0; z < count.y; ++z) {
      if (x > 0) add_wall(level, dice, Vec2(x, z) * size, {0, 1}, size);
      if (z > 0) add_wall(level, dice, Vec2(x, z) * size, {1, 0}, size);
    }
  }
  CrowdScene scene{.name = "rooms " + std::to_string(seed),
                   .level = std::make_shared<Level>(level),
                   .seconds = 90};
  const Simulation world({scene.level});
  Tracer tracer(world.scene());
  const bool mixed = !dice.one_in(3);
  const auto wanted = static_cast<std::size_t>(far.x * far.y / dice.between(7, 20));
  for (int tries = 0; tries < 500 && scene.npcs.size() < wanted; ++tries) {
    Body body;
    if (mixed) body.radius = std::array{0.2F, 0.35F, 0.5F, 0.8F}[dice.below(4)];
    if (mixed) body.speed = dice.between(2, 6);
    const Box floor{{1, 0, 1}, at_height(far - 1.0F, 0)};
    const CrowdScene::Npc npc{dice.in(floor), dice.in(floor), body};
    const auto is_in_its_way = [&](const CrowdScene::Npc& other) {
      const float least = body.radius + other.body.radius + 0.1F;
      return glm::distance(npc.start, other.start) < least ||
             glm::distance(npc.goal, other.goal) < least + 0.5F;
    };
    if (glm::distance(npc.start, npc.goal) > 2 && std::ranges::none_of(scene.npcs, is_in_its_way) &&
        can_stand(tracer, walker_of(body), npc.start) &&
        can_stand(tracer, walker_of(body), npc.goal) &&
        query::find_path({world, body}, {&npc.start, 1}, {&npc.goal, 1})[0].status ==
            RouteStatus::kWhole) {
      scene.npcs.push_back(npc);
    }
  }
  return scene;
}

CrowdScene two_way_door(float width, int each_way) {
  const LevelData level =
      LevelBuilder().ground(20).wall({0, -20}, {0, -width / 2}).wall({0, width / 2}, {0, 20});
  CrowdScene scene{.name = "two-way", .level = std::make_shared<Level>(level), .finish_line = 1};
  for (int i = 0; i < 2 * each_way; ++i) {
    const int rank = i / 10;
    const Vec3 start((i % 2 == 0 ? 1 : -1) * (3 + 1.25F * rank), 0,
                     1.25F * (i / 2 % 5 - 2));  // NOLINT(bugprone-integer-division)
    scene.npcs.push_back({start, start - Vec3(std::copysign(20, start.x), 0, 0)});
  }
  return scene;
}

}  // namespace wary::test
