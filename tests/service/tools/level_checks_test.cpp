#include "service/tools/cli/level_checks.h"

#include <gmock/gmock.h>

#include "geometry/import/import.h"
#include "service/tools/cli/load_report.h"
#include "service/tools/games/abbey.h"
#include "tests/support/level_builder.h"
#include "tests/support/real_levels.h"

namespace wary {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The abbey, written in one frame and read as another.
std::vector<std::string> warnings_when(const Frame& written, const Frame& read) {
  LevelData level = converted(abbey(), written);
  level.frame = read;
  return check_level(level).warnings;
}

TEST(LevelChecks, PassAGoodLevelInAnyFrame) {
  for (const Frame& frame : {kGodotFrame, kUnityFrame, kUnrealFrame, kDoomFrame}) {
    EXPECT_THAT(warnings_when(frame, frame), IsEmpty());
  }
}

TEST(LevelChecks, NoticeTheWrongUnit) {
  const Frame centimetres{.units_per_meter = 100};
  EXPECT_THAT(warnings_when(centimetres, kGodotFrame),
              Contains(HasSubstr("--file-units-per-meter")));
  EXPECT_THAT(warnings_when(kGodotFrame, centimetres),
              Contains(HasSubstr("--file-units-per-meter")));
}

TEST(LevelChecks, NoticeTheWrongUpAxis) {
  const Frame z_up{.up = UpAxis::kZ};
  EXPECT_THAT(warnings_when(z_up, kGodotFrame), Contains(HasSubstr("--file-up")));
  EXPECT_THAT(warnings_when(kGodotFrame, z_up), Contains(HasSubstr("--file-up")));
}

TEST(LevelChecks, NoticeNoFloor) {
  EXPECT_THAT(check_level(test::LevelBuilder().wall({0, 0}, {10, 10})).warnings,
              ElementsAre(HasSubstr("no walkable floor")));
}

TEST(LevelChecks, NoticeAStrayTriangleAndSurveyTheRest) {
  for (const Vec3 far : {Vec3(9e4F, -5, 9e4F), Vec3(-900, 0, 0), Vec3(0, -5000, 0)}) {
    const LevelCheck check = check_level(test::LevelBuilder().ground(10).box(far, far + 0.5F));
    EXPECT_EQ(check.floor_area, 400);
    EXPECT_THAT(check.warnings, ElementsAre(HasSubstr("stray triangles")));
  }
}

TEST(LevelChecks, DoNotClaimThatACoarseSurveyRulesOutAFloor) {
  const LevelCheck check =
      check_level(test::LevelBuilder().ground(10).shift({3e4F, 0, 3e4F}).ground(10));
  EXPECT_THAT(check.warnings, ElementsAre(HasSubstr("sampled only every 30 m")));
}

TEST(LevelChecks, SayWhenTheFloorsAreaIsRough) {
  test::LevelBuilder level;
  for (int i = 0; i < 5000; ++i) level.ground(64);
  const LevelCheck check = check_level(level);
  EXPECT_EQ(check.floor_area, 128 * 128);
  EXPECT_THAT(check.warnings, ElementsAre(HasSubstr("area is rough")));
}

TEST(LevelChecks, CountDegenerateTriangles) {
  const LevelCheck check =
      check_level(test::LevelBuilder().ground(10).quad({0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 0, 0}));
  EXPECT_EQ(check.degenerate_triangles, 2);
  EXPECT_THAT(check.warnings, ElementsAre(HasSubstr("2 of 4")));
}

TEST(LevelChecks, NoticeWhatAServerWouldRefuse) {
  EXPECT_THAT(check_level(test::LevelBuilder().ground(10).shift({2e5F, 0, 0})).warnings,
              ElementsAre(HasSubstr("--max-coordinate")));
  EXPECT_THAT(check_level(test::LevelBuilder().ground(10).shift({2e6F, 0, 0})).warnings,
              Contains(HasSubstr("will refuse")));
}

TEST(LevelChecks, PassRealLevelsOnlyTheRightWayUp) {
  for (const char* name : {"dungeon.obj", "nav_test.obj", "dive_level.glb", "DemoZone.FBX",
                           "truck_town/town_model.gltf", "freedoom_e1m1.wad", "ketchup.wad"}) {
    SKIP_WITHOUT(test::shared_level(name));
    LevelData level = import_level(test::shared_level(name)).level;
    EXPECT_THAT(check_level(level).warnings, IsEmpty()) << name;
    level.frame.up = level.frame.up == UpAxis::kY ? UpAxis::kZ : UpAxis::kY;
    EXPECT_THAT(check_level(level).warnings, Contains(HasSubstr("--file-up"))) << name;
  }
}

TEST(LevelChecks, PassARealLevelOnlyAtItsOwnScale) {
  SKIP_WITHOUT(test::shared_level("fdm6.obj"));
  LevelData level = import_level(test::shared_level("fdm6.obj")).level;
  EXPECT_THAT(check_level(level).warnings, ElementsAre(HasSubstr("--file-units-per-meter")));
  level.frame.units_per_meter = 20;
  EXPECT_THAT(check_level(level).warnings, IsEmpty());
}

TEST(Percentile, IsByNearestRank) {
  std::vector<double> values;
  for (int i = 300; i > 0; --i) values.push_back(i);
  EXPECT_EQ(percentile(values, 50), 150);
  EXPECT_EQ(percentile(values, 99), 297);
  EXPECT_EQ(percentile(values, 100), 300);
  EXPECT_EQ(percentile({7}, 50), 7);
}

}  // namespace
}  // namespace wary
