// What the tick keeps for an NPC that has been given an order or knocked back. In a parallel phase
// only that NPC's job touches it.
#pragma once

#include "jobs/flee/flight.h"
#include "jobs/steering/eight_way.h"
#include "jobs/steering/knockback.h"
#include "jobs/steering/locale.h"
#include "jobs/steering/pilot.h"
#include "jobs/world/entity.h"

namespace wary {

// How the part under a walker moved this tick.
struct Ride {
  PartId part = kNoPart;
  Vec3 offset{0};
};

struct Mover {
  Mover(std::uint64_t seed, EntityId id) : decisions(seed, id) {}

  const Steering& steering(const Entity& entity) const {
    return order.steering ? *order.steering : entity.profile->steering;
  }
  const FleeSettings& flee_settings(const Entity& entity) const {
    const auto& settings = std::get<Flee>(order.kind).settings;
    return settings ? *settings : entity.profile->flee;
  }

  bool finds_path() const {
    const auto* move_to = std::get_if<MoveTo>(&order.kind);
    const auto* chase = std::get_if<Chase>(&order.kind);
    return (move_to != nullptr && move_to->find_path) || (chase != nullptr && chase->find_path);
  }

  Order order;
  bool ever_ordered = false;  // Otherwise it is only drifting, and may well be a player.
  Decisions decisions;
  Pilot pilot;
  EightWay eight_way;
  Knockback knockback;
  Ride ride;
  bool falling = false;
  std::unique_ptr<Wayfinder> wayfinder;  // While its order has find_path.

  Flight flight;
  std::vector<Threat> threats;      // This tick's.
  std::optional<Claim> claim;       // As it stands in the world's Claims.
  std::uint64_t waiting_since = 0;  // The tick on which it asked for a plan it has not had, or 0.
  std::uint32_t granted = 0;        // Traces set aside for that plan this tick.

  // Shortcuts, which a plain world leaves empty.
  Locale locale;
  Blockers blockers;  // What hides it, while it has cover.

  std::optional<Move> move;  // This tick's.
};

}  // namespace wary
