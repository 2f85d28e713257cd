#include "jobs/senses/recall.h"

namespace wary {
namespace {

template <class Visit>
void for_each_known(const World& world, Slot owner, Visit visit) {
  const EntityId own_id = world.entities.id[owner];
  for (const Slot holder : {owner, world.entities.squad[owner]}) {
    if (holder == kNoSlot) continue;
    for (const EntryRef ref : world.blackboards.of(holder)) {
      world.blackboards.table(ref).for_each_contact(ref.row, [&](const Contact& contact) {
        if (!contact.suspected && (contact.anonymous || contact.id != own_id)) visit(contact);
      });
    }
  }
}

}  // namespace

// By slot: what was heard under the same id before it spawned was someone else.
std::optional<TimedContact> recall(const World& world, Slot owner, Slot subject) {
  std::optional<TimedContact> freshest;
  for_each_known(world, owner, [&](const TimedContact& contact) {
    if (contact.slot != subject) return;
    if (!freshest || contact.sensed_at > freshest->sensed_at) freshest = contact;
  });
  return freshest;
}

bool senses_now(const World& world, Slot owner, Slot subject) {
  bool senses = false;
  for (const EntryRef ref : world.blackboards.of(owner)) {
    if (ref.table >= Blackboards::kReports) continue;
    world.blackboards.table(ref).for_each_contact(ref.row, [&](const Contact& contact) {
      senses = senses || (contact.slot == subject && contact.current && contact.in_view);
    });
  }
  return senses;
}

std::vector<TimedContact> recall_enemies(const World& world, Slot owner, std::size_t most) {
  std::vector<TimedContact> known;
  for_each_known(world, owner, [&](const TimedContact& contact) {
    // One who has changed sides since may still be filed as an enemy, under a noise or a hit.
    const Attitude attitude =
        contact.slot == kNoSlot ? contact.attitude : world.attitude(owner, contact.slot);
    if (attitude == Attitude::kEnemy) known.push_back(contact);
  });
  const auto subject = [](const TimedContact& contact) {
    return std::pair<bool, EntityId>(contact.anonymous, contact.id);
  };
  std::stable_sort(known.begin(), known.end(), [&](const auto& a, const auto& b) {
    return std::pair(subject(a), -a.sensed_at) < std::pair(subject(b), -b.sensed_at);
  });
  const auto same = [&](const auto& a, const auto& b) { return subject(a) == subject(b); };
  known.erase(std::unique(known.begin(), known.end(), same), known.end());
  const Vec3 feet = world.entities.position[owner];
  std::stable_sort(known.begin(), known.end(), [&](const auto& a, const auto& b) {
    return length_squared(a.position - feet) < length_squared(b.position - feet);
  });
  if (known.size() > most) known.resize(most);
  return known;
}

}  // namespace wary
