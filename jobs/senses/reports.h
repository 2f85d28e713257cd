// Entries that the game writes itself, for senses of its own.
#pragma once

#include "jobs/senses/events.h"

namespace wary {

class ReportTable final : public ContactTable<Contact> {
 public:
  // The report has a position. An entry keeps its newest kMaxCandidates subjects.
  void file(const World& world, EntryRow row, const Report& report);
  // Once a tick, after the reports: lets old ones lapse, and follows subjects that change sides.
  void age(const World& world);

  bool remembers(EntryRow /*row*/) const override { return true; }
  std::size_t bytes() const override { return ContactTable::bytes() + bytes_of_causes(*this); }

 private:
  void age(const World& world, EntryRow row);
};

}  // namespace wary
