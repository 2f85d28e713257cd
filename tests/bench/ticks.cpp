#include <algorithm>

#include <fmt/core.h>

#include "service/tools/games/copies.h"
#include "service/wire/level_chunks.h"
#include "tests/bench/game.h"

namespace wary::bench {
namespace {

// Metre cubes spread over the floor among the crowd, each turning as it circles its spot.
Game::Extra circling_crates(std::size_t count) {
  const SurveyedLevel& surveyed = map12();
  const std::vector<Vec3> offsets = copy_offsets(
      surveyed.level().extent().bounds, StandardMix::copies_needed(surveyed.floor, kStandardNpcs));
  Tracer tracer(surveyed.scene);
  Dice dice(2);
  std::vector<Vec3> spots(count);
  for (std::size_t i = 0; i < count; ++i) {
    spots[i] = surveyed.floor.spot(tracer, dice).value() + offsets[i % offsets.size()] + kUp * 0.5F;
  }
  return [spots, frame = surveyed.level().game_frame()](v1::TickRequest& request) {
    for (std::size_t i = 0; i < spots.size(); ++i) {
      const float angle = request.time() + i;
      const Vec3 x = turned_left({1, 0, 0}, angle);
      v1::Part& part = *request.add_parts();
      part.set_name("crate " + std::to_string(i));
      if (request.sequence() == 1) part.set_mesh("crate");
      wire::write_transform(frame.transform_out({{x, kUp, glm::cross(x, kUp)}, spots[i] + x}),
                            part);
    }
  };
}

// Each second's greatest over its median; then the median of those.
double unevenness(const std::vector<double>& ticks) {
  std::vector<double> ratios;
  for (auto second = ticks.begin(); second != ticks.end(); second += kTicksASecond) {
    const auto end = second + kTicksASecond;
    ratios.push_back(*std::max_element(second, end) / median({second, end}));
  }
  return median(ratios);
}

}  // namespace

void moving_parts() {
  Server server;
  Game without(server, kStandardNpcs);
  Game with(server, kStandardNpcs, circling_crates(1000));
  const double ratio = take_turns(without, with);
  without.describe("10,000 NPCs");
  with.describe("The same, with 1,000 parts that all move");
  report("Time", ratio, Aim::kAtMost, 1.2);
}

void even_ticks() {
  Server server;
  Game game(server, kStandardNpcs);
  for (int i = 0; i < 8; ++i) game.play_a_second();
  game.describe("10,000 NPCs");
  note("Most traces over the median", fmt::format("{:.2f}x", unevenness(game.traces())));
  report("Slowest over the median", unevenness(game.tally().latencies_ms), Aim::kAtMost, 1.3);

  // On each tick one stroller dies, and comes back where it was.
  Game churning(server, kStandardNpcs, [](v1::TickRequest& request) {
    if (request.poses().ids().empty()) return;
    const auto row = static_cast<int>(kStandardNpcs - request.sequence() * 7);
    request.add_despawns(request.poses().ids(row));
    v1::Spawn& spawn = *request.add_spawns();
    spawn.set_id(request.poses().ids(row));
    spawn.set_profile("stroller");
    spawn.set_team(1);
  });
  Game calm(server, kStandardNpcs);
  const double ratio = take_turns(calm, churning);
  churning.describe("The same, with a despawn and a spawn each tick");
  note("Time with that churn", fmt::format("{:.2f}x", ratio));
  report("Slowest over the median, with churn", unevenness(churning.tally().latencies_ms),
         Aim::kAtMost, 1.3);
}

void npc_scaling() {
  const std::size_t npcs = npcs_on_one_copy();
  Server server;
  Game few(server, npcs);
  Game many(server, 10 * npcs);
  const double ratio = take_turns(few, many);
  few.describe(fmt::format("{} NPCs", npcs));
  many.describe(fmt::format("{} NPCs", 10 * npcs));
  report("Time", ratio, Aim::kAtMost, 11);
}

void thread_scaling() {
  Server one_thread({"--threads", "1"});
  Server two_threads({"--threads", "2"});
  Game one(one_thread, kStandardNpcs);
  Game two(two_threads, kStandardNpcs);
  const double ratio = take_turns(two, one);
  one.describe("10,000 NPCs on one thread");
  two.describe("On two");
  report("Speed", ratio, Aim::kAtLeast, 1.8);
  double whole = 0;
  double serial = 0;
  for (std::size_t i = 0; i < TickTally::kPhases.size(); ++i) {
    const std::string_view phase = TickTally::kPhases.at(i);
    const double ms = one.tally().phase_ms.at(i);
    whole += ms;
    serial +=
        phase == "read" || phase == "apply" || phase == "claim" || phase == "collect" ? ms : 0;
  }
  report("Serial phases, of the tick on one", 100 * serial / whole, Aim::kAtMost, 5, "%");
}

}  // namespace wary::bench
