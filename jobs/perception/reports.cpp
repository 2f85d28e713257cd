#include "jobs/perception/reports.h"

#include <utility>

#include "jobs/perception/revise.h"

namespace wary {

void file_report(const World& world, Entry& entry, const Report& report) {
  const Slot slot = world.slot_of(report.subject);
  if (slot == kNoSlot && world.departed.contains(report.subject)) return;
  // It gets its attitude from age_reports(), later in the tick.
  Contact contact{.id = report.subject, .sensed_at = world.time, .slot = slot};
  contact.position = report.position.value_or(slot == kNoSlot ? Vec3(0) : world[slot].position);
  contact.strength = report.strength;
  contact.cause = std::make_shared<Cause>(Cause{.memory_seconds = report.memory_seconds});
  contact.current = true;

  const auto earlier = std::find_if(entry.contacts.begin(), entry.contacts.end(),
                                    [&](const Contact& each) { return each.id == contact.id; });
  if (earlier != entry.contacts.end()) {
    contact.told = earlier->told;
  } else if (entry.contacts.size() == kMaxCandidates) {
    entry.say_farewell(entry.contacts.back());
  }
  remember_event(entry, contact);
  entry.refreshed_at = world.time;
  entry.news = entry.revised = true;
}

void age_reports(const World& world, const Entity& owner, Entry& entry) {
  entry.forget_if([&](const Contact& contact) {
    return world.time - contact.sensed_at > contact.cause->memory_seconds;
  });
  for (Contact& contact : entry.contacts) {
    if (contact.slot == kNoSlot) continue;
    const Attitude attitude = world.relations.of(owner.team, world[contact.slot].team);
    if (std::exchange(contact.attitude, attitude) != attitude) entry.revised = true;
    entry.news = entry.news || contact.attitude != contact.told.attitude;
  }
}

}  // namespace wary
