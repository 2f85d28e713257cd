#include "service/tools/games/standard_mix.h"

#include <map>
#include <set>

#include <gtest/gtest.h>

#include "geometry/walk/walk.h"
#include "service/observe/floor/floor.h"
#include "service/tools/games/abbey.h"
#include "service/wire/level_chunks.h"
#include "tests/support/level_builder.h"

namespace wary {
namespace {

Vec3 position(const v1::Poses& poses, int row) {
  return {poses.positions(3 * row), poses.positions(3 * row + 1), poses.positions(3 * row + 2)};
}

// In Unreal's frame, so that a length or a point that was not converted shows.
class Mix : public testing::Test {
 protected:
  SurveyedLevel surveyed_{converted(abbey(), kUnrealFrame)};
  StandardMix mix_{surveyed_.scene, surveyed_.floor, {.npcs = 1000}};
  v1::TickRequest first_ = mix_.next_request("w");
};

TEST_F(Mix, HasTheStatedProportions) {
  std::map<std::string, int> by_profile;
  std::map<int, int> by_team;
  for (const v1::Spawn& spawn : first_.spawns()) {
    ++by_profile[spawn.profile()];
    ++by_team[spawn.team()];
  }
  EXPECT_EQ(by_profile, (std::map<std::string, int>{
                            {"", 50}, {"walker", 200}, {"flyer", 50}, {"stroller", 750}}));
  EXPECT_EQ(by_team, (std::map<int, int>{{1, 1000}, {2, 50}}));
  EXPECT_EQ(first_.orders_size(), 250);
  EXPECT_GE(mix_.copies() * surveyed_.floor.area(), 10'000);
  EXPECT_LT((mix_.copies() - 1) * surveyed_.floor.area(), 10'000);
}

TEST_F(Mix, GivesEachOfAHordeAnOrderWithNoSettings) {
  StandardMix horde(surveyed_.scene, surveyed_.floor,
                    {.npcs = 1001, .crowd = MixOptions::Crowd::kHorde});
  std::map<v1::Order::KindCase, int> by_kind;
  for (const v1::Order& order : horde.next_request("w").orders()) {
    ++by_kind[order.kind_case()];
    EXPECT_FALSE(order.has_steering() || order.flee().has_settings() ||
                 order.chase().has_find_path() || order.move_to().has_find_path());
  }
  using enum v1::Order::KindCase;
  EXPECT_EQ(by_kind, (decltype(by_kind){{kChase, 500}, {kFlee, 250}, {kMoveTo, 251}}));
  const v1::CreateWorldRequest world = horde.world();
  ASSERT_EQ(world.profiles_size(), 1);
  EXPECT_FALSE(world.profiles(0).has_flee() || world.profiles(0).has_steering());
  EXPECT_EQ(world.profiles(0).perceptions_size(), 2);
}

TEST_F(Mix, GivesEveryNpcTheStatedSenses) {
  const v1::CreateWorldRequest world = mix_.world();
  ASSERT_EQ(world.profiles_size(), 3);
  for (const v1::Profile& profile : world.profiles()) {
    ASSERT_EQ(profile.perceptions_size(), 2);
    EXPECT_EQ(profile.perceptions(0).surroundings().radius(), 300);
    EXPECT_EQ(profile.perceptions(0).refresh_seconds(), 0.05F);
    EXPECT_EQ(profile.perceptions(1).sight().range(), 3000);
    EXPECT_EQ(profile.perceptions(1).sight().field_of_view(), 120);
    EXPECT_EQ(profile.perceptions(1).sight().body_points(), 3);
    EXPECT_EQ(profile.perceptions(1).refresh_seconds(), 0.1F);
    EXPECT_EQ(profile.steering().has_avoidance(), profile.name() != "stroller");
    EXPECT_EQ(profile.flee().has_corners(), profile.name() == "walker");
    EXPECT_EQ(profile.body().flies(), profile.name() == "flyer");
  }
}

TEST_F(Mix, StandsEveryoneOnTheCopies) {
  const Scene copies(std::make_shared<Level>(mix_.level_copies(surveyed_.level())));
  Tracer tracer(copies);
  Box crowd;
  for (const v1::Spawn& spawn : first_.spawns()) {
    const Vec3 feet = kUnrealFrame.point_in(wire::to_vec(spawn.position()));
    crowd.add(feet);
    EXPECT_TRUE(
        ground_near(tracer, Walker{}, feet, 0.05F, spawn.profile() == "flyer" ? 1.5F : 0.5F));
  }
  EXPECT_TRUE(crowd.grown(Vec3{5}).contains(copies.level().extent().bounds));
}

TEST_F(Mix, OrdersEachFleerFromItsNearestPlayerOnceASecond) {
  std::map<std::uint64_t, int> orders;
  for (int tick = 0; tick < 60; ++tick) {
    const v1::TickRequest& request = mix_.next_request("w");
    ASSERT_EQ(request.poses().ids_size(), 1050);
    EXPECT_LE(request.orders_size(), 9);
    for (const v1::Order& order : request.orders()) {
      ++orders[order.npc()];
      const auto distance = [&](std::uint64_t id) {
        return glm::distance(position(request.poses(), order.npc()), position(request.poses(), id));
      };
      ASSERT_LT(order.flee().entities(0), 50);
      for (int player = 0; player < 50; ++player) {
        ASSERT_LE(distance(order.flee().entities(0)), distance(player) + 0.01F);
      }
    }
  }
  EXPECT_EQ(orders.size(), 250);
  for (const auto& [npc, count] : orders) EXPECT_EQ(count, 2);
}

TEST_F(Mix, MovesStrollersItselfAndFleersAsAdvised) {
  const v1::Poses before = mix_.next_request("w").poses();
  const std::uint64_t runner = first_.orders(0).npc();
  const std::uint64_t hider = first_.orders(1).npc();
  const Vec3 advised = position(before, runner) + Vec3{10, 0, 0};
  const Vec3 stayed = position(before, hider);
  v1::TickResponse response;
  v1::Moves& moves = *response.mutable_moves();
  for (const auto& [id, feet] : {std::pair(runner, advised), {hider, stayed}}) {
    moves.add_ids(id);
    for (int axis = 0; axis < 3; ++axis) {
      moves.add_positions(feet[axis]);
      moves.add_facings(axis == 0 ? 1 : 0);
    }
  }
  EXPECT_EQ(mix_.take(response), 1);

  const v1::Poses& after = mix_.next_request("w").poses();
  EXPECT_LT(glm::distance(position(after, runner), advised), 0.01F);
  int moved = 0;
  for (int row = 0; row < after.ids_size(); ++row) {
    moved += glm::distance(position(after, row), position(before, row)) > 1;
  }
  EXPECT_EQ(moved, 50 + 750 + 1);
}

// Enough strollers that they share strolls, on a count of copies that divides a round number.
TEST_F(Mix, GivesEachOfALargeCrowdAPlaceOfItsOwn) {
  StandardMix mix(surveyed_.scene, surveyed_.floor, {.npcs = 12'000, .copies = 50});
  const v1::TickRequest spawning = mix.next_request("w");
  const v1::Poses& poses = mix.next_request("w").poses();
  ASSERT_EQ(poses.ids_size(), 12'600);
  std::set<std::array<float, 3>> places;
  int moved = 0;
  for (int row = 0; row < poses.ids_size(); ++row) {
    ASSERT_EQ(poses.ids(row), spawning.spawns(row).id());
    const Vec3 feet = position(poses, row);
    places.insert({feet.x, feet.y, feet.z});
    const Vec3 step = feet - wire::to_vec(spawning.spawns(row).position());
    moved += std::abs(std::hypot(step.x, step.y) - 200.0F / 30) < 0.1F;
  }
  EXPECT_EQ(places.size(), 12'600);
  EXPECT_EQ(moved, 600 + 9000);
}

TEST_F(Mix, DependsOnItsSeedAlone) {
  const auto first_tick = [&](std::uint64_t seed) {
    StandardMix mix(surveyed_.scene, surveyed_.floor, {.npcs = 1000, .seed = seed});
    return mix.next_request("w").SerializeAsString();
  };
  EXPECT_TRUE(first_tick(1) == first_.SerializeAsString());
  EXPECT_FALSE(first_tick(2) == first_.SerializeAsString());
}

TEST(MixWithoutFloor, SaysSo) {
  const SurveyedLevel wall(test::LevelBuilder().wall({0, 0}, {10, 10}));
  EXPECT_THROW(StandardMix(wall.scene, wall.floor, {}), std::runtime_error);
}

}  // namespace
}  // namespace wary
