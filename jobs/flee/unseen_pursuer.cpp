#include "jobs/flee/unseen_pursuer.h"

#include <utility>

namespace wary {
namespace {

constexpr float kCrumb = 1.5F;  // Metres.

}  // namespace

bool UnseenPursuer::is_after(const Threat& threat, const Body& prey, Vec3 feet) {
  const Vec3 way = direction_or(feet - threat.feet, Vec3(0));
  return Situation::is_closing(prey, glm::distance(feet, threat.feet),
                               glm::dot(threat.velocity, way));
}

void UnseenPursuer::sense(const Threat& sensed, EntityRef entity, Vec3 feet, double now) {
  threat_ = sensed;
  entity_ = entity;
  trail_.assign(1, feet);
  sensed_at_ = time_ = now;
  least_gap_ = glm::distance(sensed.feet, feet) / 2;
}

void UnseenPursuer::follow(Vec3 feet, double now) {
  const auto seconds = static_cast<float>(now - std::exchange(time_, now));
  if (is_given_up(now)) {
    threat_.velocity = Vec3(0);
    return;
  }
  if (glm::distance(trail_.back(), feet) > kCrumb) trail_.push_back(feet);
  if (trail_.size() > kMostCrumbs) {
    threat_.feet = trail_.front();
    trail_.erase(trail_.begin());
  }
  const float speed = glm::length(threat_.velocity);
  const Vec3 way = trail_.front() - threat_.feet;
  if (way != Vec3(0)) threat_.velocity = glm::normalize(way) * speed;
  if (glm::distance(threat_.feet, feet) < least_gap_) return;
  if (glm::length(way) > speed * seconds) {
    threat_.feet += threat_.velocity * seconds;
    return;
  }
  threat_.feet = trail_.front();
  if (trail_.size() > 1) trail_.erase(trail_.begin());
}

}  // namespace wary
