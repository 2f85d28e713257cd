// Plays the scenes of docs/movement.md and docs/fleeing.md, and draws them into a folder.
#include <iostream>

#include "service/tools/picture/picture.h"
#include "tests/jobs/game.h"

namespace wary::test {
namespace {

Picture picture_of(const Game& game, const std::string& title, const Box& window) {
  const Scene& scene = game.simulation.scene();
  return {scene, Floor(scene), {.title = title, .window = window, .size = 1000}};
}

void draw_trail(Picture& picture, Game& game, EntityId id, Color color) {
  std::vector<Vec3> points;
  for (const Move& move : game.trail(id)) points.push_back(move.position);
  picture.line(points, color, 2.5F);
  picture.dot(points.front(), color, 7);
  picture.ring(points.back(), Body{}.radius, color, 2);
}

Picture steering() {
  const std::array<std::pair<const char*, Steering>, 4> lanes{
      {{"detour", {}},
       {"avoidance", {.avoidance = Avoidance{}}},
       {"zigzag", {.avoidance = Avoidance{}, .zigzag = true}},
       {"eight_way", {}}}};
  LevelBuilder level = LevelBuilder().floor({-2, -4}, {38, 25});
  for (int lane = 0; lane < 4; ++lane) {
    level.box({10, 0, 7.0F * lane - 1}, {12, 3, 7.0F * lane + 1})
        .box({23, 0, 7.0F * lane - 1.5F}, {24, 3, 7.0F * lane + 0.5F});
  }
  Game game(level);
  for (EntityId lane = 0; lane < lanes.size(); ++lane) {
    game.spawn(lane, "", 0, {0, 0, 7 * lane});
    game.spawn(10 + lane, "", 1, {35, 0, 7 * lane});
    game.order(lane, Chase{.entity = 10 + lane, .find_path = false, .eight_way = lane == 3},
               lanes[lane].second);
  }
  game.run(15);
  Picture picture =
      picture_of(game, "Four ways past the same two blocks", {{-2, 0, -4}, {38, 0, 25}});
  for (EntityId lane = 0; lane < lanes.size(); ++lane) {
    draw_trail(picture, game, lane, palette::kBlue);
    picture.dot(game.position(10 + lane), palette::kRed);
    picture.label({0, 0, 7.0F * lane + 1.2F}, lanes[lane].first);
  }
  picture.key("chaser", palette::kBlue);
  picture.key("quarry", palette::kRed);
  return picture;
}

Game hiding_game(EntityId npcs) {
  Game game(LevelBuilder()
                .floor({-10, -10}, {14, 6})
                .box({2, 0, -9}, {2.5F, 3, -2})
                .box({-6, 0, 2}, {-3.5F, 3, 6}),
            {{"npc",
              {},
              {},
              {.avoidance = Avoidance{}},
              {.planner = Planner::kSample, .corners = CornerSearch{}}},
             {.name = "plain", .flee = {.planner = Planner::kSample}}});
  game.spawn(0, "", 0, {11, 0, 0});
  for (EntityId id = 1; id <= npcs; ++id) {
    game.spawn(id, "npc", 1, {-1.4F * (id - 1), 0, 0.4F * (id % 2)});
    game.order(id, Flee{{0}});
  }
  return game;
}

Picture candidates() {
  Game game = hiding_game(1);
  game.spawn(2, "plain", 1, {-2, 0, 3.5F});
  game.order(2, Flee{{0}});
  game.add(&TickInput::debug_of, 1);
  game.add(&TickInput::debug_of, 2);
  const std::vector<DebugLog> logs = game.tick().debug;
  Picture picture = picture_of(game, "What two plans weighed", {{-10, 0, -10}, {14, 0, 6}});
  for (const TraceRecord& trace : logs[0].groups[0].traces) {
    if (trace.kind != TraceRecord::Kind::kRay) continue;
    const Segment& ray = trace.path;
    picture.line(ray.start, ray.start + glm::normalize(ray.end - ray.start) * trace.hit.distance,
                 palette::kRed, 0.7F);
  }
  for (const DebugLog& log : logs) {
    for (const Candidate& candidate : log.candidates) {
      using enum Candidate::Verdict;
      const bool chosen = candidate.verdict == kChosen;
      const bool useless = candidate.verdict == kNoGain || candidate.verdict == kOutranked;
      picture.dot(candidate.position,
                  chosen ? palette::kGreen : (useless ? palette::kGrey : palette::kPurple),
                  chosen ? 13 : 7);
    }
    picture.ring(game.position(log.owner), Body{}.radius, palette::kBlue, 2);
    picture.label(game.position(log.owner) + Vec3(0.5F, 0, 0.6F),
                  log.owner == 1 ? "corners" : "sample");
  }
  picture.dot(game.position(0), palette::kRed, 13);
  picture.key("threat, and its sight rays", palette::kRed);
  picture.key("chosen", palette::kGreen);
  picture.key("exposed or unreachable", palette::kPurple);
  picture.key("no gain, or outranked", palette::kGrey);
  return picture;
}

Picture claims() {
  Game game = hiding_game(5);
  game.run(8);
  Picture picture = picture_of(game, "Five NPCs, one wall", {{-10, 0, -10}, {14, 0, 6}});
  for (EntityId id = 1; id <= 5; ++id) draw_trail(picture, game, id, palette::kBlue);
  picture.dot(game.position(0), palette::kRed, 13);
  picture.key("fleer", palette::kBlue);
  picture.key("threat", palette::kRed);
  return picture;
}

}  // namespace
}  // namespace wary::test

int main(int count, char** arguments) try {
  const std::filesystem::path folder = count > 1 ? arguments[1] : ".";
  wary::test::steering().save(folder / "steering.png");
  wary::test::candidates().save(folder / "candidates.png");
  wary::test::claims().save(folder / "claims.png");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
