#include "geometry/trace/scene.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "geometry/trace/tracer.h"
#include "tests/support/dice.h"
#include "tests/support/level_builder.h"

namespace wary {
namespace {

using test::LevelBuilder;
using testing::HasSubstr;

Scene scene_of(const LevelData& level) { return Scene(std::make_shared<Level>(level)); }

constexpr Segment kEastward{{0, 1, 0}, {10, 1, 0}};

TEST(Scene, EachChannelStopsAtItsOwnSurfaces) {
  struct Case {
    Surface surface;
    std::array<bool, 4> stops;  // By Channel: sight, movement, solid, all but sky.
  };
  for (const Case& row :
       {Case{{}, {true, true, true, true}}, Case{{.see_through = true}, {false, true, true, true}},
        Case{{.walk_through = true}, {true, false, false, true}},
        Case{{.sky = true}, {false, true, false, false}}}) {
    const Scene scene = scene_of(LevelBuilder().mesh("wall", row.surface).wall({4, -1}, {4, 1}));
    for (int channel = 0; channel < 4; ++channel) {
      EXPECT_EQ(scene.blocked(kEastward, Channel(channel)), row.stops[channel]) << channel;
    }
    EXPECT_EQ(bool(Tracer(scene).sweep({0.5F, 1}, kEastward)), row.stops[1]);
  }
}

TEST(Scene, MeshZeroIsHitFromBothSides) {
  const Scene scene = scene_of(LevelBuilder().wall({4, -1}, {4, 1}));
  const Hit east = scene.raycast(kEastward, Channel::kSight);
  const Hit west = scene.raycast({kEastward.end, kEastward.start}, Channel::kSight);
  ASSERT_TRUE(east && west);
  EXPECT_EQ(east.mesh, 0U);
  EXPECT_EQ(east.part, kNoPart);
  EXPECT_FLOAT_EQ(east.distance, 4);
  EXPECT_FLOAT_EQ(west.distance, 6);
  EXPECT_EQ(east.normal, Vec3(-1, 0, 0));
  EXPECT_EQ(west.normal, Vec3(1, 0, 0));
}

TEST(Scene, AMissHasTheFullLengthAndNoNormal) {
  const Scene scene = scene_of(LevelBuilder().ground());
  for (const Hit& hit :
       {scene.raycast(kEastward, Channel::kSight), Tracer(scene).sweep({0.5F, 1}, kEastward)}) {
    EXPECT_FALSE(hit);
    EXPECT_EQ(hit.distance, 10);
    EXPECT_EQ(hit.normal, Vec3(0));
  }
  EXPECT_FALSE(scene.blocked({{0, 0, 0}, {0, 0, 0}}, Channel::kSight));
  EXPECT_FALSE(scene_of(LevelData{}).blocked(kEastward, Channel::kSight));
}

TEST(Scene, PartsAreAddedMovedDisabledAndRemovedInOneWorldOnly) {
  const auto level = std::make_shared<Level>(LevelBuilder().part("door").wall({4, -1}, {4, 1}));
  Scene scene(level);
  const auto distance_after = [&](const PartChange& change) {
    EXPECT_FALSE(scene.change(change));
    scene.commit();
    const Hit ray = scene.raycast(kEastward, Channel::kMovement);
    const Hit sweep = Tracer(scene).sweep({0.25F, 0.5F}, kEastward);
    EXPECT_NEAR(sweep.distance, ray ? ray.distance - 0.25F : 10, 1e-4);
    EXPECT_EQ(sweep.part, ray.part);
    return ray.distance;
  };
  EXPECT_FLOAT_EQ(distance_after({"door", "", Transform{.offset = {2, 0, 0}}}), 6);
  EXPECT_FLOAT_EQ(distance_after({.name = "door", .enabled = false}), 10);
  EXPECT_FLOAT_EQ(distance_after({.name = "door", .enabled = true}), 6);
  EXPECT_FLOAT_EQ(distance_after({"second", "door", Transform{.offset = {-1, 0, 0}}}), 3);
  EXPECT_EQ(scene.part(scene.raycast(kEastward, Channel::kSight).part).name, "second");
  EXPECT_FLOAT_EQ(distance_after({.name = "second", .remove = true}), 6);
  EXPECT_FLOAT_EQ(Scene(level).raycast(kEastward, Channel::kSight).distance, 4);
}

TEST(Scene, APartsNormalFollowsItsShearAndMirror) {
  Scene scene = scene_of(LevelBuilder().part("door").wall({4, -9}, {4, 9}, 9));
  // x becomes z - x, so the door stands on the plane x - z = -4.
  scene.change({"door", "", Transform{{{-1, 0, 0}, {0, 1, 0}, {1, 0, 1}}}});
  scene.commit();
  const Segment westward{{0, 1, 0}, {-10, 1, 0}};
  const Vec3 normal = glm::normalize(Vec3(1, 0, -1));
  EXPECT_CLOSE(scene.raycast(westward, Channel::kSight).normal, normal, 1e-5);
  const Hit sweep = Tracer(scene).sweep({0.5F, 1}, westward);
  EXPECT_CLOSE(sweep.normal, normal, 1e-5);
  EXPECT_NEAR(sweep.distance, 4 - 0.5 * std::sqrt(2), 1e-4);
}

TEST(Scene, ABadPartChangeIsNamedAndChangesNothing) {
  Scene scene = scene_of(LevelBuilder().ground().part("door").wall({4, -1}, {4, 1}));
  const auto reason = [&](const PartChange& change) { return scene.change(change).value().reason; };
  EXPECT_THAT(reason({"gate"}), HasSubstr("a new one needs a mesh"));
  EXPECT_THAT(reason({.name = "gate", .remove = true}), HasSubstr("no part is named \"gate\""));
  EXPECT_THAT(reason({"gate", "level"}), HasSubstr("no prefab is named \"level\""));
  EXPECT_THAT(reason({"door", "", Transform{glm::mat3(0)}, false}), HasSubstr("flattens"));
  EXPECT_THAT(reason({"door", "", Transform{glm::mat3(1e-6F)}}), HasSubstr("shrinks"));
  EXPECT_THAT(reason({"door", "", Transform{.offset = Vec3(NAN)}}), HasSubstr("not finite"));
  scene.commit();
  EXPECT_EQ(scene.part_count(), 1U);
  EXPECT_TRUE(scene.blocked(kEastward, Channel::kSight));
}

TEST(Level, BadDataIsRefusedByName) {
  const auto refusal = [](const std::function<void(LevelData&)>& spoil) -> std::string {
    LevelData data = LevelBuilder().ground().part("door").wall({4, -1}, {4, 1});
    spoil(data);
    try {
      const Level level(data);
    } catch (const LevelError& error) {
      return error.what();
    }
    return "accepted";
  };
  EXPECT_THAT(refusal([](auto& l) { l.meshes[0].indices[2] = 9; }),
              HasSubstr("\"level\": index 9"));
  EXPECT_THAT(refusal([](auto& l) { l.meshes[0].indices.pop_back(); }), HasSubstr("threes"));
  EXPECT_THAT(refusal([](auto& l) { l.meshes[1].vertices[3].y = NAN; }), HasSubstr("vertex 3"));
  EXPECT_THAT(refusal([](auto& l) { l.meshes[1].name = "level"; }), HasSubstr("another mesh"));
  EXPECT_THAT(refusal([](auto& l) { l.parts[0].mesh = "level"; }), HasSubstr("no prefab"));
  EXPECT_THAT(refusal([](auto& l) { l.parts[0].transform.linear[1] *= 0; }), HasSubstr("flattens"));
}

TEST(Tracer, ABoxHasTwoSurfacesEvenAlongItsDiagonalSeams) {
  const Scene scene =
      scene_of(LevelBuilder().box({2, 0, -1}, {3, 2, 1}).box({3, 0, -1}, {5, 2, 1}));
  Tracer tracer(scene);
  EXPECT_EQ(tracer.count_surfaces({{0, 1, 0}, {2.5F, 1, 0}}, Channel::kSolid, 9), 1);
  EXPECT_EQ(tracer.count_surfaces(kEastward, Channel::kSolid, 9), 3);
  EXPECT_EQ(tracer.count_surfaces(kEastward, Channel::kSolid, 2), 2);
}

TEST(Sweep, FacesEdgesAndCornersMeetTheClosedForms) {
  const Scene scene = scene_of(LevelBuilder().box({5, 0, 0}, {6, 2, 2}));
  Tracer tracer(scene);
  const auto distance = [&](Capsule capsule, float y, float z) {
    return tracer.sweep(capsule, {{0, y, z}, {10, y, z}}).distance;
  };
  EXPECT_NEAR(distance({0.5F, 1.75F}, 0, 1), 4.5, 1e-4);
  EXPECT_NEAR(distance({0.5F, 1.75F}, 0, -0.3F), 5 - 0.4, 1e-4);
  EXPECT_NEAR(distance({0.5F, 1.75F}, 1.8F, 1), 5 - 0.4, 1e-4);
  EXPECT_NEAR(distance({0.5F, 1}, 1.8F, -0.3F), 5 - std::sqrt(0.25 - 0.18), 1e-4);
  EXPECT_NEAR(distance({0.5F, 0.5F}, 1.9F, 1), 5 - 0.4, 1e-4);  // Squashed to half its height.
  EXPECT_EQ(distance({0.5F, 1.75F}, 2, 1), 10);                 // Resting on the top.
}

TEST(Sweep, AStartingOverlapBlocksOnlyDeeperMotion) {
  LevelBuilder level;
  for (int z = -5; z < 5; ++z) level.wall({1, z}, {1, z + 1});
  const Scene scene = scene_of(level.wall({-2, 4}, {1, 4}));
  Tracer tracer(scene);
  const Capsule body{0.5F, 1.75F};
  const Vec3 sunk{0.7F, 0, -3};
  const Hit deeper = tracer.sweep(body, {sunk, sunk + Vec3(1, 0, 0)});
  EXPECT_TRUE(deeper && deeper.distance == 0);
  EXPECT_FALSE(tracer.sweep(body, {sunk, sunk - Vec3(1, 0, 0)}));
  EXPECT_NEAR(tracer.sweep(body, {sunk, sunk + Vec3(0, 0, 20)}).distance, 6.5, 1e-4);
}

}  // namespace
}  // namespace wary
