// What an entity knows about one subject. Contacts are most of an NPC's memory, so they come in
// three sizes, and a sense keeps the smallest that holds what it knows.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/vec.h"
#include "jobs/world/attitude.h"
#include "jobs/world/ids.h"

namespace wary {

inline constexpr double kBeforeTime = -std::numeric_limits<double>::infinity();

// For a sense with no memory: sensed in full or not at all, at its entry's last refresh.
struct BareContact {
  EntityId id = 0;   // Meaningless when anonymous.
  Vec3 position{0};  // Where it was last sensed, never where it is now.
  Vec3 velocity{0};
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

// For a sense that remembers.
struct TimedContact : BareContact {
  double sensed_at = 0;
  float strength = 1;  // Visible share of the body, loudness, or damage.
  float awareness = 1;
};

// What only noises, damage and reports have. Shared by everyone who sensed the same one.
struct Cause {
  std::optional<EntityId> instigator;
  std::string tag;
  float memory_seconds = 0;  // Of a report.
};

// The whole of it, and the shape in which any contact is read.
struct Contact : TimedContact {
  std::shared_ptr<const Cause> cause;  // May be null.
};

inline Contact in_full(const BareContact& bare, double refreshed_at) {
  return {{bare, refreshed_at, bare.in_view ? 1.0F : 0.0F}};
}
inline Contact in_full(const TimedContact& timed, double /*refreshed_at*/) { return {timed}; }
inline const Contact& in_full(const Contact& contact, double /*refreshed_at*/) {
  return contact;  // NOLINT(bugprone-return-const-ref-from-parameter): it lies in a pool.
}

// Which of a full list, best first, makes way: the last that is no enemy, or else the last. So no
// number of neutrals or allies pushes out an enemy. The list is not empty.
template <class Item>
auto least_wanted(std::vector<Item>& items) {
  const auto other = std::find_if(items.rbegin(), items.rend(), [](const Item& item) {
    return item.attitude != Attitude::kEnemy;
  });
  return other == items.rend() ? items.end() - 1 : other.base() - 1;
}

}  // namespace wary
