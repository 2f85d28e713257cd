#include "jobs/steering/bystanders.h"

#include "jobs/world/world.h"

namespace wary {

std::span<const Bystander> bystanders_of(const World& world, Slot slot, float reach) {
  constexpr std::size_t kMostBystanders = 16;
  thread_local std::vector<Neighbour> near;
  thread_local std::vector<Bystander> bystanders;
  bystanders.clear();
  const Entity& npc = world[slot];
  if (npc.body.intangible) return bystanders;
  const float extent = std::max(npc.body.radius, npc.body.height / 2);
  world.index().touching(world.entities(), npc.centre(), extent + reach, kMostBystanders, slot,
                         near);
  for (const Neighbour& neighbour : near) {
    const Entity& other = world[neighbour.item];
    bystanders.push_back({other.position, other.velocity, capsule_of(other.body)});
  }
  return bystanders;
}

}  // namespace wary
