// What an entity knows about one subject, and how that knowledge changes.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "geometry/vec.h"
#include "jobs/world/attitude.h"
#include "jobs/world/ids.h"

namespace wary {

inline constexpr double kBeforeTime = -std::numeric_limits<double>::infinity();

// What only noises, damage and reports have. Shared by everyone who sensed the same one.
struct Cause {
  std::optional<EntityId> instigator;
  std::string tag;
  float memory_seconds = 0;  // Of a report.
};

// One shape for every sense.
struct Contact {
  EntityId id = 0;  // Meaningless when anonymous.
  double sensed_at = 0;
  std::shared_ptr<const Cause> cause;  // May be null.
  Vec3 position{0};                    // Where it was last sensed, never where it is now.
  Vec3 velocity{0};
  float strength = 1;  // Visible share of the body, loudness, or damage.
  float awareness = 1;
  Slot slot = kNoSlot;  // kNoSlot: the subject is not an entity of this world.
  Attitude attitude = Attitude::kNeutral;
  bool anonymous : 1 = false;  // A fall, or a noise from nobody.
  bool current : 1 = false;    // Between gained and lost. Noises and damage never are.
  bool in_view : 1 = false;    // The last refresh sensed it.
  bool suspected : 1 = false;  // Glimpsed, but awareness has not reached 1 yet.
  bool departed : 1 = false;   // Its subject has despawned: good for an event, and not to be kept.

  // What the client has been told. Changes are the difference between this and the above.
  struct Told {
    bool known : 1 = false;  // Gained by a sense with a memory, and not yet forgotten.
    bool current : 1 = false;
    bool again : 1 = false;  // A resync asked to hear of it once more.
    Attitude attitude = Attitude::kNeutral;
  } told;
};

enum class ChangeKind : std::uint8_t { kGained, kLost, kForgotten, kAttitude, kEvent };

struct Change {
  EntityId owner = 0;
  EntityId subject = 0;
  Vec3 position{0};
  float strength = 0;
  ChangeKind kind = ChangeKind::kEvent;
  std::optional<Attitude> attitude;  // Absent: there is no subject.
};

}  // namespace wary
