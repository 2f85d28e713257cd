#include "jobs/steering/route.h"

#include <algorithm>

#include "geometry/ground/navmesh.h"
#include "geometry/trace/sweep.h"
#include "jobs/steering/company.h"

namespace wary {
namespace {

constexpr float kOnward =
    5.0F;  // Radii along its route to the point that says which way it is going.

// Whether a leg falls farther than a step, within a stride or two.
bool is_drop(const Body& body, Vec3 from, Vec3 to) {
  return !body.flies && from.y - to.y > body.step_height &&
         glm::distance(flat(from), flat(to)) < 6 * body.radius;
}

}  // namespace

Route::Route(Vec3 start, std::vector<Vec3> corners, std::span<const Passage> passages)
    : behind_(start), corners_(std::move(corners)), passages_(passages.rbegin(), passages.rend()) {
  for (std::size_t i = 1; i < corners_.size(); ++i)
    beyond_ += glm::distance(corners_[i - 1], corners_[i]);
}

void Route::pass_corner() {
  behind_ = corners_[next_++];
  if (!on_last_leg()) beyond_ -= glm::distance(behind_, corners_[next_]);
}

void Route::pass() {
  const Passage passed = std::move(passages_.back());
  passages_.pop_back();
  if (passed.kind == Passage::Kind::kDoor) return;
  pass_corner();
  if (!on_last_leg() && corners_[next_] == passed.end) pass_corner();
}

// So far past the next corner.
Vec3 Route::point_along(float metres, Vec3 goal) const {
  Vec3 point = corners_[next_];
  for (std::size_t i = next_ + 1; i <= corners_.size() && metres > 0; ++i) {
    const float length = glm::distance(point, corner(i, goal));
    point = glm::mix(point, corner(i, goal), metres / std::max(length, metres));
    metres -= length;
  }
  return point;
}

// A crowd may have carried it past corners, or back round one.
void Route::find_its_line(const Locomotion& legs, Vec3 feet, Vec3 goal) {
  is_lost_ = false;
  bool may_pass = !on_last_leg() && passage() == nullptr;
  // With areas, a corner may be there for a reason that no walk shows.
  if (may_pass && (legs.body().areas || keeps_corners_)) {
    may_pass = distance_to_line(flat(corners_[next_]), flat(corner(next_ + 1, goal)), flat(feet)) <
               kOnward * legs.body().radius;
  }
  if (may_pass && legs.is_on_course(feet, corner(next_ + 1, goal))) return pass_corner();
  const Vec3 ahead = corner(next_, goal);
  // No walk on the navmesh goes down a drop, or to a goal that is beside it.
  if (legs.is_on_course(feet, ahead) || !legs.is_on_course(behind_, ahead)) return;
  const Vec3 line = ahead - behind_;
  const float length = std::max(glm::length(line), kSkin);
  const float level_with = glm::dot(feet - behind_, line) / length;
  for (const float onward : {4 * legs.body().radius, 0.0F, -2 * legs.body().radius}) {
    const Vec3 back_on = behind_ + line * std::clamp((level_with + onward) / length, 0.0F, 1.0F);
    if (!legs.is_on_course(feet, back_on)) continue;
    if (!on_last_leg()) beyond_ += glm::distance(back_on, ahead);
    if (next_ == 0)
      corners_.insert(corners_.begin(), back_on);
    else
      corners_[--next_] = back_on;
    return;
  }
  is_lost_ = true;
}

Leg Route::leg(const Moment& moment, Vec3 feet, Leg last) {
  const Locomotion& legs = moment.legs;
  const float radius = legs.body().radius;
  // A body that turns slowly starts early, and its curve takes it round the corner.
  const float early =
      moment.steering.angle_limit > 0 || legs.footwork() != nullptr ? 0.6F * radius : 0;
  const bool jostled =
      legs.footwork() != nullptr && moment.company != nullptr && moment.company->is_jostled();
  if (jostled && moment.company->takes_a_look()) find_its_line(legs, feet, last.goal);
  last.on_route = true;
  const auto drops_to = [&](Vec3 end) {
    return is_drop(legs.body(), behind_, end) && is_drop(legs.body(), feet, end);
  };
  for (; !on_last_leg(); pass_corner()) {
    const Vec3 to_corner = legs.steerable(corners_[next_] - feet);
    const float distance = glm::length(to_corner);
    const bool stops_there = passage() != nullptr;
    if (distance <= kSkin && !stops_there) continue;
    // It may have been pushed past, or someone may be standing there.
    const bool crowded = jostled || (legs.footwork() != nullptr && !legs.bystanders().empty());
    const bool past =
        distance < 4 * radius && (crowded || glm::dot(to_corner, corners_[next_] - behind_) < 0);
    const Vec3 after = corner(next_ + 1, last.goal);
    const auto can_go_on = [&] {
      return legs.is_on_course(feet, after) ||
             (crowded && is_drop(legs.body(), corners_[next_], after) &&
              legs.alone().reaches(feet, after));
    };
    if (stops_there || (distance > early + moment.stride() && !past) || !can_go_on()) {
      return {.goal = corners_[next_],
              .gives_up = last.gives_up,
              .on_route = true,
              .to_a_corner = true,
              .drops = drops_to(corners_[next_]),
              .onward = point_along(stops_there ? 0 : kOnward * radius - distance, last.goal),
              .beyond =
                  beyond_ +
                  std::max(glm::distance(corners_.back(), last.goal) - last.arrive_distance, 0.0F)};
    }
  }
  last.drops = drops_to(last.goal);
  return last;
}

float Route::length_left(Vec3 feet, Vec3 goal) const {
  if (on_last_leg()) return glm::distance(feet, goal);
  return glm::distance(feet, corners_[next_]) + beyond_ + glm::distance(corners_.back(), goal);
}

bool Route::is_shut(const Navmesh& navmesh, std::span<const Box> changes, Vec3 feet,
                    Vec3 goal) const {
  const auto [radius, height] = navmesh.walker().capsule;
  auto passage = passages_.rbegin();
  for (std::size_t i = next_; i <= corners_.size() && !changes.empty(); ++i) {
    const Vec3 to = corner(i, goal);
    const Vec3 from = std::exchange(feet, to);
    if (i > next_ && passage != passages_.rend() && passage->start == from) {
      const bool is_a_door = passage->kind == Passage::Kind::kDoor;
      // Past a door that is still shut, it cannot tell.
      if (navmesh.has(*passage++) == is_a_door) return !is_a_door;
      if (!is_a_door) continue;
    }
    // A leg may go over a hill.
    const Box around =
        box_around(from, to).grown({2 * radius, height + glm::distance(from, to), 2 * radius});
    if (std::ranges::none_of(changes, [&](const Box& box) { return box.overlaps(around); }))
      continue;
    const auto start = navmesh.locate(from, {radius, height / 2, height / 2});
    if (!start) return true;
    const Stroll stroll = navmesh.walk(*start, to - start->point);
    const bool gets_there = glm::distance(flat(stroll.place.point), flat(to)) < radius / 8 &&
                            std::abs(stroll.place.point.y - to.y) < height / 2;
    const bool drops =
        stroll.end == Stroll::End::kBrink && glm::distance(stroll.place.point, from) < radius;
    if (!gets_there && !drops) return true;
  }
  return false;
}

bool Route::meets_a_part(const Scene& scene, const Body& body, Vec3 feet, Vec3 goal) const {
  constexpr std::size_t kMostLegs = 16;
  for (std::size_t i = next_; i <= std::min(corners_.size(), next_ + kMostLegs); ++i) {
    const Vec3 to = corner(i, goal);
    const Vec3 from = std::exchange(feet, to);
    const Vec3 side = left_of(to - from) * (0.9F * body.radius);
    const Vec3 middle = kUp * (body.height / 2);
    for (const Vec3 offset : {middle * 0.2F, middle * 1.9F, middle + side, middle - side}) {
      if (scene.raycast_parts({from + offset, to + offset}, Channel::kMovement)) return true;
    }
  }
  return false;
}

}  // namespace wary
