// What a game sends each tick, in Wary's frame. Whoever fills this in has checked every number and
// setting; the tick checks what only the world knows, such as ids and names.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/trace/scene.h"
#include "jobs/world/limits.h"
#include "jobs/world/orders.h"
#include "jobs/world/settings.h"
#include "jobs/world/stimuli.h"

namespace wary {

// A value and its place in the request, which a rejection quotes.
template <class T>
struct Row {
  std::uint32_t index = 0;
  T value{};
};

template <class T>
using Rows = std::vector<Row<T>>;

struct Spawn {
  EntityId id = 0;
  std::string profile;
  Team team = 0;
  Vec3 position{0};
  Vec3 facing{1, 0, 0};           // Unit length.
  std::optional<EntityId> squad;  // It may be spawned later in the same tick.
};

// Memories stay. Height, speed and perceptions set here outlast a replaced profile of the same
// name; naming a profile here starts again from that profile.
struct Update {
  EntityId id = 0;
  std::optional<std::string> profile;
  std::optional<Team> team;
  std::optional<EntityId> squad;
  bool leave_squad = false;
  std::optional<float> height;  // The eyes keep their share of it.
  std::optional<float> speed;
  std::optional<float> visibility;  // Scales the range at which it is seen; 0: invisible.
  std::vector<std::shared_ptr<const Perception>> perceptions;  // Added, or replaced by key.
  std::vector<std::string> drop_perceptions;                   // Keys; dropped before adding.
};

struct Pose {
  EntityId id = 0;
  Vec3 position{0};
  Vec3 facing{0};  // Unit length, or zero to leave it as it is.
};

struct Focus {
  EntityId npc = 0;
  std::optional<EntityId> subject;
};

// Applied in this order.
struct TickInput {
  double time = 0;  // The game's clock; never less than the last tick's.
  Rows<Profile> profiles;
  Rows<Relation> relations;
  Rows<EntityId> despawns;
  Rows<Spawn> spawns;
  Rows<Update> updates;
  Rows<Pose> poses;
  Rows<EntityId> teleported;
  Rows<PartChange> parts;
  Rows<Noise> noises;
  std::uint32_t noises_each = kMaxCandidates;  // The loudest that one listener keeps. At least 1.
  Rows<Damage> damages;
  Rows<Report> reports;
  Rows<Focus> focus;
  Rows<Order> orders;
  bool resync = false;
  std::optional<std::uint32_t> trace_budget;
  Rows<EntityId> debug_of;
};

}  // namespace wary
