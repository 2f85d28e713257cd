// What the tick keeps for an NPC that has been given an order or knocked back, whatever the order.
// In a parallel phase only that NPC's job touches it.
#pragma once

#include <memory>

#include "jobs/orders/order.h"
#include "jobs/steering/face_cache.h"
#include "jobs/steering/knockback.h"
#include "jobs/steering/manners.h"
#include "jobs/tick/lag.h"

namespace wary {

// How the part under a walker moved this tick.
struct Ride {
  PartId part = kNoPart;
  Vec3 offset{0};
};

struct Mover {
  static constexpr std::uint32_t kNoMove = ~0U;

  Mover(std::uint64_t seed, EntityId id) : decisions(seed, id) {}

  Npc npc(const World& world, Slot slot) const {
    const Entities& all = world.entities;
    const Profile& profile = *all.profile[slot];
    return {world,           slot,    all.position[slot],
            *all.body[slot], profile, steering ? *steering : profile.steering};
  }

  std::size_t bytes() const {
    return sizeof(Mover) + order->bytes() + faces.bytes() + (steering ? sizeof(Steering) : 0);
  }

  std::unique_ptr<StandingOrder> order;  // Never null: Stop, until it is given one.
  std::unique_ptr<Steering> steering;    // The order's own, if it has one.
  Decisions decisions;
  Pilot pilot;
  Manners manners;
  Lag lag;
  Knockback knockback;
  Ride ride;
  bool ever_ordered = false;  // Otherwise it is only drifting, and may well be a player.
  bool falling = false;
  bool gives_way = false;   // On the last tick.
  bool just_placed = true;  // By a spawn or a teleport, and so perhaps only roughly.

  std::optional<Claim> claim;       // As it stands in the world's Claims.
  std::uint32_t granted = 0;        // Traces set aside for its plan this tick.
  std::uint64_t waiting_since = 0;  // The tick on which it asked for a plan it has not had, or 0.

  // Its last move.
  std::uint32_t move_row = kNoMove;  // In the tick's output.
  Vec3 advised{0};
  Vec3 velocity{0};
  Vec3 rounded_off{0};  // Of `advised`; see Moment.

  Foothold foothold;  // At `advised`.
  FaceCache faces;    // A shortcut, which a plain world leaves empty.
};

}  // namespace wary
