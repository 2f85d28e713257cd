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

}  // namespace

void revise(const Refresh& job, std::span<const Glimpse> glimpses, const Retention& retention) {
  Entry& entry = job.entry;
  entry.remembers = retention.memory_seconds > 0;
  if (glimpses.empty() && entry.contacts.empty()) return;

  // By slot: one more than the place of that subject's old contact. All zero between calls.
  thread_local std::vector<std::uint32_t> places;
  thread_local std::vector<Contact> revised;
  if (places.size() < job.world.entities().size()) places.resize(job.world.entities().size());
  for (std::uint32_t i = 0; i < entry.contacts.size(); ++i) places[entry.contacts[i].slot] = i + 1;

  revised.clear();
  for (const Glimpse& glimpse : glimpses) {
    if (const std::uint32_t place = std::exchange(places[glimpse.slot], 0)) {
      revised.push_back(std::move(entry.contacts[place - 1]));
    } else {
      revised.push_back({.id = job.world[glimpse.slot].id,
                         .awareness = 0,
                         .slot = glimpse.slot,
                         .suspected = true});
    }
    see(revised.back(), job, glimpse, retention);
  }
  for (Contact& contact : entry.contacts) {
    if (std::exchange(places[contact.slot], 0) == 0) continue;
    if (miss(contact, job, retention) && revised.size() < retention.max_contacts) {
      revised.push_back(std::move(contact));
    } else {
      entry.say_farewell(contact);
    }
  }
  if (retention.notice_seconds > 0) {  // Only then can one be in view and not current.
    std::stable_partition(revised.begin(), revised.end(),
                          [](const Contact& contact) { return contact.current; });
  }
  entry.contacts.assign(std::move_iterator(revised.begin()), std::move_iterator(revised.end()));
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
}

Contact contact_with(const World& world, const Entity& owner, std::optional<EntityId> id) {
  Contact contact{.id = id.value_or(0), .sensed_at = world.time, .anonymous = !id};
  if (id) contact.slot = world.slot_of(*id);
  if (contact.slot != kNoSlot) {
    contact.attitude = world.relations.of(owner.team, world[contact.slot].team);
  }
  return contact;
}

}  // namespace wary
