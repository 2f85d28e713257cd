#include "jobs/flee/cover.h"

#include <algorithm>

#include "geometry/trace/sweep.h"
#include "geometry/walk/gait.h"

namespace wary {
namespace {

using Source = Candidate::Source;
using Verdict = Candidate::Verdict;

// Logs each spot that it turns down.
bool is_cover(const Situation& situation, Vec3 spot, Source source) {
  const auto turn_down = [&](Verdict verdict) {
    situation.note(spot, source, verdict);
    return false;
  };
  if (!situation.within_leash(spot)) return turn_down(Verdict::kBeyondLeash);
  if (!situation.hidden_at(spot)) return turn_down(Verdict::kExposed);
  if (situation.is_claimed(spot)) return turn_down(Verdict::kClaimed);
  if (source == Source::kCorner && situation.threat_reaches(spot))
    return turn_down(Verdict::kThreatReaches);
  return true;
}

struct Corner {
  Vec3 spot;
  std::uint32_t division;
};

// The spots along a spoke lie on one line, so each is reached by going on from the last.
std::optional<Corner> follow_spoke(const Situation& situation, Vec3 step, std::uint32_t divisions) {
  constexpr float kGatherAhead = 3;  // Metres of the spoke whose faces are fetched at once.
  const Body& body = situation.body();
  const auto spots_at_once =
      static_cast<std::uint32_t>(kGatherAhead / std::max(glm::length(step), 0.01F));
  const Locomotion legs = situation.legs.alone();  // Cover is worth going round bodies for.
  Vec3 feet = situation.feet;
  for (std::uint32_t division = 1; division <= divisions; ++division) {
    if (legs.footwork() == nullptr && spots_at_once > 1 && (division - 1) % spots_at_once == 0) {
      const Segment ahead{feet, feet + step * static_cast<float>(spots_at_once)};
      const Box box = body.flies ? bounds_of(capsule_of(body), ahead)
                                 : Gait(walker_of(body)).surroundings(ahead);
      situation.legs.tracer().expect_work_in(box.grown(Vec3(2 * kSkin)));
    }
    const Advance advance = legs.foresee(feet, step);
    if (!advance.complete) {
      const bool ledge = advance.normal == Vec3(0);
      situation.note(feet + step, Source::kCorner,
                     ledge ? Verdict::kNoGround : Verdict::kUnreachable);
      break;
    }
    feet = advance.feet;
    if (is_cover(situation, feet, Source::kCorner)) return Corner{feet, division};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Vec3> find_hide_plane(const Situation& situation, float distance) {
  Tracer& tracer = situation.legs.tracer();
  std::vector<Vec3> spots;
  for (const Vec3 way : {-kUp, kUp}) {
    const Segment path{situation.feet, situation.feet + way * distance};
    const Hit hit = tracer.sweep(capsule_of(situation.body()), path);
    if (!hit || tracer.scene().mesh(hit.mesh).surface.sky) continue;
    const Vec3 spot = stop_short(path, hit);
    const bool is_sure = tracer.scene().waters().empty() && !situation.legs.heeds_zones();
    if (is_sure || situation.legs.reaches(situation.feet, spot)) spots.push_back(spot);
  }
  std::stable_sort(spots.begin(), spots.end(), [&](Vec3 a, Vec3 b) {
    return std::abs(a.y - situation.feet.y) < std::abs(b.y - situation.feet.y);
  });
  for (const Vec3 spot : spots) {
    if (situation.clearance(spot) < situation.settings.run_radius) {  // It would not stay.
      situation.note(spot, Source::kHidePlane, Verdict::kNoGain);
    } else if (is_cover(situation, spot, Source::kHidePlane)) {
      situation.note(spot, Source::kHidePlane, Verdict::kChosen);
      return spot;
    }
  }
  return std::nullopt;
}

std::optional<Vec3> find_corner(const Situation& situation, const CornerSearch& search) {
  const Vec3 toward = direction_or(
      situation.legs.steerable(situation.nearest_threat(situation.feet).feet - situation.feet),
      {0, 0, 1});
  const Vec3 left = left_of(toward);
  const Vec3 over = glm::cross(toward, left);
  const std::uint32_t spokes = situation.body().flies ? search.slices : 2;

  std::optional<Corner> nearest;
  for (std::uint32_t spoke = 0; spoke < spokes; ++spoke) {
    const float angle = 2 * kPi * spoke / spokes;
    const Vec3 way = situation.legs.steerable(left * std::cos(angle) + over * std::sin(angle));
    const auto corner = follow_spoke(situation, way * (search.distance / search.divisions),
                                     nearest ? nearest->division - 1 : search.divisions);
    if (!corner) continue;
    if (nearest) situation.note(nearest->spot, Source::kCorner, Verdict::kOutranked);
    nearest = corner;
  }
  if (!nearest) return std::nullopt;
  situation.note(nearest->spot, Source::kCorner, Verdict::kChosen);
  return nearest->spot;
}

}  // namespace wary
