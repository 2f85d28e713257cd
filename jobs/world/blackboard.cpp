#include "jobs/world/blackboard.h"

#include <algorithm>

#include "jobs/world/limits.h"

namespace wary {
namespace {

Change change_of(const Contact& contact, ChangeKind kind) {
  Change change{0, contact.id, contact.position, contact.strength, kind};
  const bool leaving = kind == ChangeKind::kLost || kind == ChangeKind::kForgotten;
  if (!contact.anonymous) change.attitude = leaving ? contact.told.attitude : contact.attitude;
  return change;
}

std::optional<ChangeKind> untold(const Entry& entry, const Contact& contact) {
  if (!contact.current || entry.quiet || entry.merged_over) {
    return contact.told.current ? std::optional(ChangeKind::kLost) : std::nullopt;
  }
  if (!contact.told.current || contact.told.again) return ChangeKind::kGained;
  if (contact.attitude != contact.told.attitude) return ChangeKind::kAttitude;
  return std::nullopt;
}

}  // namespace

Entry::Entry(std::string name) : key(std::make_shared<std::string>(std::move(name))) {}

Entry::Entry(const std::shared_ptr<const Perception>& source) { use(source); }

void Entry::use(const std::shared_ptr<const Perception>& source) {
  const bool same = perception != nullptr && *perception == *source;
  key = {source, &source->key};
  perception = source.get();
  if (same) return;
  quiet = source->quiet;
  due_at = kBeforeTime;
  news = revised = true;
}

void Entry::say_farewell(const Contact& contact) {
  if (contact.told.current) outbox.push_back({change_of(contact, ChangeKind::kLost)});
  if (contact.told.known || (contact.told.current && remembers)) {
    outbox.push_back({change_of(contact, ChangeKind::kForgotten)});
  }
  news = news || !outbox.empty();
}

void Entry::announce(const Contact& contact) {
  if (quiet) return;
  news = true;
  if (outbox.size() < kMaxEvents) {
    outbox.push_back({change_of(contact, ChangeKind::kEvent), contact.cause});
  } else {
    ++events_dropped;
  }
}

std::size_t Entry::count_changes() const {
  return outbox.size() + std::count_if(contacts.begin(), contacts.end(), [&](const Contact& each) {
           return untold(*this, each).has_value();
         });
}

bool Entry::take_changes(EntityId owner, std::size_t most, std::vector<Change>& changes) {
  for (Contact& contact : contacts) {
    const auto kind = untold(*this, contact);
    if (!kind) continue;
    if (most-- == 0) return false;
    changes.emplace_back(change_of(contact, *kind)).owner = owner;
    const bool lost = *kind == ChangeKind::kLost;
    contact.told = {contact.told.known || remembers, !lost, false,
                    lost ? contact.told.attitude : contact.attitude};
  }
  news = false;
  return true;
}

}  // namespace wary
