#include "jobs/flee/plan.h"

#include "geometry/trace/sweep.h"
#include "jobs/flee/cover.h"
#include "jobs/flee/planners.h"
#include "jobs/perception/visibility.h"

namespace wary {
namespace {

std::optional<Vec3> run(const Situation& situation, Random& random, const Hindsight& hindsight) {
  switch (situation.settings.planner) {
    case Planner::kSample:
      return run_to_sample(situation, random, hindsight.goal);
    case Planner::kStraight:
      return run_straight(situation);
  }
  return std::nullopt;
}

}  // namespace

FleePlan plan_flee(const Situation& situation, Random random, const Hindsight& hindsight) {
  const FleeSettings& settings = situation.settings;
  const Vec3 feet = situation.feet;
  const bool hidden = settings.corners && situation.hidden_at(feet);

  // A dead end that no threat sees or is near is cover, to an NPC that looks for cover.
  const bool safe = hidden && situation.clearance(feet) >= settings.run_radius;
  const FleePlan stay{safe ? MoveState::kHidden : MoveState::kCornered, feet};
  if (hindsight.gives_up) return stay;

  if (settings.hide_plane_distance && situation.body().flies && !hindsight.shun_cover) {
    if (const auto spot = find_hide_plane(situation, *settings.hide_plane_distance)) {
      return {glm::distance(*spot, feet) <= kSkin ? MoveState::kHidden : MoveState::kToCover,
              *spot};
    }
  }
  if (settings.corners && !hidden && !hindsight.shun_cover) {
    if (const auto spot = find_corner(situation, *settings.corners))
      return {MoveState::kToCover, *spot};
  }
  if (const auto spot = run(situation, random, hindsight)) return {MoveState::kMoving, *spot};
  return stay;
}

std::uint32_t most_traces(const FleeSettings& settings, const Body& body, std::size_t threats) {
  const std::uint32_t per_spot = 1 + (kAllBodyPoints + 1) * threats;
  std::uint32_t spots = settings.hide_plane_distance ? 2 : 0;
  if (settings.corners)
    spots += 1 + settings.corners->divisions * (body.flies ? settings.corners->slices : 2);
  return spots * per_spot +
         (settings.planner == Planner::kSample ? 1 + settings.attempts + kMostTracesInFan : 1);
}

}  // namespace wary
