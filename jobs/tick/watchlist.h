// The NPCs whose traces a tick records. Every log and group exists before any job starts, so that
// jobs only ever append to their own.
#pragma once

#include <algorithm>
#include <vector>

#include "jobs/tick/output.h"
#include "jobs/world/entity.h"

namespace wary {

class Watchlist {
 public:
  enum Purpose : std::uint32_t { kFlee, kStep, kFirstEntry };

  std::size_t size() const { return slots_.size(); }

  void watch(Slot slot, const Entity& entity) {
    if (log_of(slot) != nullptr) return;
    slots_.push_back(slot);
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
    slots_.clear();
    return std::exchange(logs_, {});
  }

 private:
  DebugLog* log_of(Slot slot) {
    const auto found = std::find(slots_.begin(), slots_.end(), slot);
    return found == slots_.end() ? nullptr : &logs_[found - slots_.begin()];
  }

  std::vector<Slot> slots_;
  std::vector<DebugLog> logs_;
};

}  // namespace wary
