// 2 km of ground at 1 m, as a terrain and as the same triangles.
#include <ctime>

#include <fmt/core.h>

#include "geometry/walk/walk.h"
#include "tests/bench/bench.h"
#include "tests/support/terrains.h"

namespace wary::bench {
namespace {

constexpr std::uint32_t kSamples = 2049;
constexpr std::size_t kTraces = 100'000;
constexpr int kRepeats = 5;
constexpr float kEyes = 1.575F;
constexpr double kMostDiffering = 1e-4;  // Rounding decides a ray that grazes the ground.

struct Upload {
  explicit Upload(const LevelData& level) {
    Server server;
    const double before = server.client.server_info().resident_bytes();
    seconds = seconds_for([&] { server.client.upload_level("level", level); });
    server_seconds = cpu_seconds(server.process.pid());
    const v1::ServerInfo after = server.client.server_info();
    megabytes = (after.resident_bytes() - before) / 1e6;
    peak_megabytes = (after.peak_resident_bytes() - before) / 1e6;
  }

  std::string text() const {
    return fmt::format(
        "{:.2f} s, with {:.2f} s of the server's CPU; {:.0f} MB held, {:.0f} MB at the peak",
        seconds, server_seconds, megabytes, peak_megabytes);
  }

  double seconds;
  double server_seconds;  // Of processor time.
  double megabytes;
  double peak_megabytes;
};

// From eyes within a square of `side` metres to a body that is up to `range` away on each axis.
std::vector<Segment> sight_lines(const Terrain& terrain, float side, float range) {
  Dice dice(1);
  const auto above = [&](Vec2 place, float height) {
    const glm::ivec2 sample = glm::clamp(glm::ivec2(place), 0, int{kSamples} - 1);
    const float ground = terrain.height(sample);
    return at_height(place, (std::isnan(ground) ? 0 : ground) + height);
  };
  std::vector<Segment> rays(kTraces);
  for (Segment& ray : rays) {
    const Vec2 eye(dice.between(0, side), dice.between(0, side));
    const Vec2 offset(dice.between(-range, range), dice.between(-range, range));
    ray = {above(eye, kEyes), above(glm::abs(eye + offset), dice.between(0.4F, kEyes))};
  }
  return rays;
}

// `trace` fills in a number for each ray.
using Trace = std::function<void(const Scene&, std::span<const Segment>, std::span<float>)>;

void look(const Scene& scene, std::span<const Segment> rays, std::span<float> answers) {
  static std::array<bool, kTraces> blocked;
  scene.blocked(rays, Channel::kSight, blocked);
  std::ranges::copy(blocked, answers.begin());
}

void cast(const Scene& scene, std::span<const Segment> rays, std::span<float> answers) {
  for (std::size_t i = 0; i < rays.size(); ++i)
    answers[i] = scene.raycast(rays[i], Channel::kSight).distance;
}

void probe(const Scene& scene, std::span<const Segment> rays, std::span<float> answers) {
  Tracer tracer(scene);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    answers[i] = ground_near(tracer, Walker(), rays[i].start, 1, 3).value_or(Vec3(0)).y;
  }
}

void race(const std::string& what, const std::array<const Scene*, 2>& scenes,
          const std::vector<Segment>& rays, const Trace& trace) {
  std::array<std::vector<float>, 2> answers;
  std::array<std::vector<double>, 2> seconds;
  for (int turn = 0; turn < 2 * kRepeats; ++turn) {
    const int side = turn % 2;
    answers[side].resize(rays.size());
    const std::clock_t start =
        std::clock();  // Processor time, which a busy machine hardly changes.
    trace(*scenes[side], rays, answers[side]);
    seconds[side].push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  int differing = 0;
  for (std::size_t i = 0; i < rays.size(); ++i)
    differing += std::abs(answers[0][i] - answers[1][i]) > 0.01F;
  const auto nanoseconds = [&](int side) { return median(seconds[side]) * 1e9 / kTraces; };
  note(what, fmt::format("{:.0f} ns against {:.0f}; {} of {} differ", nanoseconds(0),
                         nanoseconds(1), differing, kTraces));
  if (differing > kMostDiffering * kTraces) throw std::runtime_error("the answers differ");
  report("  Its rate over the triangles'", nanoseconds(1) / nanoseconds(0), Aim::kAtLeast, 1);
}

}  // namespace

void terrain_against_triangles() {
  LevelData level{.terrains = {test::hills(kSamples, kSamples)}};
  test::dig(level.terrains[0], {40, 40}, {50, 50});
  LevelData plain = test::as_triangles(level);
  const Upload ours(level);
  const Upload theirs(plain);
  note("Uploaded as a terrain", ours.text());
  note("As triangles", theirs.text());
  report("The terrain's memory", ours.megabytes, Aim::kAtMost, 150, " MB");
  report("Its time to load", ours.seconds, Aim::kAtMost, 3, " s");

  const Scene terrain(std::make_shared<const Level>(level));
  const Scene triangles(std::make_shared<const Level>(std::move(plain)));
  for (const auto& [where, side] : {std::pair{"anywhere", 2048.0F}, {"in 100 m", 100.0F}}) {
    const std::vector<Segment> near = sight_lines(level.terrains[0], side, 30);
    const std::vector<Segment> far = sight_lines(level.terrains[0], side, 500);
    race(fmt::format("Sight to 30 m, {}", where), {&terrain, &triangles}, near, look);
    race(fmt::format("Nearest hit to 500 m, {}", where), {&terrain, &triangles}, far, cast);
    race(fmt::format("Ground probes, {}", where), {&terrain, &triangles}, near, probe);
  }
}

}  // namespace wary::bench
