#include "jobs/senses/events.h"

#include <ranges>

#include <absl/container/flat_hash_map.h>

namespace wary {
namespace {

// Past this many, retired entries let go of unreported events.
constexpr std::size_t kMostRetiredWithEvents = 65'536;

// Each of those who share a cause is counted for its part.
std::size_t bytes_of_causes(std::span<const Contact> contacts) {
  constexpr std::size_t kOverhead = 48;
  std::size_t sum = 0;
  for (const Contact& contact : contacts) {
    if (!contact.cause) continue;
    sum += 1 + (sizeof(Cause) + kOverhead + contact.cause->tag.size()) / contact.cause.use_count();
  }
  return sum;
}

}  // namespace

void EventTable::retire(EntryRow row) {
  ContactTable::retire(row);
  if (retired_with_events_ >= kMostRetiredWithEvents) {
    commons().events_dropped += std::exchange(unreported_[row], {}).size();
  }
  retired_with_events_ += unreported_[row].empty() ? 0 : 1;
}

std::size_t EventTable::count_changes(EntryRow row) const {
  return ContactTable::count_changes(row) + unreported_[row].size();
}

bool EventTable::tell(EntryRow row, ChangeWriter& writer) {
  std::vector<Contact>& events = unreported_[row];
  if (!events.empty()) {
    events.erase(events.begin(), std::find_if(events.begin(), events.end(), [&](const auto& event) {
                   return !writer.add(event, ChangeKind::kEvent);
                 }));
    if (!events.empty()) return false;
    events = std::vector<Contact>();  // Most stay empty for seconds.
    retired_with_events_ -= owners[row] == kNoSlot ? 1 : 0;
  }
  return ContactTable::tell(row, writer);
}

std::size_t EventTable::bytes() const {
  std::size_t sum = ContactTable::bytes() + bytes_of(unreported_) + bytes_of_causes(*this);
  for (const auto& events : unreported_) sum += bytes_of(events) + bytes_of_causes(events);
  return sum;
}

void EventTable::clear(EntryRow row) {
  ContactTable::clear(row);
  clear_cell(unreported_, row);
}

void EventTable::announce(EntryRow row, const Contact& event) {
  if (entries[row].quiet) return;
  note_news(row);
  std::vector<Contact>& events = unreported_[row];
  if (events.size() == kMaxEvents) {
    ++commons().events_dropped;
    const auto other = event.attitude == Attitude::kEnemy ? least_wanted(events) : events.end();
    if (other == events.end() || other->attitude == Attitude::kEnemy) return;
    events.erase(other);
  }
  events.push_back(event);
}

void EventTable::forget_older_than(EntryRow row, float seconds, double now) {
  forget_if(row, [&](const Contact& contact) { return now - contact.sensed_at > seconds; });
}

void put_first(ContactTable<Contact>& table, EntryRow row, std::span<const Contact> newest) {
  if (newest.empty()) return;
  std::vector<Contact> kept;
  std::vector<Contact> forgotten;
  kept.reserve(newest.size() + table.contacts(row).size());
  absl::flat_hash_map<EntityId, std::size_t> places;  // Of the newest, in `kept`.
  for (const Contact& contact : std::views::reverse(newest)) {
    if (contact.anonymous || places.emplace(contact.id, kept.size()).second)
      kept.push_back(contact);
  }
  for (const Contact& earlier : table.contacts(row)) {
    if (const auto heir = places.find(earlier.id); !earlier.anonymous && heir != places.end()) {
      kept[heir->second].told = earlier.told;
    } else {
      kept.push_back(earlier);
    }
  }
  while (kept.size() > kMaxCandidates) {
    const auto last = least_wanted(kept);
    forgotten.push_back(std::move(*last));
    kept.erase(last);
  }
  table.replace(row, kept, forgotten);
}

Contact contact_with(const World& world, Slot owner, std::optional<EntityId> id) {
  Contact contact;
  contact.id = id.value_or(0);
  contact.sensed_at = world.time;
  contact.anonymous = !id;
  if (!id) return contact;
  if (const auto gone = world.departed.find(*id); gone != world.departed.end()) {
    contact.departed = true;
    contact.attitude = world.relations.of(world.entities.team[owner], gone->second.team);
    return contact;
  }
  contact.slot = world.entities.slot_of(*id);
  if (contact.slot != kNoSlot) contact.attitude = world.attitude(owner, contact.slot);
  return contact;
}

std::size_t bytes_of_causes(const ContactTable<Contact>& table) {
  std::size_t sum = 0;
  for (EntryRow row = 0; row < table.rows(); ++row) sum += bytes_of_causes(table.contacts(row));
  return sum;
}

}  // namespace wary
