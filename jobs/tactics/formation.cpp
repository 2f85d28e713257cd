#include "jobs/tactics/formation.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kSmoothing = 0.3F;  // Seconds. A player's poses are jerky.
constexpr float kStill = 0.3F;      // Metres a second.
constexpr double kBetweenSeatings = 0.5;
constexpr float kGap = 3;  // Radii from one place to the next.
constexpr float kArc = radians(160);

}  // namespace

void Formation::meet(const World& world) {
  const Entities& entities = world.entities;
  const bool has_changed = roster_.call();
  const Slot leader = entities.slot_of(leader_);
  if (leader == kNoSlot || roster_.members().empty()) return;

  const auto elapsed = static_cast<float>(world.time - std::exchange(time_, world.time));
  velocity_ = glm::mix(entities.velocity[leader], velocity_, std::exp(-elapsed / kSmoothing));
  speed_ = glm::length(velocity_) > kStill ? glm::length(velocity_) : 0;
  if (glm::length(horizontal(velocity_)) > kStill) {
    heading_ = glm::normalize(horizontal(velocity_));
  } else if (heading_ == Vec3(0)) {  // It has yet to move, so behind is where they are.
    for (const auto& member : roster_.members())
      heading_ += horizontal(entities.position[leader] - entities.position[member->slot]);
    heading_ = direction_or(heading_, {1, 0, 0});
  }
  if (has_changed || (speed_ > 0 && world.time >= next_seating_)) {
    next_seating_ = world.time + kBetweenSeatings;
    seat(entities, leader);
  }
}

// The nearest fill the first arc, in the order that they stand in, so few have to cross.
void Formation::seat(const Entities& entities, Slot leader) {
  struct Standing {
    Follower* follower;
    float distance;
    float bearing;
  };
  std::vector<Standing> line;
  float widest = 0;
  for (const auto& member : roster_.members()) {
    const Vec3 offset = entities.position[member->slot] - entities.position[leader];
    line.push_back({member.get(), glm::length(offset),
                    std::atan2(glm::dot(offset, left_of(-heading_)), -glm::dot(offset, heading_))});
    widest = std::max(widest, entities.body[member->slot]->radius);
  }
  const float gap = kGap * widest;
  // One that has a place keeps to its arc, unless another is much nearer.
  std::ranges::stable_sort(line, {}, [](const Standing& each) {
    const float seated = each.follower->radius > 0 ? each.follower->radius : each.distance;
    return std::pair(each.follower->distance, each.distance + seated);
  });

  float radius = entities.body[leader]->radius + gap / 2;
  for (std::span rest(line); !rest.empty(); radius += gap) {
    radius = std::max(radius, rest.front().follower->distance);
    const float step = 2 * std::asin(std::min(gap / (2 * radius), 1.0F));
    std::size_t count = 1;
    while (count < rest.size() && static_cast<float>(count) * step <= kArc &&
           rest[count].follower->distance < radius + gap / 2) {
      ++count;
    }
    std::ranges::stable_sort(rest.first(count), {}, &Standing::bearing);
    for (std::size_t i = 0; i < count; ++i) {
      rest[i].follower->radius = radius;
      rest[i].follower->bearing =
          step * (static_cast<float>(i) - static_cast<float>(count - 1) / 2);
    }
    rest = rest.subspan(count);
  }
}

}  // namespace wary
