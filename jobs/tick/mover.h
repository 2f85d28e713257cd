// What the tick keeps for an NPC that has been given an order or knocked back, whatever the order.
// In a parallel phase only that NPC's job touches it.
#pragma once

#include <memory>

#include "jobs/orders/order.h"
#include "jobs/steering/crossing.h"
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
    return {world,
            slot,
            all.position[slot],
            stranded ? *stranded : *all.body[slot],
            profile,
            steering ? *steering : profile.steering};
  }

  enum class Phase : std::uint8_t { kPropose, kStep };
  void prefetch_for(Phase phase) const {
    const auto at = [](const void* member) { return static_cast<const char*>(member); };
    const char* first = phase == Phase::kPropose ? at(&lag) : at(&order);
    prefetch(first, (phase == Phase::kPropose ? at(&decisions) : at(this + 1)) - first);
  }

  std::size_t bytes() const {
    return sizeof(Mover) + order->bytes() + faces.bytes() + (steering ? sizeof(Steering) : 0) +
           (crossing ? sizeof(Crossing) + crossing->landings.capacity() * sizeof(Landing) : 0) +
           (stranded ? sizeof(Body) : 0);
  }

  // Fetching a mover costs more than most of what is done with it, so each phase asks only for its
  // own run of these. First, what the propose phase alone reads:
  Lag lag;
  std::optional<Claim> claim;       // As it stands in the world's Claims.
  std::uint32_t granted = 0;        // Traces set aside for its plan this tick.
  std::uint64_t waiting_since = 0;  // The tick on which it asked for a plan it has not had, or 0.

  // What both do.
  std::unique_ptr<StandingOrder> order;  // Never null: Stop, until it is given one.
  std::unique_ptr<Steering> steering;    // The order's own, if it has one.
  std::unique_ptr<Crossing> crossing;    // Null unless it is at a door, a link or a jump.
  // The body that it goes by while it is in deep water that it cannot swim, or on forbidden ground.
  std::unique_ptr<const Body> stranded;
  Manners manners;
  Ride ride;
  bool ever_ordered = false;  // Otherwise it is only drifting, and may well be a player.
  bool falling = false;
  MoveState state = MoveState::kMoving;  // How its last step ended.
  bool gives_way = false;                // On the last tick.
  bool just_placed = true;               // By a spawn or a teleport, and so perhaps only roughly.
  std::uint32_t move_row = kNoMove;      // Of its last move, in the tick's output.
  Vec3 advised{0};
  Vec3 velocity{0};
  Foothold foothold;  // At `advised`.

  // What the step alone does.
  Decisions decisions;
  Vec3 rounded_off{0};  // Of `advised`; see Moment.
  Pilot pilot;
  Knockback knockback;
  FaceCache faces;  // A shortcut, which a plain world leaves empty.
};

}  // namespace wary
