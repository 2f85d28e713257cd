#include "reconciler.h"

#include <algorithm>
#include <tuple>

#include "from_wire.h"

namespace wary::detail {
namespace {

// Under a tight trace budget, some refresh is always waiting.
constexpr int kMostTicksHeld = 16;

}  // namespace

void Reconciler::start_again() {
  fresh_.emplace();
  ticks_held_ = 0;
}

void Reconciler::take(const v1::TickResponse& reply, bool whole_world, const Standing& standing,
                      News& news) {
  Keys& keys = fresh_ ? *fresh_ : told_;
  for (const v1::Changes& group : reply.changes()) {
    Contacts& contacts = keys[group.key()];
    const bool remembers = standing.remembers(group.key());
    for (int row = 0; row < group.owners_size(); ++row) {
      Change change = change_at(group, row);
      const std::pair who(change.owner, change.subject);
      const bool lost = change.kind == ChangeKind::kLost;
      if (change.kind == ChangeKind::kForgotten || (lost && !remembers)) {
        contacts.erase(who);
      } else if (change.kind != ChangeKind::kEvent) {
        contacts[who] = {change.position, change.strength, change.attitude, !lost};
      }
      if (!fresh_ || change.kind == ChangeKind::kEvent) news.changes.push_back(std::move(change));
    }
    if (contacts.empty()) keys.erase(group.key());
  }
  if (!fresh_ || !whole_world) return;
  const v1::TickStats& stats = reply.stats();
  const bool has_looked =
      stats.deferred() == stats.plans_deferred() && stats.changes_pending() == 0;
  if (!has_looked && ++ticks_held_ < kMostTicksHeld) return;
  tell_the_difference(standing, news.changes);
  told_ = std::move(*fresh_);
  fresh_.reset();
  news.restored = true;
}

void Reconciler::tell_the_difference(const Standing& standing, std::vector<Change>& changes) {
  const auto first = static_cast<std::ptrdiff_t>(changes.size());
  const auto tell = [&](const std::string& key, std::pair<Id, Id> who, ChangeKind kind,
                        const Known& known) {
    changes.push_back(
        {who.first, key, who.second, kind, known.attitude, known.position, known.strength});
  };
  for (const auto& [key, before] : told_) {
    const Contacts& after = (*fresh_)[key];
    for (const auto& [who, was] : before) {
      const auto now = after.find(who);
      const bool gone = now == after.end();
      if (was.current && (gone || !now->second.current)) {
        tell(key, who, ChangeKind::kLost, gone ? was : now->second);
      }
      if (gone && standing.remembers(key)) tell(key, who, ChangeKind::kForgotten, was);
    }
  }
  for (const auto& [key, after] : *fresh_) {
    const Contacts& before = told_[key];
    for (const auto& [who, now] : after) {
      const auto was = before.find(who);
      if (was == before.end() || (now.current && !was->second.current)) {
        tell(key, who, ChangeKind::kGained, now);
        if (!now.current) tell(key, who, ChangeKind::kLost, now);
      } else if (now.current && now.attitude != was->second.attitude) {
        tell(key, who, ChangeKind::kAttitude, now);
      }
    }
  }
  std::sort(changes.begin() + first, changes.end(), [](const Change& a, const Change& b) {
    return std::tie(a.owner, a.key, a.subject, a.kind) <
           std::tie(b.owner, b.key, b.subject, b.kind);
  });
}

}  // namespace wary::detail
