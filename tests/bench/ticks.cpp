#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "service/client/scratch_world.h"
#include "service/sim/copies.h"
#include "service/sim/shapes.h"
#include "service/sim/standard_mix.h"
#include "service/wire/level_chunks.h"
#include "tests/bench/bench.h"

namespace wary::bench {
namespace {

constexpr std::size_t kStandardNpcs = 10'000;
constexpr int kTicksASecond = 30;
constexpr int kSeconds = 4;

// The standard mix on MAP12 in a world of its own, ticked as fast as the server answers.
class Game {
 public:
  using Extra = std::function<void(v1::TickRequest&)>;

  // `extra` adds to each request. The first second is played here, as a warm-up.
  Game(Server& server, std::size_t npcs, Extra extra = nullptr)
      : mix_(map12().scene, map12().floor, {.npcs = npcs, .hz = kTicksASecond}),
        world_(server.client, "bench", level(), mix_.world()),
        stream_(server.client),
        extra_(std::move(extra)) {
    play_a_second();
    seconds_.clear();
    traces_.clear();
  }

  void play_a_second() {
    for (int i = 0; i < kTicksASecond; ++i) {
      v1::TickRequest& request = mix_.next_request(world_.name());
      if (extra_) extra_(request);
      seconds_.push_back(seconds_for([&] { stream_.tick(request, response_); }));
      traces_.push_back(response_.stats().traces());
      deferred_ += response_.stats().deferred();
      mix_.take(response_);
    }
  }

  // Of each tick's round trip.
  const std::vector<double>& seconds() const { return seconds_; }
  const std::vector<double>& traces() const { return traces_; }

  void describe(const std::string& what) const {
    note(what, fmt::format("{:.2f} ms and {:.0f} traces a tick{}", median(seconds_) * 1e3,
                           median(traces_), deferred_ > 0 ? ", WITH WORK DEFERRED" : ""));
  }

 private:
  LevelData level() const {
    LevelData level = mix_.level_copies(map12().level());
    Mesh crate{.name = "crate", .prefab = true};
    const float half = level.frame.length_out(0.5F);
    add_block(crate, {Vec3{-half}, Vec3{half}});
    level.meshes.push_back(std::move(crate));
    return level;
  }

  StandardMix mix_;
  ScratchWorld world_;
  TickStream stream_;
  Extra extra_;
  v1::TickResponse response_;
  std::vector<double> seconds_;
  std::vector<double> traces_;
  std::uint64_t deferred_ = 0;
};

// How many times as long a tick of `second` takes.
double take_turns(Game& first, Game& second) {
  for (int i = 0; i < kSeconds; ++i) {
    first.play_a_second();
    second.play_a_second();
  }
  return median(second.seconds()) / median(first.seconds());
}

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
  for (int i = 0; i < 2 * kSeconds; ++i) game.play_a_second();
  game.describe("10,000 NPCs");
  note("Most traces over the median", fmt::format("{:.2f}x", unevenness(game.traces())));
  report("Slowest over the median", unevenness(game.seconds()), Aim::kAtMost, 1.3);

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
  report("Slowest over the median, with churn", unevenness(churning.seconds()), Aim::kAtMost, 1.3);
}

void npc_scaling() {
  // As many as one copy of the level holds, so that ten times as many fill ten.
  const auto npcs = static_cast<std::size_t>(map12().floor.area() / StandardMix::kFloorPerNpc);
  Server server;
  Game few(server, npcs);
  Game many(server, 10 * npcs);
  const double ratio = take_turns(few, many);
  few.describe(fmt::format("{} NPCs", npcs));
  many.describe(fmt::format("{} NPCs", 10 * npcs));
  report("Time", ratio, Aim::kAtMost, 12);
}

}  // namespace wary::bench
