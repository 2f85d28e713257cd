#include <algorithm>

#include "geometry/walk/gait.h"
#include "jobs/flee/planners.h"

namespace wary {
namespace {

using Verdict = Candidate::Verdict;

struct Sample {
  Vec3 spot;
  float clearance;
};

void note(const Situation& situation, Vec3 spot, Verdict verdict) {
  situation.note(spot, Candidate::Source::kSample, verdict);
}

// Best first.
void draw_samples(const Situation& situation, Random& random, std::optional<Vec3> goal,
                  std::vector<Sample>& samples) {
  const auto consider = [&](Vec3 spot) {
    if (const auto objection = situation.objection_to_running(spot))
      return note(situation, spot, *objection);
    samples.push_back({spot, situation.clearance(spot)});
  };
  samples.clear();
  if (goal) consider(*goal);
  for (std::uint32_t i = 0; i < situation.settings.attempts; ++i) {
    consider(situation.feet +
             random.within_unit(situation.body().flies) * situation.settings.run_radius);
  }
  std::sort(samples.begin(), samples.end(),
            [](const Sample& a, const Sample& b) { return a.clearance > b.clearance; });
}

// One failure means walls, and so more failures: fetch the faces for all of them at once.
void expect_more_attempts(const Situation& situation) {
  constexpr float kWidest = 6;  // Beyond this radius, each attempt is better off fetching its own.
  const float radius = situation.settings.run_radius + 0.05F;
  if (radius > kWidest || situation.legs.footwork() != nullptr) return;
  const Box standing =
      Gait(walker_of(situation.body())).surroundings({situation.feet, situation.feet});
  situation.legs.tracer().expect_work_in(
      standing.grown({radius, situation.body().flies ? radius : 0.5F, radius}));
}

// Goes as far as it can in evenly spread directions, and along each wall that stops it. That finds
// the corridors and side exits that random spots seldom fall in.
std::optional<Vec3> run_along_fan(const Situation& situation) {
  const Locomotion& legs = situation.legs;
  const float radius = situation.settings.run_radius;
  std::optional<Sample> best;
  const auto attempt = [&](Vec3 direction) {
    // Distance from a threat is greatest at one end of a line or the other.
    const auto gains_on = [&](const Threat& threat) {
      return glm::distance(situation.feet + direction * radius, threat.feet) >
             situation.clearance(situation.feet);
    };
    if (!gains_on(situation.nearest_threat(situation.feet))) return Vec3(0);
    const Advance advance = situation.run(direction * radius);
    const float clearance = situation.clearance(advance.feet);
    if (!situation.objection_to_running(advance.feet) && (!best || clearance > best->clearance)) {
      best = {advance.feet, clearance};
    }
    return direction_or(legs.steerable(advance.normal), Vec3(0));
  };

  constexpr int kDirections = kMostTracesInFan / 4;
  const Vec3 away = situation.away();
  const Vec3 level = direction_or(horizontal(away), {1, 0, 0});
  Vec3 last_wall{0};
  for (int i = 0; i < kDirections + (situation.body().flies ? 3 : 0); ++i) {
    const Vec3 direction = i < kDirections ? turned_left(level, 2 * kPi * i / kDirections)
                                           : std::array{away, kUp, -kUp}[i - kDirections];
    const Vec3 wall = attempt(direction);
    if (wall == Vec3(0) || glm::dot(wall, last_wall) > 0.999F) continue;
    last_wall = wall;
    const Vec3 along = left_of(wall);
    attempt(along);
    attempt(-along);
  }
  if (!best) return std::nullopt;
  note(situation, best->spot, Verdict::kChosen);
  return best->spot;
}

}  // namespace

std::optional<Vec3> run_to_sample(const Situation& situation, Random& random,
                                  std::optional<Vec3> goal) {
  thread_local std::vector<Sample> samples;
  draw_samples(situation, random, goal, samples);

  std::optional<Vec3> chosen;
  for (const Sample& sample : samples) {
    if (chosen) {
      note(situation, sample.spot, Verdict::kOutranked);
      continue;
    }
    const Advance advance = situation.run(sample.spot - situation.feet);
    if (!advance.complete) {
      note(situation, sample.spot,
           advance.normal == Vec3(0) ? Verdict::kNoGround : Verdict::kUnreachable);
      expect_more_attempts(situation);
      continue;
    }
    // A walker knows the spot's height only now.
    const auto objection = situation.objection_to_running(advance.feet);
    note(situation, advance.feet, objection.value_or(Verdict::kChosen));
    if (!objection) chosen = advance.feet;
  }
  return chosen ? chosen : run_along_fan(situation);
}

}  // namespace wary
