#include "jobs/steering/bystanders.h"

#include "jobs/world/neighbourhood.h"
#include "jobs/world/world.h"

namespace wary {

std::span<const Bystander> bystanders_of(const World& world, Slot slot, float reach) {
  constexpr std::size_t kMostBystanders = 16;
  thread_local std::vector<Bystander> bystanders;
  bystanders.clear();
  const Figure& npc = world.index.figure(slot);
  if (npc.body->intangible) return bystanders;
  const float extent = std::max(npc.body->radius, npc.body->height / 2);
  for (const Nearby& each :
       touching(world.index, npc.centre(), extent + reach, kMostBystanders, slot)) {
    const Figure& other = *each.figure;
    bystanders.push_back({other.feet, other.velocity, capsule_of(*other.body)});
  }
  return bystanders;
}

}  // namespace wary
