#include "jobs/flee/herd.h"

#include <algorithm>
#include <ranges>

#include "jobs/world/world.h"

namespace wary {
namespace {

constexpr float kFarthestRally = 3;  // Times the range.

}  // namespace

std::optional<Herd> Herd::of(const World& world, Slot npc, Vec3 threat, float range) {
  const Entities& entities = world.entities;
  const auto squad = world.squads.find(entities.squad[npc]);
  if (squad == world.squads.end()) return std::nullopt;
  const auto& members = squad->second.members;
  const Vec3 own = entities.position[npc];
  const Vec3 side = entities.body[npc]->flies ? own - threat : horizontal(own - threat);
  Herd herd;
  Vec3 sum{0};
  bool is_led = false;
  for (const Slot member : members | std::views::take(kMostAsked)) {
    const Vec3 feet = entities.position[member];
    is_led = is_led || member == npc;
    if (!is_led && glm::distance(feet, own) < kFarthestRally * range) {
      herd.rally_ = {feet, entities.velocity[member] != Vec3(0),
                     static_cast<float>(members.size())};
      is_led = true;
    }
    if (member == npc || glm::distance(feet, own) > range || glm::dot(feet - threat, side) <= 0) {
      continue;
    }
    sum += feet - own;
    herd.mates_.push_back({feet, entities.velocity[member]});
  }
  if (herd.mates_.empty() && !herd.rally_) return std::nullopt;
  herd.middle_ = own + sum / static_cast<float>(herd.size() + 1);
  herd.each_stands_for_ = std::max(1.0F, static_cast<float>(members.size()) / kMostAsked);
  return herd;
}

float Herd::queue_for(Vec3 door, float metres) const {
  constexpr float kJostling = 1;  // Metres a second.
  const auto is_ahead = [&](const Mate& mate) {
    const Vec3 way = door - mate.feet;
    const float distance = glm::length(way);
    const float speed = glm::length(mate.velocity);
    return distance < metres &&
           (speed < kJostling || glm::dot(mate.velocity, way) > 0.7F * speed * distance);
  };
  return each_stands_for_ * static_cast<float>(std::ranges::count_if(mates_, is_ahead));
}

}  // namespace wary
