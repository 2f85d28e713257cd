#include "jobs/perception/recall.h"

#include <tuple>

namespace wary {
namespace {

template <class Visit>
void for_each_known(const World& world, const Entity& owner, Visit visit) {
  const auto visit_all = [&](const std::vector<Entry>& entries) {
    for (const Entry& entry : entries) {
      for (const Contact& contact : entry.contacts) {
        if (!contact.suspected && (contact.anonymous || contact.id != owner.id)) visit(contact);
      }
    }
  };
  visit_all(owner.entries);
  visit_all(owner.merged);
  if (owner.squad == kNoSlot) return;
  visit_all(world[owner.squad].entries);
  visit_all(world[owner.squad].merged);
}

}  // namespace

const Contact* recall(const World& world, const Entity& owner, EntityId subject) {
  const Contact* freshest = nullptr;
  for_each_known(world, owner, [&](const Contact& contact) {
    if (contact.anonymous || contact.id != subject) return;
    if (freshest == nullptr || contact.sensed_at > freshest->sensed_at) freshest = &contact;
  });
  return freshest;
}

std::vector<const Contact*> recall_enemies(const World& world, const Entity& owner,
                                           std::size_t most) {
  std::vector<const Contact*> known;
  for_each_known(world, owner, [&](const Contact& contact) {
    // One who has changed sides since may still be filed as an enemy, under a noise or a hit.
    const bool enemy =
        contact.slot == kNoSlot
            ? contact.attitude == Attitude::kEnemy
            : world.relations.of(owner.team, world[contact.slot].team) == Attitude::kEnemy;
    if (enemy) known.push_back(&contact);
  });
  const auto subject = [](const Contact* contact) {
    return std::pair<bool, EntityId>(contact->anonymous, contact->id);
  };
  std::stable_sort(known.begin(), known.end(), [&](const Contact* a, const Contact* b) {
    return std::pair(subject(a), -a->sensed_at) < std::pair(subject(b), -b->sensed_at);
  });
  known.erase(
      std::unique(known.begin(), known.end(),
                  [&](const Contact* a, const Contact* b) { return subject(a) == subject(b); }),
      known.end());
  std::stable_sort(known.begin(), known.end(), [&](const Contact* a, const Contact* b) {
    return length_squared(a->position - owner.position) <
           length_squared(b->position - owner.position);
  });
  if (known.size() > most) known.resize(most);
  return known;
}

}  // namespace wary
