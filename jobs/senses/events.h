// For senses of things that happen, such as noises and hits. Each is told to the client once, and
// the blackboard keeps the latest from each subject.
#pragma once

#include "jobs/senses/sense.h"

namespace wary {

class EventTable : public ContactTable<Contact> {
 public:
  void retire(EntryRow row) override;
  std::size_t count_changes(EntryRow row) const override;
  bool tell(EntryRow row, ChangeWriter& writer) override;
  bool remembers(EntryRow /*row*/) const override { return true; }
  std::size_t bytes() const override;

 protected:
  void clear(EntryRow row) override;

  // Reports one. Past kMaxEvents unreported, one is dropped and counted.
  void announce(EntryRow row, const Contact& event);
  void forget_older_than(EntryRow row, float seconds, double now);

 private:
  std::vector<std::vector<Contact>> unreported_;  // By row, oldest first.
  std::size_t retired_with_events_ = 0;
};

// Puts `newest`, which are oldest first, before the row's other contacts, each in place of an
// earlier one with the same subject. The row keeps kMaxCandidates.
void put_first(ContactTable<Contact>& table, EntryRow row, std::span<const Contact> newest);

// What `owner` makes of the subject `id` now. It may or may not be an entity; with none, the
// contact is anonymous. An id that despawned on this tick means the one that left.
Contact contact_with(const World& world, Slot owner, std::optional<EntityId> id);

// For the account of memory: what the causes of the table's contacts hold, were none shared.
std::size_t bytes_of_causes(const ContactTable<Contact>& table);

}  // namespace wary
