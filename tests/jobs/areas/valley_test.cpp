// Everything together, on the built-in valley. Every place that is picked has a way to every other
// by how the level is made, so no search decides which trips count.
#include "service/tools/games/valley.h"

#include <set>

#include <gtest/gtest.h>

#include "tests/jobs/areas/support.h"

namespace wary::test {
namespace {

constexpr EntityId kTrips = 200;

class Valley : public testing::TestWithParam<std::string> {
 protected:
  Valley() : level_(valley()), oracle_(level_), game_(level_, profiles()) {}

  static std::vector<Profile> profiles() {
    std::vector<Profile> all = creatures();
    for (Profile& profile : all) {
      profile.body.opens_doors = true;
      profile.areas = {{"road", 0.5F}, {"fire", 20}, {"sanctuary", 1, true}};
    }
    return all;
  }

  const Body& body() const { return game_.simulation.find_profile(GetParam())->body; }

  Vec3 any_place() {
    const std::array<Box, 3> parts{{{{2, -4, 2}, {158, 14, 158}},
                                    {{72, 0, 66}, {124, 4, 94}},
                                    {{122, 12, 102}, {125, 14, 106}}}};
    for (;;) {
      const std::size_t part = dice_.one_in(20) ? 2 : dice_.below(2);
      const Vec3 point = dice_.in(parts[part]);
      if (const auto place = body().flies ? in_its_element(point) : on_the_ground(point)) {
        const auto is_taken = [&](Vec3 other) {
          return glm::distance(other, *place) < 3 * body().radius;
        };
        if (std::ranges::any_of(taken_, is_taken) || depth_in(sanctuary(), *place) > -1) continue;
        return taken_.emplace_back(*place);
      }
    }
  }

  const Transform& sanctuary() const { return level_.volumes.back().transform; }

  // Opens each door that someone waits at.
  void play_a_tick() {
    const TickOutput& output = game_.tick();
    for (const auto& crossing : output.moves.crossings) {
      if (crossing.name.starts_with("door")) {
        game_.add(&TickInput::parts, {.name = crossing.name, .enabled = false});
      }
    }
  }

  LevelData level_;
  Oracle oracle_;
  Game game_;

 private:
  float ground_under(Vec3 point) const {
    return level_.terrains[0].height(glm::round(flat(point)));
  }
  static bool is_in_the_tower(Vec3 point) {
    return Box{{120, -9, 100}, {128, 11.9F, 108}}.contains({point, point});
  }

  std::optional<Vec3> in_its_element(Vec3 point) const {
    const bool is_wet = point.y < 0;
    const Box quay{{72, -9, 71}, {135, 0.5F, 89}};
    const Vec3 middle = point + kUp * 0.15F;
    if (is_wet != is_a_fish(body()) || std::abs(point.y + 0.15F) < 0.3F || is_in_the_tower(point) ||
        point.y < ground_under(point) + 1 || quay.contains({point, point}) ||
        oracle_.clearance(middle, middle, 1) < 0.5) {
      return std::nullopt;
    }
    // An odd number of surfaces overhead puts it inside a tree's crown.
    if (oracle_.crossings({middle, middle + 20.0F * kUp}).size() % 2 != 0) return std::nullopt;
    return point;
  }

  std::optional<Vec3> on_the_ground(Vec3 point) const {
    point.y = point.y > 12 ? 14 : std::max(ground_under(point), 0.4F) + 1.5F;
    const auto down = oracle_.raycast({point, point - 20.0F * kUp});
    point.y -= static_cast<float>(*down);
    const bool is_off_shore =
        point.y < 0.1F - kDraught || glm::distance(flat(point), {44, 86}) < 16;
    if (is_off_shore && body().swims != Swimming::kCan) return std::nullopt;
    const bool is_a_roof = point.y > ground_under(point) + 1 && point.y > 0.5F && point.y < 11.9F;
    const float rise = std::max(
        std::abs(ground_under(point + Vec3(1, 0, 0)) - ground_under(point - Vec3(1, 0, 0))),
        std::abs(ground_under(point + Vec3(0, 0, 1)) - ground_under(point - Vec3(0, 0, 1))));
    point.y = std::max(point.y, -kDraught);
    if (is_a_roof || is_in_the_tower(point) || rise > 1 ||
        oracle_.clearance(point + kUp * 1.1F, point + kUp * 1.2F, 1) < 0.7) {
      return std::nullopt;
    }
    return point;
  }

  Dice dice_{7};
  std::vector<Vec3> taken_;
};

TEST_P(Valley, NinetyNineInAHundredArrive) {
  std::vector<Vec3> goals;
  for (EntityId id = 0; id < kTrips; ++id) {
    game_.spawn(id, GetParam(), 0, any_place());
    game_.order(id, MoveTo{goals.emplace_back(any_place())});
  }
  std::set<EntityId> under_way;
  for (EntityId id = 0; id < kTrips; ++id) under_way.insert(id);
  for (int tick = 0; tick < 35 * 150 && !under_way.empty(); ++tick) {
    play_a_tick();
    std::erase_if(under_way, [&](EntityId id) {
      if (game_.move(id).state != MoveState::kArrived) return false;
      EXPECT_CLOSE(game_.position(id), goals[id], 1.5F);
      game_.add(&TickInput::despawns, id);
      return true;
    });
  }
  for (const EntityId id : under_way) {
    std::cout << game_.trail(id)[0].position << " to " << goals[id] << " ends at "
              << game_.position(id) << '\n';
  }
  EXPECT_LE(under_way.size(), kTrips / 100);
  for (EntityId id = 0; id < kTrips; ++id) {
    const Box bounds = bounds_of(game_.trail(id));
    for (const Move& move : game_.trail(id)) {
      ASSERT_TRUE(move.position.y > 6 ||
                  depth_in(sanctuary(), move.position) < 0.01F - body().radius)
          << id;
    }
    if (!body().flies) {
      EXPECT_GT(bounds.min.y, -kDraught - 0.02F) << id;
    } else {
      EXPECT_TRUE(is_a_fish(body()) ? bounds.max.y < -0.29F : bounds.min.y > -0.01F) << id;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Creatures, Valley, testing::Values("wolf", "otter", "bird", "fish"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace wary::test
