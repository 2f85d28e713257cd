// What a game tells Wary between ticks.
// Written by api/generate.py: edit the protos, and run that.
// clang-format off
#pragma once

#include "wary/profile.h"

namespace wary {
inline namespace client_v1 {

struct Spawn {
  Id id = 0;                  // The game's own, not in use. 0 is an id like any other.
  std::string profile{};      // Empty: the default body, with no perceptions.
  std::int32_t team = 0;      // Its side.
  Vec3 position{};            // Of its feet.
  Vec3 facing{};              // Any length. Zero: the game's +X.
  std::optional<Id> squad{};  // An entity whose blackboard merges its members'.
};

// Crouch, sneak, change sides. Memories stay, and so does whatever is absent here.
struct Update {
  // A spawned entity.
  Id id = 0;
  // Starts again from this profile.
  std::optional<std::string> profile{};
  // Its new team.
  std::optional<std::int32_t> team{};
  // Its new squad.
  std::optional<Id> squad{};
  // Not with squad.
  bool leave_squad = false;
  // The eyes keep their share of it. From 0.02 to 40 m.
  std::optional<float> height{};
  // From 0 to --max-speed m/s.
  std::optional<float> speed{};
  // Scales the range at which it is seen. From 0 to 10.
  std::optional<float> visibility{};
  // Added to this entity alone, or replaced by key. At most 32 keys.
  std::vector<Perception> perceptions{};
  // Dropped before adding. Not empty; at most 32 keys.
  std::vector<std::string> drop_perceptions{};
};

struct Noise {
  // Need not be an entity.
  std::optional<Id> source{};
  // Where it was made. Absent: the source's feet; the row is rejected if that is no entity.
  std::optional<Vec3> position{};
  // How far it carries in the open. From 0 to --max-sense-range m.
  float range = 0;
  // Comes back in the contact.
  std::string tag{};
};

struct Damage {
  Id victim = 0;                   // A spawned entity.
  std::optional<Id> causer{};      // What hit it. Need not be an entity. Absent: the instigator.
  std::optional<Id> instigator{};  // Who was behind that. Need not be an entity.
  std::optional<Vec3> from{};      // Absent: where the causer is, or the instigator, or the victim.
  float amount = 0;                // From 0 to 1e12.
  Vec3 impulse{};                  // Added velocity, up to --max-speed.
  std::string tag{};               // Comes back in the contact.
};

// A sense of the game's own (scent, radio) writes a blackboard entry.
struct Report {
  // A spawned entity.
  Id owner = 0;
  // Not empty.
  std::string key{};
  // Need not be an entity.
  Id subject = 0;
  // Where it was sensed. Absent: the subject's feet; the row is rejected if that is no entity.
  std::optional<Vec3> position{};
  // Comes back in the contact. From -1e12 to 1e12.
  float strength = 0;
  // How long it stays current; 0: this tick only. From 0 to 86,400 s; default 10.
  std::optional<float> memory_seconds{};
};

// Keeps a fleeing NPC near home, with any planner. One that is outside goes no farther out.
struct Leash {
  Vec3 home{};       // Needed.
  float radius = 0;  // In a straight line from home. From 0 to 100,000 m.
};

// Needs a threat. At most 16 `entities` and `positions` together.
struct Flee {
  // Threats, where they really are.
  std::vector<Id> entities{};
  // Hazards: each is the feet of a body like the NPC's own.
  std::vector<Vec3> positions{};
  // Where its blackboard, or its squad's, last had them.
  bool known_enemies = false;
  // If present, used in place of the profile's.
  std::optional<FleeSettings> settings{};
  // Absent: it may run anywhere.
  std::optional<Leash> leash{};
};

struct MoveTo {
  Vec3 position{};                  // Where its feet should be. Needed.
  std::optional<bool> find_path{};  // It goes by a route, on foot or in the air. Default true.
};

struct Chase {
  // The quarry.
  Id entity = 0;
  // Go where its blackboard, or its squad's, last had the quarry.
  bool last_known = false;
  // It goes by a route, on foot or in the air. Absent: true, unless eight_way. Not with eight_way.
  std::optional<bool> find_path{};
  // Doom's chase: eight compass headings, and the reverse only at need.
  bool eight_way = false;
  // The reverse is a heading like any other. Needs eight_way.
  bool allow_reverse = false;
};

// The NPC has no move from now on, unless it is knocked back or a part carries it.
struct Stop {};

// Stands until the next order for that NPC.
using Order = std::variant<Stop, Flee, MoveTo, Chase>;

}  // namespace client_v1
}  // namespace wary
