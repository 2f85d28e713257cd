#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jobs/world/blackboard.h"
#include "jobs/world/ids.h"
#include "jobs/world/settings.h"

namespace wary {

// Where one entity departs from its profile.
struct Overrides {
  std::optional<float> height;
  std::optional<float> speed;
  std::vector<std::shared_ptr<const Perception>> added;
  std::vector<std::string> dropped;  // Keys of the profile's perceptions.
};

// An NPC, a player, a squad or a territory. Other entities' jobs read the first group of fields,
// and nearly always find what they need in its first cache line.
struct alignas(64) Entity {
  EntityId id = 0;
  Vec3 position{0};  // Of its feet.
  Vec3 velocity{0};
  Team team = 0;
  float visibility = 1;
  Body body;

  Vec3 facing{1, 0, 0};
  Vec3 last_position{0};  // As of the tick before, to infer its velocity from.
  Slot squad = kNoSlot;
  bool alive = false;
  bool jumped = false;  // It spawned or teleported this tick, so it has no velocity.
  bool moved = false;   // Since the tick before.
  std::optional<EntityId> focus;
  std::shared_ptr<const Profile> profile;
  std::unique_ptr<Overrides> overrides;  // Null for most.
  std::vector<Entry> entries;            // Its perceptions and reports.
  std::vector<Entry> merged;             // A squad's: what it and its members know, by key.

  Vec3 centre() const { return position + kUp * (body.height / 2); }
  Vec3 eyes() const { return position + kUp * body.eye_height; }

  Entry* find_entry(std::string_view key) {
    const auto found = std::find_if(entries.begin(), entries.end(),
                                    [&](const Entry& entry) { return *entry.key == key; });
    return found == entries.end() ? nullptr : &*found;
  }

  template <class Visit>
  void for_each_entry(Visit visit) {
    for (Entry& entry : entries) visit(entry);
    for (Entry& entry : merged) visit(entry);
  }
};

// How far `point` is from the surface of a body standing at `feet`; negative inside it. A body that
// is lower than it is wide is a disc with a round rim.
inline float distance_to_body(Vec3 point, const Body& body, Vec3 feet) {
  const float rim = std::min(body.radius, body.height / 2);
  const Vec3 offset = point - feet;
  const float across = std::max(glm::length(horizontal(offset)) - (body.radius - rim), 0.0F);
  const float up = offset.y - std::clamp(offset.y, rim, body.height - rim);
  return std::sqrt(square(across) + square(up)) - rim;
}

}  // namespace wary
