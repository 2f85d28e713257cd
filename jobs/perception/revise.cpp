#include "jobs/perception/revise.h"

namespace wary {
namespace {

void see(Contact& contact, const Refresh& job, const Glimpse& glimpse, const Retention& retention) {
  const Entity& subject = job.world[glimpse.slot];
  // Only time between two refreshes that both saw it is known to have been spent in view.
  const auto watched = static_cast<float>(contact.in_view ? job.world.time - contact.sensed_at : 0);
  contact.awareness =
      retention.notice_seconds > 0
          ? std::min(1.0F, contact.awareness + watched * glimpse.clarity / retention.notice_seconds)
          : 1;
  if (contact.awareness == 1) {
    contact.current = true;
    contact.suspected = false;
  }
  contact.in_view = true;
  contact.sensed_at = job.world.time;
  contact.position = subject.position;
  contact.velocity = subject.velocity;
  contact.strength = glimpse.strength;
  contact.attitude = glimpse.attitude;
}

// Returns whether the contact is still worth remembering.
bool miss(Contact& contact, const Refresh& job, const Retention& retention) {
  contact.in_view = false;
  contact.strength = 0;
  const double unseen = job.world.time - contact.sensed_at;
  if (unseen >= retention.grace_seconds) {
    contact.current = false;
    if (unseen >= retention.memory_seconds) return false;
    const auto draining = static_cast<float>(
        std::min(job.world.time - job.entry.refreshed_at, unseen - retention.grace_seconds));
    contact.awareness =
        retention.notice_seconds > 0
            ? std::max(0.0F, contact.awareness - draining / retention.notice_seconds)
            : 0;
    if (contact.suspected && contact.awareness == 0) return false;
  }
  contact.attitude = job.attitude_to(job.world[contact.slot].team);
  return job.notices(contact.attitude);
}

// Contacts are most of an NPC's memory, so they get little room to spare: a vector's own doubling,
// never undone, would leave more empty than used.
void fit(std::vector<Contact>& contacts, std::size_t count) {
  const std::size_t spare = std::min<std::size_t>(count / 4, 4);
  if (contacts.capacity() >= count && contacts.capacity() <= count + 2 * spare + 1) return;
  std::vector<Contact> fitted;
  fitted.reserve(count + spare);
  std::move(contacts.begin(), contacts.end(), std::back_inserter(fitted));
  contacts = std::move(fitted);
}

}  // namespace

void revise(const Refresh& job, std::span<const Glimpse> glimpses, const Retention& retention) {
  Entry& entry = job.entry;
  entry.remembers = retention.memory_seconds > 0;
  if (glimpses.empty() && entry.contacts.empty()) return;

  // Contacts move to their new places, where most of them are already.
  std::vector<Contact>& contacts = entry.contacts;
  auto next = contacts.begin();
  for (const Glimpse& glimpse : glimpses) {
    auto known = std::find_if(next, contacts.end(),
                              [&](const Contact& contact) { return contact.slot == glimpse.slot; });
    if (known == contacts.end()) {
      const auto place = next - contacts.begin();
      if (contacts.size() == contacts.capacity()) fit(contacts, contacts.size() + 1);
      known = contacts.insert(contacts.end(), {.id = job.world[glimpse.slot].id,
                                               .awareness = 0,
                                               .slot = glimpse.slot,
                                               .suspected = true});
      next = contacts.begin() + place;
    }
    if (known != next) std::iter_swap(known, next);
    see(*next++, job, glimpse, retention);
  }
  std::sort(next, contacts.end(), [](const Contact& a, const Contact& b) {
    return std::tie(b.sensed_at, a.id) < std::tie(a.sensed_at, b.id);  // Newest first.
  });
  for (auto unseen = next; unseen != contacts.end(); ++unseen) {
    const auto kept = static_cast<std::size_t>(next - contacts.begin());
    if (miss(*unseen, job, retention) && kept < retention.max_contacts) {
      if (unseen != next) *next = std::move(*unseen);
      ++next;
    } else {
      entry.say_farewell(*unseen);
    }
  }
  contacts.erase(next, contacts.end());
  fit(contacts, contacts.size());
  if (retention.notice_seconds > 0) {  // Only then can one be in view and not current.
    std::stable_partition(contacts.begin(), contacts.end(),
                          [](const Contact& contact) { return contact.current; });
  }
  entry.news = entry.count_changes() > 0;
}

void remember_event(Entry& entry, const Contact& contact) {
  std::vector<Contact>& contacts = entry.contacts;
  std::erase_if(contacts, [&](const Contact& earlier) {
    return !contact.anonymous && !earlier.anonymous && earlier.id == contact.id;
  });
  if (contacts.size() == kMaxCandidates) contacts.pop_back();
  contacts.insert(contacts.begin(), contact);
}

void forget_events(const Refresh& job, float memory_seconds) {
  job.entry.forget_if(
      [&](const Contact& contact) { return job.world.time - contact.sensed_at > memory_seconds; });
  release_if_large(job.entry.contacts);
}

Contact contact_with(const World& world, const Entity& owner, std::optional<EntityId> id) {
  Contact contact{.id = id.value_or(0), .sensed_at = world.time, .anonymous = !id};
  if (!id) return contact;
  if (const auto gone = world.departed.find(*id); gone != world.departed.end()) {
    contact.departed = true;
    contact.attitude = world.relations.of(owner.team, gone->second.team);
    return contact;
  }
  contact.slot = world.slot_of(*id);
  if (contact.slot != kNoSlot) {
    contact.attitude = world.relations.of(owner.team, world[contact.slot].team);
  }
  return contact;
}

}  // namespace wary
