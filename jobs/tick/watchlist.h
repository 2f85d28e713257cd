// The NPCs whose traces a tick records. Every log and group exists before any job starts, so that
// jobs only ever append to their own.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "jobs/tick/output.h"
#include "jobs/world/world.h"

namespace wary {

class Watchlist {
 public:
  static constexpr std::string_view kFlee = "flee";
  static constexpr std::string_view kStep = "step";

  void watch(const World& world, Slot slot) {
    if (!places_.emplace(slot, logs_.size()).second) return;
    DebugLog& log = logs_.emplace_back(
        DebugLog{world.entities.id[slot], {{std::string(kFlee)}, {std::string(kStep)}}});
    for (const EntryRef ref : world.blackboards.of(slot)) {
      if (ref.table < Blackboards::kReports) log.groups.push_back({world.blackboards.key(ref)});
    }
  }

  bool empty() const { return places_.empty(); }

  // Null when that NPC is not watched. `purpose` is one of the two above, or a perception's key.
  std::vector<TraceRecord>* traces(Slot slot, std::string_view purpose) {
    DebugLog* log = log_of(slot);
    if (log == nullptr) return nullptr;
    return &std::find_if(log->groups.begin(), log->groups.end(), [&](const auto& group) {
              return group.purpose == purpose;
            })->traces;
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
