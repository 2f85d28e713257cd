#include "jobs/senses/reports.h"

#include <utility>

#include "jobs/world/parallel.h"

namespace wary {

void ReportTable::file(const World& world, EntryRow row, const Report& report) {
  Contact contact;
  contact.id = report.subject;
  contact.position = *report.position;
  contact.slot = world.entities.slot_of(report.subject);
  if (contact.slot != kNoSlot) contact.attitude = world.attitude(owners[row], contact.slot);
  contact.current = true;
  contact.sensed_at = world.time;
  contact.strength = report.strength;
  contact.cause = std::make_shared<Cause>(Cause{.memory_seconds = report.memory_seconds});
  put_first(*this, row, {&contact, 1});
  entries[row].refreshed_at = world.time;
  entries[row].revised = true;
}

void ReportTable::age(const World& world) {
  for_each_run(rows(), 512, [&](EntryRow row, EntryRow end) {
    for (; row < end; ++row) age(world, row);
  });
}

void ReportTable::age(const World& world, EntryRow row) {
  forget_if(row, [&](const Contact& contact) {
    return world.time - contact.sensed_at > contact.cause->memory_seconds;
  });
  for (Contact& contact : contacts(row)) {
    if (contact.slot == kNoSlot) continue;
    const Attitude attitude = world.attitude(owners[row], contact.slot);
    if (std::exchange(contact.attitude, attitude) == attitude) continue;
    entries[row].revised = true;
    note_news(row);
  }
}

}  // namespace wary
