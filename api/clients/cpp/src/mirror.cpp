#include "mirror.h"

#include <algorithm>

namespace wary::detail {

void Mirror::apply(const Change& change) {
  const bool lost = change.kind == ChangeKind::kLost;
  if (!lost && change.kind != ChangeKind::kGained && change.kind != ChangeKind::kAttitude) return;

  std::vector<CurrentEntry>& entries = owners_[change.owner];
  auto entry = std::find_if(entries.begin(), entries.end(),
                            [&](const CurrentEntry& each) { return each.key == change.key; });
  if (entry == entries.end()) entry = entries.insert(entry, CurrentEntry{change.key});
  std::vector<Subject>& subjects = entry->subjects;
  auto subject = std::find_if(subjects.begin(), subjects.end(),
                              [&](const Subject& each) { return each.id == change.subject; });
  if (subject == subjects.end()) subject = subjects.insert(subject, Subject{change.subject});
  subject->attitude = change.attitude;

  if (lost) subjects.erase(subject);
  if (subjects.empty()) entries.erase(entry);
  if (entries.empty()) owners_.erase(change.owner);
}

const std::vector<CurrentEntry>& Mirror::of(Id owner) const {
  static const std::vector<CurrentEntry> kNothing;
  const auto found = owners_.find(owner);
  return found == owners_.end() ? kNothing : found->second;
}

const std::vector<Subject>& Mirror::of(Id owner, std::string_view key) const {
  static const std::vector<Subject> kNobody;
  for (const CurrentEntry& entry : of(owner)) {
    if (entry.key == key) return entry.subjects;
  }
  return kNobody;
}

}  // namespace wary::detail
