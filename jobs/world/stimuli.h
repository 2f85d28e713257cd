// What a game tells its NPCs' senses. A source, causer, instigator or subject need not be an
// entity.
#pragma once

#include <optional>
#include <string>

#include "generated/bounds.h"
#include "geometry/vec.h"
#include "jobs/world/ids.h"

namespace wary {

struct Noise {
  std::optional<EntityId> source;
  std::optional<Vec3> position;  // Absent: where the source is, which must be an entity.
  float range = 0;               // Metres.
  std::string tag;
};

struct Damage {
  EntityId victim = 0;
  std::optional<EntityId> causer;  // Absent: the instigator.
  std::optional<EntityId> instigator;
  std::optional<Vec3> from;  // Absent: where the causer is, else the instigator, else the victim.
  float amount = 0;
  Vec3 impulse{0};  // Added velocity, in metres a second.
  std::string tag;
};

// A sense of the game's own. The subject is current under `key` until `memory_seconds` after the
// last report of it; 0 keeps it for that tick only.
struct Report {
  EntityId owner = 0;
  std::string key;
  EntityId subject = 0;
  std::optional<Vec3> position;  // Absent: where the subject is, which must be an entity.
  float strength = 0;
  float memory_seconds = defaults::kReportMemorySeconds;
};

}  // namespace wary
