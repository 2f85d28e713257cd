#include "jobs/steering/knockback.h"

namespace wary {
namespace {

// The share of its speed that a body keeps through one step. A flyer drifts nearly five times as
// far.
constexpr float kWalkerKeeps = 0.90625F;
constexpr float kFlyerKeeps = 0.98F;
constexpr float kAtRest = 0.05F;  // Metres a second.

}  // namespace

void Knockback::add(Vec3 impulse, float most_speed) {
  velocity_ += impulse;
  if (speed() > most_speed) velocity_ *= most_speed / speed();
}

bool Knockback::drift(const Moment& moment, Vec3& feet) {
  velocity_ = moment.legs.steerable(velocity_);
  if (speed() < kAtRest) velocity_ = Vec3(0);
  if (velocity_ == Vec3(0)) return false;

  // A geometric series summed over a fraction of its terms, so every tick rate drifts equally far.
  const float keeps = moment.legs.body().flies ? kFlyerKeeps : kWalkerKeeps;
  const float kept = std::pow(keeps, moment.steps());
  const float seconds = moment.steering.step_seconds * (1 - kept) / (1 - keeps);
  const Advance advance = moment.move(feet, velocity_ * seconds);
  feet = advance.feet;
  velocity_ *= kept;
  if (advance.complete) return false;

  const Vec3 normal = direction_or(moment.legs.steerable(advance.normal), Vec3(0));
  velocity_ = normal == Vec3(0) ? normal : velocity_ - normal * glm::dot(velocity_, normal);
  return advance.bystander == nullptr;
}

}  // namespace wary
