#include "geometry/frame.h"

#include <gtest/gtest.h>

#include "geometry/mesh.h"

namespace wary {
namespace {

constexpr std::array kFrames{kGodotFrame, kUnityFrame, kUnrealFrame, kDoomFrame};

TEST(Frame, APointLandsWhereEachEngineHasIt) {
  const Vec3 point{1, 2, 3};
  EXPECT_EQ(frame_named("godot")->point_out(point), Vec3(1, 2, 3));
  EXPECT_EQ(frame_named("unity")->point_out(point), Vec3(-1, 2, 3));
  EXPECT_EQ(frame_named("unreal")->point_out(point), Vec3(100, 300, 200));
  EXPECT_EQ(frame_named("doom")->point_out(point), Vec3(32, -96, 64));
  EXPECT_FALSE(frame_named("quake"));
}

TEST(Frame, InUndoesOutAndMirrorsOnlyLeftHandedFrames) {
  for (const Frame& frame : kFrames) {
    EXPECT_EQ(frame.point_in(frame.point_out({1, 2, 3})), Vec3(1, 2, 3));
    const Vec3 z = glm::cross(frame.direction_in({1, 0, 0}), frame.direction_in({0, 1, 0}));
    EXPECT_EQ(glm::dot(z, frame.direction_in({0, 0, 1})), frame.left_handed ? -1 : 1);
  }
}

TEST(Frame, AConvertedLevelPlacesItsPartsAtTheConvertedPoints) {
  const Transform sheared{{{0, 1, 0}, {2, 0, 1}, {0, 0, 3}}, {4, 5, 6}};
  const LevelData level{
      .meshes = {{"door", {{1, 0, 0}, {0, 2, 0}, {0, 0, 4}}, {0, 1, 2}, {}, true}},
      .parts = {{"shut", "door", sheared}, {"gone", "door", {}, false}}};
  for (const Frame& frame : kFrames) {
    const Extent extent = measure(converted(level, frame));
    const Box expected = frame.box_out({{4, 5, 6}, {8, 6, 18}});
    EXPECT_EQ(extent.triangles, 1U);
    EXPECT_EQ(extent.bounds.min, expected.min);
    EXPECT_EQ(extent.bounds.max, expected.max);
  }
}

}  // namespace
}  // namespace wary
