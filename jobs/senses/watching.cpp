#include "jobs/senses/watching.h"

namespace wary {
namespace {

void see(Revision<TimedContact>& revision, const Glimpse& glimpse, double now,
         const Retention& retention) {
  const TimedContact* earlier = revision.earlier(glimpse.subject.figure->slot);
  TimedContact& contact = revision.sensed(glimpse.subject);
  contact.awareness = 1;
  if (retention.notice_seconds > 0) {
    // Only time between two refreshes that both saw it is known to have been spent in view.
    const bool watched = earlier != nullptr && earlier->in_view;
    const auto seconds = static_cast<float>(watched ? now - earlier->sensed_at : 0);
    contact.awareness = std::min(1.0F, (earlier != nullptr ? earlier->awareness : 0) +
                                           seconds * glimpse.clarity / retention.notice_seconds);
  }
  contact.current = contact.current || contact.awareness == 1;
  contact.suspected = contact.awareness < 1 && (earlier == nullptr || earlier->suspected);
  contact.sensed_at = now;
  contact.strength = glimpse.strength;
}

// Returns whether the contact is still worth remembering.
bool miss(TimedContact& contact, double now, double last_refresh, const Retention& retention) {
  contact.in_view = false;
  contact.strength = 0;
  const double unseen = now - contact.sensed_at;
  if (unseen < retention.grace_seconds) return true;
  contact.current = false;
  const auto draining =
      static_cast<float>(std::min(now - last_refresh, unseen - retention.grace_seconds));
  contact.awareness = retention.notice_seconds > 0
                          ? std::max(0.0F, contact.awareness - draining / retention.notice_seconds)
                          : 0;
  return unseen < retention.memory_seconds && !(contact.suspected && contact.awareness == 0);
}

}  // namespace

void revise(const World& world, ContactTable<TimedContact>& table, EntryRow row,
            std::span<const Glimpse> glimpses, const Retention& retention) {
  if (glimpses.empty() && table.contacts(row).empty()) return;
  const Entry& entry = table.entries[row];
  thread_local Revision<TimedContact> scratch;
  Revision<TimedContact>& revision = scratch;
  std::vector<TimedContact>& kept = revision.kept;
  revision.begin(world, table.contacts(row));
  for (const Glimpse& glimpse : glimpses) see(revision, glimpse, world.time, retention);
  revision.for_each_missed([&](TimedContact contact) {
    contact.attitude = world.attitude(table.owners[row], contact.slot);
    const bool stays = miss(contact, world.time, entry.refreshed_at, retention) &&
                       entry.perception->notices.has(contact.attitude);
    (stays ? kept : revision.forgotten).push_back(contact);
  });

  const auto unseen = kept.begin() + std::ssize(glimpses);
  const auto newer = [](const auto& a, const auto& b) { return a.sensed_at > b.sensed_at; };
  if (!std::is_sorted(unseen, kept.end(), newer)) std::stable_sort(unseen, kept.end(), newer);
  if (kept.size() > retention.max_contacts) {
    std::array<std::size_t, kAttitudes.size()> counts{};
    std::erase_if(kept, [&](const TimedContact& contact) {
      const bool is_extra = ++counts[static_cast<int>(contact.attitude)] > retention.max_contacts;
      if (is_extra) revision.forgotten.push_back(contact);
      return is_extra;
    });
  }
  if (retention.notice_seconds > 0) {  // Only then can one be in view and not current.
    std::stable_partition(kept.begin(), kept.end(), [](const auto& each) { return each.current; });
  }
  table.replace(row, kept, revision.forgotten);
}

}  // namespace wary
