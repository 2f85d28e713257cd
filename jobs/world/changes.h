// How knowledge changes, and the part of a reply that says so.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "jobs/world/contact.h"

namespace wary {

enum class ChangeKind : std::uint8_t { kGained, kLost, kForgotten, kAttitude, kEvent };

struct Change {
  EntityId owner = 0;
  EntityId subject = 0;
  Vec3 position{0};
  float strength = 0;
  ChangeKind kind = ChangeKind::kEvent;
  std::optional<Attitude> attitude;  // Absent: there is no subject.
};

struct ChangeReport {
  struct Group {
    std::string key;
    std::vector<Change> changes;  // In the order in which a client must apply them.
    // Empty unless there is an event. Then one for each change, null but for events.
    std::vector<std::shared_ptr<const Cause>> causes;
  };

  std::vector<Group> groups;
  std::uint64_t pending = 0;  // Changes that did not fit. They go first next time.
};

// What changes take of a reply, in bytes. Keys and tags count their own lengths too.
struct ChangeCosts {
  std::size_t change = 1;
  std::size_t key = 0;
  std::size_t cause = 0;  // More for each change in a group with events.
};

// Fills a report while there is room.
class ChangeWriter {
 public:
  // Empties `report`, and reuses its buffers.
  ChangeWriter(ChangeReport& report, std::size_t bytes, const ChangeCosts& costs);

  // Says whose the changes to come are. `key` stays valid while they are added.
  void begin(EntityId owner, const std::string& key);
  // Returns whether it fitted.
  bool add(const Contact& contact, ChangeKind kind);

  bool has_written() const { return !report_.groups.empty(); }

 private:
  ChangeReport::Group& open_group();

  ChangeReport& report_;
  std::size_t bytes_left_;
  const ChangeCosts costs_;
  absl::flat_hash_map<std::string, std::size_t> places_;  // In the report's groups.
  std::vector<std::vector<Change>> spare_;                // The last report's buffers.

  EntityId owner_ = 0;
  const std::string* key_ = nullptr;
  ChangeReport::Group* group_ = nullptr;  // Null until that key has one.
};

}  // namespace wary
