// The collect phase: changes go into the reply, longest waiting first, while there is room.
#include <absl/container/flat_hash_map.h>

#include "jobs/tick/phases.h"
#include "jobs/tick/prefetch.h"

namespace wary {
namespace {

class Collector {
 public:
  Collector(ChangeReport& report, const ChangeRoom& room) : report_(report), room_(room) {
    // A crowd's arrival makes a report many times the usual size, which is not worth keeping.
    for (auto& group : report_.groups) {
      if (group.changes.capacity() <= 4 * group.changes.size()) {
        spare_.push_back(std::move(group.changes));
      }
    }
    report_.groups.clear();
  }

  bool has_taken_any() const { return !report_.groups.empty(); }

  // Returns whether all of the entry's changes fitted.
  bool take(EntityId owner, Entry& entry) {
    if (!entry.news) return true;
    Group* group = group_for(*entry.key);
    if (group == nullptr) return false;
    const auto left = std::find_if(entry.outbox.begin(), entry.outbox.end(),
                                   [&](const Notice& each) { return !take(owner, each, *group); });
    entry.outbox.erase(entry.outbox.begin(), left);
    if (!entry.outbox.empty()) return false;
    entry.outbox = std::vector<Notice>();  // Most stay empty for seconds.

    const std::size_t each = room_.per_change + (group->causes.empty() ? 0 : room_.per_cause);
    const std::size_t before = group->changes.size();
    const bool all = entry.take_changes(owner, room_.total / each, group->changes);
    room_.total -= (group->changes.size() - before) * each;
    if (!group->causes.empty()) group->causes.resize(group->changes.size());
    return all;
  }

 private:
  using Group = ChangeReport::Group;

  bool take(EntityId owner, const Notice& notice, Group& group) {
    const bool with_cause = notice.cause || !group.causes.empty();
    // A group's first event also pays for the empty causes of the changes before it.
    const std::size_t causes = with_cause ? group.changes.size() + 1 - group.causes.size() : 0;
    const std::size_t cost =
        room_.per_change + causes * room_.per_cause + (notice.cause ? notice.cause->tag.size() : 0);
    if (cost > room_.total) return false;
    room_.total -= cost;
    if (with_cause) {
      group.causes.resize(group.changes.size());
      group.causes.push_back(notice.cause);
    }
    group.changes.emplace_back(notice.change).owner = owner;
    return true;
  }

  Group* group_for(const std::string& key) {
    const auto known = places_.find(key);
    if (known != places_.end()) return &report_.groups[known->second];
    const std::size_t cost = room_.per_key + key.size();
    if (cost + room_.per_change > room_.total) return nullptr;
    room_.total -= cost;
    places_.emplace(key, report_.groups.size());
    Group& group = report_.groups.emplace_back(Group{key});
    if (!spare_.empty()) {
      group.changes = std::move(spare_.back());
      group.changes.clear();
      spare_.pop_back();
    }
    return &group;
  }

  ChangeReport& report_;
  ChangeRoom room_;
  absl::flat_hash_map<std::string, std::size_t> places_;
  std::vector<std::vector<Change>> spare_;  // The last report's buffers.
};

// Stops at the first entry that does not fit, so that nothing overtakes it.
void take_what_fits(TickState& state, Collector& collector) {
  // Retired entries go first: a new one may have the same owner and key.
  auto& retired = state.world.retired;
  for (; !retired.empty(); retired.pop_front()) {
    if (!collector.take(retired.front().owner, retired.front().entry)) return;
  }
  while (!state.newsworthy.empty()) {
    prefetch_news(state.world, state.newsworthy);
    const Slot slot = state.newsworthy.front();
    Entity& owner = state.world[slot];
    const bool was_first = !collector.has_taken_any();
    bool fitted = true;
    owner.for_each_entry([&](Entry& entry) { fitted = fitted && collector.take(owner.id, entry); });
    // One with more news each tick than a whole reply holds goes to the back, or it would never
    // leave the front.
    if (!fitted && !was_first) return;
    state.newsworthy.pop_front();
    if (!fitted) return state.newsworthy.push_back(slot);
    state.queued[slot] = 0;
  }
}

}  // namespace

void collect(TickState& state, const ChangeRoom& room) {
  for (Slot slot = 0; slot < state.has_news.size(); ++slot) {
    if (std::exchange(state.has_news[slot], 0) != 0 && std::exchange(state.queued[slot], 1) == 0) {
      state.newsworthy.push_back(slot);
    }
  }

  ChangeReport& report = state.report;
  Collector collector(report, room);
  take_what_fits(state, collector);
  std::erase_if(report.groups, [](const auto& group) { return group.changes.empty(); });

  report.pending = 0;
  for (const World::Retired& retired : state.world.retired)
    report.pending += retired.entry.count_changes();
  for (const Slot slot : state.newsworthy) {
    state.world[slot].for_each_entry(
        [&](const Entry& entry) { report.pending += entry.count_changes(); });
  }
}

}  // namespace wary
