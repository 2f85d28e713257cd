#include "jobs/world/changes.h"

namespace wary {

ChangeWriter::ChangeWriter(ChangeReport& report, std::size_t bytes, const ChangeCosts& costs)
    : report_(report), bytes_left_(bytes), costs_(costs) {
  // A crowd's arrival makes a report many times the usual size, which is not worth keeping.
  for (auto& group : report_.groups) {
    if (group.changes.capacity() <= 4 * group.changes.size()) {
      spare_.push_back(std::move(group.changes));
    }
  }
  report_.groups.clear();
}

void ChangeWriter::begin(EntityId owner, const std::string& key) {
  owner_ = owner;
  key_ = &key;
  if (group_ != nullptr && group_->key == key) return;
  const auto known = places_.find(key);
  group_ = known == places_.end() ? nullptr : &report_.groups[known->second];
}

ChangeReport::Group& ChangeWriter::open_group() {
  places_.emplace(*key_, report_.groups.size());
  ChangeReport::Group& group = report_.groups.emplace_back(ChangeReport::Group{*key_});
  if (!spare_.empty()) {
    group.changes = std::move(spare_.back());
    group.changes.clear();
    spare_.pop_back();
  }
  return group;
}

bool ChangeWriter::add(const Contact& contact, ChangeKind kind) {
  const bool is_event = kind == ChangeKind::kEvent;
  const std::size_t rows = group_ != nullptr ? group_->changes.size() : 0;
  const std::size_t causes = group_ != nullptr ? group_->causes.size() : 0;
  // A group's first event also pays for the empty causes of the changes before it.
  const std::size_t more_causes = is_event || causes > 0 ? rows + 1 - causes : 0;
  const std::size_t cost = costs_.change + more_causes * costs_.cause +
                           (is_event ? contact.cause->tag.size() : 0) +
                           (group_ == nullptr ? costs_.key + key_->size() : 0);
  if (cost > bytes_left_) return false;
  bytes_left_ -= cost;

  if (group_ == nullptr) group_ = &open_group();
  if (more_causes > 0) group_->causes.resize(rows + 1);
  if (is_event) group_->causes.back() = contact.cause;
  Change& change = group_->changes.emplace_back(
      Change{owner_, contact.id, contact.position, contact.strength, kind});
  const bool leaving = kind == ChangeKind::kLost || kind == ChangeKind::kForgotten;
  if (!contact.anonymous) change.attitude = leaving ? contact.told.attitude : contact.attitude;
  return true;
}

}  // namespace wary
