// The NPCs whose traces a tick records. Every log and group exists before any job starts, so that
// jobs only ever append to their own.
#pragma once

#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "jobs/tick/output.h"
#include "jobs/world/entity.h"

namespace wary {

class Watchlist {
 public:
  enum Purpose : std::uint32_t { kFlee, kStep, kFirstEntry };

  void watch(Slot slot, const Entity& entity) {
    if (!places_.emplace(slot, logs_.size()).second) return;
    DebugLog& log = logs_.emplace_back(DebugLog{entity.id, {{"flee"}, {"step"}}});
    for (const Entry& entry : entity.entries) log.groups.push_back({*entry.key});
  }

  // Null when that NPC is not watched. `purpose` is a Purpose, or kFirstEntry plus an entry's
  // index.
  std::vector<TraceRecord>* traces(Slot slot, std::uint32_t purpose) {
    DebugLog* log = log_of(slot);
    return log != nullptr ? &log->groups[purpose].traces : nullptr;
  }
  std::vector<Candidate>* candidates(Slot slot) {
    DebugLog* log = log_of(slot);
    return log != nullptr ? &log->candidates : nullptr;
  }

  // Hands over the logs, and watches nobody.
  std::vector<DebugLog> take() {
    for (DebugLog& log : logs_) {
      std::erase_if(log.groups, [](const DebugLog::Traces& group) { return group.traces.empty(); });
    }
    places_.clear();
    return std::exchange(logs_, {});
  }

 private:
  DebugLog* log_of(Slot slot) {
    if (places_.empty()) return nullptr;
    const auto found = places_.find(slot);
    return found == places_.end() ? nullptr : &logs_[found->second];
  }

  absl::flat_hash_map<Slot, std::size_t> places_;  // In logs_.
  std::vector<DebugLog> logs_;
};

}  // namespace wary
