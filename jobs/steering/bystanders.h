// The other bodies that one may bump into.
#pragma once

#include <span>

#include "geometry/trace/hit.h"
#include "jobs/world/ids.h"

namespace wary {

class World;

// At its start-of-tick pose.
struct Bystander {
  Vec3 feet;
  Vec3 velocity;
  Capsule capsule;
};

// The nearest few within `reach` of an entity's body. Valid until the next call on this thread.
std::span<const Bystander> bystanders_of(const World& world, Slot slot, float reach);

}  // namespace wary
