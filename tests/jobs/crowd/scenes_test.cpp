// Whole crowds, judged by where their bodies are from tick to tick.
#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "geometry/import/import.h"
#include "service/tools/games/crowd_run.h"
#include "tests/jobs/crowd/rooms.h"
#include "tests/support/real_levels.h"

namespace wary::test {
namespace {

struct Bar {
  double seconds;
  float least_gap = 0.85F;
  double reversals = 0.2;
};

void expect_passes(const CrowdScene& scene, const Bar& bar, const CrowdGame& game = {}) {
  SCOPED_TRACE(scene.name);
  const CrowdJudge judge = play_crowd(scene, game).judge;
  EXPECT_LE(judge.seconds.value_or(kInfinity), bar.seconds) << judge.through << " got through";
  EXPECT_GE(judge.least_gap, bar.least_gap);
  EXPECT_LT(judge.reversals(), bar.reversals);
  EXPECT_EQ(judge.violations, 0);
}

constexpr std::array kSeconds{6.0, 60.0, 45.0, 30.0};  // In the order of crowd_scenes().

TEST(CrowdJudge, MeasuresTrailsThatAreKnown) {
  CrowdScene scene = crowd_scenes(std::nullopt)[0];
  scene.npcs = {{{-1, 0, 0}, {7, 0, 0}}, {{-1, 0, 0.9F}, {7, 0, 3}}};
  CrowdJudge judge(scene, 2);
  // One goes back a step and then through the door. The other goes through the wall.
  judge.see(std::array{Vec3(-1, 0, 0), Vec3(-1, 0, 0.9F)});
  judge.see(std::array{Vec3(-2, 0, 0), Vec3(-1, 0, 3)});
  judge.see(std::array{Vec3(2, 0, 0), Vec3(-1, 0, 3)});
  EXPECT_EQ(judge.through, 1);
  EXPECT_FALSE(judge.seconds);
  judge.see(std::array{Vec3(2, 0, 0), Vec3(2, 0, 3)});
  EXPECT_EQ(judge.seconds, 1.5);
  EXPECT_FLOAT_EQ(judge.least_gap, 0.9F);
  EXPECT_DOUBLE_EQ(judge.reversals(), 1.0 / 2 / 2);
  EXPECT_EQ(judge.violations, 1);
}

TEST(Crowds, PassEachSceneFromExactRanksAndJitteredOnes) {
  for (const auto jitter : std::to_array<std::optional<std::uint64_t>>({std::nullopt, 1, 2, 3})) {
    SCOPED_TRACE(jitter.value_or(0));
    const std::vector<CrowdScene> scenes = crowd_scenes(jitter);
    for (std::size_t i = 0; i < scenes.size(); ++i) expect_passes(scenes[i], {kSeconds.at(i)});
  }
}

TEST(Crowds, PassAtAnyRateInAGameThatMovesThemLate) {
  const std::vector<CrowdScene> scenes = crowd_scenes(1);
  for (const CrowdGame game : std::to_array<CrowdGame>({{10}, {60}, {10, 1}, {30, 2}, {60, 1}})) {
    SCOPED_TRACE(testing::Message() << game.hz << " Hz, " << game.lag.value_or(0) << " late");
    for (std::size_t i = 0; i < scenes.size(); ++i) {
      expect_passes(scenes[i], {1.25 * kSeconds.at(i), 0.75F, 0.3}, game);
    }
  }
}

TEST(Crowds, TakeTurnsAtANarrowDoorFromBothSides) {
  expect_passes(two_way_door(1.4F, 10), {30, 0.85F, 0.6});
  expect_passes(two_way_door(2, 30), {45, 0.85F, 0.6});
}

TEST(Crowds, ReachAPlayerOnMap01) {
  SKIP_WITHOUT(freedoom_wad(2));
  const SurveyedLevel map(import_level(freedoom_wad(2), {.map = "MAP01", .no_links = true}).level);
  for (const std::uint64_t seed : {1, 2, 5, 15}) {
    SCOPED_TRACE(seed);
    expect_passes(chase_scene(map.scene.shared_level(), map.floor, seed), {60});
  }
}

TEST(Crowds, EveryoneWithARouteArrivesInGeneratedRooms) {
  for (unsigned seed = 100; seed < 160; ++seed) expect_passes(rooms(seed), {90, 0.7F, 1.5});
}

// In these, the first in a jam wedges another into a corner, or is pushed behind one.
TEST(Crowds, AJamThatPushingCannotClearComesApart) {
  for (const unsigned seed : {129, 219, 242, 280, 302, 370, 378, 428, 436, 442}) {
    expect_passes(rooms(seed), {90, 0.7F, 1.5});
  }
}

TEST(Crowds, AreTheSameOnAnyNumberOfThreads) {
  CrowdScene scene = crowd_scenes(1)[2];
  scene.seconds = 10;
  const auto trails_on = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return play_crowd(scene).judge.trails; });
  };
  EXPECT_TRUE(trails_on(1) == trails_on(4));
}

}  // namespace
}  // namespace wary::test
