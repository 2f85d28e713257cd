#include "jobs/flee/herd.h"

namespace wary {
namespace {

constexpr int kMostAsked = 64;  // Of a larger squad, the same few stand for all.

}  // namespace

std::optional<Vec3> middle_of_herd(const World& world, Slot npc, Vec3 threat, float range) {
  const Entities& entities = world.entities;
  const auto squad = world.squads.find(entities.squad[npc]);
  if (squad == world.squads.end()) return std::nullopt;
  const Vec3 own = entities.position[npc];
  Vec3 sum{0};
  int mates = 0;
  int asked = 0;
  for (const Slot member : squad->second.members) {
    if (++asked > kMostAsked) break;
    const Vec3 feet = entities.position[member];
    if (member == npc || glm::distance(feet, own) > range ||
        glm::dot(flat(feet - threat), flat(own - threat)) <= 0) {
      continue;
    }
    sum += feet - own;
    ++mates;
  }
  return mates > 0 ? std::optional(own + sum / static_cast<float>(mates + 1)) : std::nullopt;
}

}  // namespace wary
