// What a game tells Wary between ticks.
#pragma once

#include "wary/level.h"
#include "wary/profile.h"

namespace wary {
inline namespace client_v1 {

struct Spawn {
  Id id = 0;
  std::string profile{};  // Empty: the default body, with no perceptions.
  std::int32_t team = 0;
  Vec3 position{};
  Vec3 facing{};              // Any length. Zero: +X.
  std::optional<Id> squad{};  // An entity whose blackboard merges its members'.
};

// Crouch, sneak, change sides. Memories stay, and so does whatever is absent here.
struct Update {
  Id id = 0;
  std::optional<std::string> profile{};  // Starts again from this profile.
  std::optional<std::int32_t> team{};
  std::optional<Id> squad{};
  bool leave_squad = false;
  std::optional<float> height{};
  std::optional<float> speed{};
  std::optional<float> visibility{};            // Scales the range at which it is seen: 0 to 10.
  std::vector<Perception> perceptions{};        // Added to this entity alone, or replaced by key.
  std::vector<std::string> drop_perceptions{};  // Keys; dropped before adding.
};

struct Noise {
  std::optional<Id> source{};      // Need not be an entity.
  std::optional<Vec3> position{};  // Absent: the source's feet.
  float range = 0;                 // How far it carries in the open.
  std::string tag{};               // Comes back in the change.
};

struct Damage {
  Id victim = 0;
  std::optional<Id> causer{};      // What hit it. Need not be an entity. Absent: the instigator.
  std::optional<Id> instigator{};  // Who was behind that.
  std::optional<Vec3> from{};      // Absent: where the causer is, or the instigator, or the victim.
  float amount = 0;
  Vec3 impulse{};  // Added velocity.
  std::string tag{};
};

// A sense of the game's own (scent, radio) makes a subject current under a key.
struct Report {
  Id owner = 0;
  std::string key{};
  Id subject = 0;                  // Need not be an entity.
  std::optional<Vec3> position{};  // Absent: the subject's feet.
  float strength = 0;
  std::optional<float> memory_seconds{};  // How long it stays current: 10.
};

// ---- Orders. Each stands until the next for that NPC.

// Keeps a fleeing NPC near home.
struct Leash {
  Vec3 home{};
  float radius = 0;
};

// Needs a threat. At most 16 entities and positions together.
struct Flee {
  std::vector<Id> entities{};              // Threats, where they really are.
  std::vector<Vec3> positions{};           // Hazards.
  bool known_enemies = false;              // Where its blackboard, or its squad's, last had them.
  std::optional<FleeSettings> settings{};  // Absent: the profile's.
  std::optional<Leash> leash{};
};

struct MoveTo {
  Vec3 position{};
  bool find_path = false;  // A walker goes by a navmesh route.
};

struct Chase {
  Id entity = 0;
  bool last_known = false;     // Go where its blackboard, or its squad's, last had the quarry.
  bool find_path = false;      // Not with eight_way.
  bool eight_way = false;      // Doom's chase: eight compass headings.
  bool allow_reverse = false;  // With eight_way: the reverse is a heading like any other.
};

// The NPC has no move from now on, unless it is knocked back or a part carries it.
struct Stop {};

using Order = std::variant<Stop, Flee, MoveTo, Chase>;

}  // namespace client_v1
}  // namespace wary
