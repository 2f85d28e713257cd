#include "jobs/flee/flight.h"

#include <algorithm>

#include "geometry/trace/sweep.h"

namespace wary {
namespace {

constexpr float kNotableMove = 0.5F;  // Metres that a threat must go to give a cornered NPC hope.
constexpr float kPatience =
    40;  // Steps of getting no nearer to cover: the longest detour, and some.

}  // namespace

bool Flight::run_is_over(const Situation& situation) {
  const Vec3 goal = plan_->goal;
  if (last_outcome_ == Outcome::kNeedsNewGoal ||
      glm::length(situation.legs.steerable(goal - situation.feet)) <= situation.least_move() ||
      situation.clearance(goal) < situation.clearance(situation.feet) ||
      situation.passes_threat(goal)) {
    return true;
  }
  if (steps_ < static_cast<float>(situation.settings.max_steps)) return false;
  if (last_outcome_ == Outcome::kMoving) hindsight_.goal = goal;
  return true;
}

bool Flight::cover_is_lost(const Situation& situation, const Steering& steering) {
  const Vec3 feet = situation.feet;
  if (plan_->state == MoveState::kToCover) {
    const float distance = glm::length(situation.legs.steerable(plan_->goal - feet));
    // It goes all the way in if it can, to leave the edge of the shadow to others.
    const bool there =
        distance <= 2 * kSkin || (distance <= situation.arrive_distance &&
                                  last_outcome_ != Outcome::kMoving && situation.hidden_at(feet));
    if (!there) {
      if (distance < nearest_ - kSkin) {
        nearest_ = distance;
        steps_ = 0;
      }
      const float about_turn = steering.angle_limit > 0 ? 180 / steering.angle_limit : 0;
      hindsight_.shun_cover =
          steps_ > kPatience + about_turn || last_outcome_ == Outcome::kNeedsNewGoal;
      return hindsight_.shun_cover || !situation.hidden_at(plan_->goal) ||
             situation.passes_threat(plan_->goal);
    }
    plan_ = {MoveState::kHidden, feet};
  }
  if (glm::distance(plan_->goal, feet) > kNotableMove) plan_->goal = feet;  // The game moved it.
  return situation.clearance(feet) < situation.settings.run_radius || !situation.hidden_at(feet);
}

bool Flight::corner_has_changed(const Situation& situation) const {
  const auto same_place = [](Vec3 then, const Threat& now) {
    return glm::distance(then, now.feet) < kNotableMove;
  };
  if (!std::equal(threats_then_.begin(), threats_then_.end(), situation.threats.begin(),
                  situation.threats.end(), same_place) ||
      glm::distance(plan_->goal, situation.feet) > std::max(kNotableMove, situation.least_move())) {
    return true;
  }
  // Some part moves on most ticks of a busy level, so that is worth only an occasional look.
  return revision_then_ != situation.legs.tracer().scene().revision() &&
         steps_ >= std::min(8.0F, static_cast<float>(situation.settings.max_steps));
}

bool Flight::review(const Situation& situation, const Steering& steering) {
  if (stale_ || settings_ != situation.settings) return stale_ = true;
  if (has_cover()) return stale_ = cover_is_lost(situation, steering);
  return stale_ = plan_->state == MoveState::kMoving ? run_is_over(situation)
                                                     : corner_has_changed(situation);
}

void Flight::replan(const Situation& situation, Decisions& decisions) {
  plan_ = plan_flee(situation, decisions.next(), std::exchange(hindsight_, {}));
  settings_ = situation.settings;
  stale_ = false;
  last_outcome_ = Outcome::kMoving;
  steps_ = 0;
  nearest_ = kInfinity;
  threats_then_.clear();
  for (const Threat& threat : situation.threats) threats_then_.push_back(threat.feet);
  revision_then_ = situation.legs.tracer().scene().revision();
}

void Flight::went(Outcome outcome, float steps) {
  if (last_outcome_ != Outcome::kNeedsNewGoal) last_outcome_ = outcome;
  steps_ += steps;
}

}  // namespace wary
