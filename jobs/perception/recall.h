// What an entity knows, across its whole blackboard and its squad's. Mere suspicions do not count.
#pragma once

#include <vector>

#include "jobs/world/world.h"

namespace wary {

// Its freshest contact with `subject`, or null.
const Contact* recall(const World& world, const Entity& owner, EntityId subject);

// Its freshest contact with each enemy, nearest first, up to `most`.
std::vector<const Contact*> recall_enemies(const World& world, const Entity& owner,
                                           std::size_t most);

}  // namespace wary
