#include "jobs/steering/route.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kPatience = 16;  // Steps between searches that may well find the same again.
constexpr float kDrift = 0.1F;   // The share of the way left by which a goal may move unheeded.
constexpr float kShoved = 3;     // Metres in one tick, beyond what its speed explains.
constexpr std::size_t kLongerSearch = 4;  // Times the one that was cut short.

}  // namespace

Leg Route::leg(const Moment& moment, Vec3 feet, Leg last) {
  const Locomotion& legs = moment.legs;
  const float radius = legs.body().radius;
  // A body that turns slowly starts early, and its curve takes it round the corner.
  const float early = moment.steering.angle_limit > 0 ? 0.6F * radius : 0;
  last.on_route = true;
  for (; !on_last_leg(); behind_ = corners_[next_++]) {
    const Vec3 to_corner = legs.steerable(corners_[next_] - feet);
    const float distance = glm::length(to_corner);
    const bool beyond = glm::dot(to_corner, corners_[next_] - behind_) < 0 && distance < 4 * radius;
    // A route that is found halfway down a drop starts at its top.
    const Vec3 onward = legs.steerable(
        (next_ + 1 < corners_.size() ? corners_[next_ + 1] : last.goal) - corners_[next_]);
    const float along = -glm::dot(to_corner, direction_or(onward, Vec3(0)));
    const bool under_way = along > 0 && along < glm::length(onward) &&
                           square(distance) - square(along) < square(radius / 2);
    if (distance > early + moment.stride() && !beyond && !under_way) {
      return {corners_[next_], 0, last.gives_up, true};
    }
  }
  return last;
}

float Route::length_left(Vec3 feet, Vec3 goal) const {
  float length = 0;
  for (std::size_t i = next_; i < corners_.size(); feet = corners_[i++]) {
    length += glm::distance(feet, corners_[i]);
  }
  return length + glm::distance(feet, goal);
}

bool Route::is_shut(const Scene& scene, const Body& body, Vec3 feet, Vec3 goal) const {
  constexpr std::size_t kMostLegs = 16;
  for (std::size_t i = next_; i <= std::min(corners_.size(), next_ + kMostLegs); ++i) {
    const Vec3 to = i < corners_.size() ? corners_[i] : goal;
    if (parts_block(scene, walker_of(body), std::exchange(feet, to), to)) return true;
  }
  return false;
}

bool PathFollower::review(const Scene& scene, const Body& body, Vec3 feet, Vec3 goal,
                          RouteStatus mesh) {
  const bool shoved =
      glm::distance(std::exchange(feet_then_, feet), feet) > kShoved + body.speed / 2;
  if (mesh != RouteStatus::kWhole) return status_ != mesh;
  if (!has_route()) return status_ != RouteStatus::kOffNavmesh || steps_ >= kPatience / 4;
  if (ran_out_) return true;

  // A long search that failed is repeated less often, so it costs no more a step than a short one.
  const float effort = std::max(1.0F, static_cast<float>(searched_) / kMostPathSearch);
  if (status_ == RouteStatus::kPartial && steps_ < kPatience * effort) return false;
  const float drift = glm::distance(goal, goal_then_);
  if (shoved || (hindered_ && steps_ >= kPatience) ||
      drift > std::max(body.radius, kDrift * route_.length_left(feet, end_))) {
    return true;
  }
  if (revision_ == scene.revision()) return false;
  if (status_ == RouteStatus::kPartial || route_.is_shut(scene, body, feet, end_)) {
    return steps_ >= kPatience / 4;
  }
  revision_ = scene.revision();
  return false;
}

std::size_t PathFollower::replan(const Scene& scene, const Terrain* terrain, RouteStatus mesh,
                                 Vec3 feet, Vec3 goal) {
  most_search_ = std::exchange(*this, {}).most_search_;
  end_ = goal_then_ = goal;
  feet_then_ = feet;
  revision_ = scene.revision();
  status_ = terrain != nullptr ? RouteStatus::kOffNavmesh : mesh;
  auto path = terrain != nullptr ? find_path(*terrain, feet, goal, most_search_) : std::nullopt;
  if (!path) return 0;
  status_ = path->complete ? RouteStatus::kWhole : RouteStatus::kPartial;
  end_ = path->points.empty() ? feet : path->points.back();
  if (!path->points.empty()) path->points.pop_back();
  route_ = {feet, std::move(path->points)};
  cut_short_ = path->cut_short;
  return searched_ = path->searched;
}

Leg PathFollower::leg(const Moment& moment, Vec3 feet, const Leg& last) {
  if (!has_route()) return last;
  const bool falls_short = status_ == RouteStatus::kPartial;
  return route_.leg(moment, feet, falls_short ? Leg{end_, moment.legs.body().radius / 4} : last);
}

Outcome PathFollower::went(Outcome outcome, float steps) {
  steps_ += steps;
  hindered_ = hindered_ || outcome == Outcome::kDetouring || outcome == Outcome::kBlocked;
  if (outcome != Outcome::kArrived || !has_route()) return outcome;
  if (!route_.on_last_leg()) return Outcome::kMoving;
  if (cut_short_) {
    if (!std::exchange(ran_out_, true)) most_search_ *= kLongerSearch;
    return Outcome::kMoving;
  }
  return status_ == RouteStatus::kPartial ? Outcome::kBlocked : outcome;
}

}  // namespace wary
