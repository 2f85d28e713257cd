// One key of an entity's blackboard, and what the client has yet to hear about it.
//
// Changes are not queued as they happen. Each contact records what the client was last told, and a
// change is the difference; so however long reports are held up, the backlog stays bounded and a
// client that applies them ends with exactly the current contacts.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geometry/trace/blockers.h"
#include "jobs/world/contact.h"
#include "jobs/world/settings.h"

namespace wary {

// A noise in range of a listener, waiting for its next refresh to be traced.
struct Sound {
  Contact contact;  // As it will be, but for its strength.
  Vec3 ears;        // Where they were at the time.
  float distance;
  float reach;  // With nothing in the way.
};

// A farewell or an event, which no contact is left to show.
struct Notice {
  Change change;
  std::shared_ptr<const Cause> cause;  // Null but for events.
};

// Frees an empty buffer that one busy tick made large.
template <class T>
void release_if_large(std::vector<T>& buffer) {
  if (buffer.empty() && buffer.capacity() > 32) buffer = std::vector<T>();
}

struct Entry {
  explicit Entry(std::string name);
  explicit Entry(const std::shared_ptr<const Perception>& source);

  // Keeps the contacts; and the schedule too, if the settings are the same.
  void use(const std::shared_ptr<const Perception>& source);

  // Call before erasing `contact`, so that a client that knows of it hears that it went.
  void say_farewell(const Contact& contact);

  template <class Predicate>
  void forget_if(Predicate is_over) {
    std::erase_if(contacts, [&](const Contact& contact) {
      if (!is_over(contact)) return false;
      say_farewell(contact);
      revised = true;
      return true;
    });
  }

  // Reports one noise or hit. Past kMaxEvents unreported, it is only counted.
  void announce(const Contact& contact);

  // A key of reports, with nothing left to show or tell.
  bool lapsed() const { return perception == nullptr && contacts.empty() && outbox.empty(); }

  std::size_t count_changes() const;
  // Once the outbox is empty: appends up to `most` changes, and takes them as told. Returns whether
  // that was all.
  bool take_changes(EntityId owner, std::size_t most, std::vector<Change>& changes);

  std::shared_ptr<const std::string> key;  // Also keeps `perception` alive.
  const Perception* perception = nullptr;  // Null for reports, and for what a squad merges.
  std::vector<Contact> contacts;
  std::vector<Notice> outbox;
  std::vector<Sound> sounds;
  Blockers blockers;  // Of a sense that looks.
  double refreshed_at = kBeforeTime;
  double due_at = kBeforeTime;
  std::uint64_t waiting_since = 0;  // The tick on which a held-up refresh fell due, or 0.
  std::uint32_t events_dropped = 0;
  float phase = 0;           // Where in each refresh period its turn comes, from 0 to 1.
  bool quiet = false;        // It reports no changes.
  bool merged_over = false;  // A squad's merged entry of this key speaks for its contacts.
  bool remembers = true;     // So a contact is forgotten, after it is lost.
  bool news = false;         // It may have changes to report.
  bool revised = true;       // Since a squad last merged it. Whatever changes an entry sets this.
};

}  // namespace wary
