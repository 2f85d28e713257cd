// How teams regard one another.
#pragma once

#include <utility>

#include <absl/container/flat_hash_map.h>

#include "jobs/world/attitude.h"

namespace wary {

// Different teams are enemies and one team is allies, unless a relation says otherwise.
class Relations {
 public:
  static constexpr std::size_t kMost = 65'536;

  // False when that would make more than kMost.
  bool set(const Relation& relation) {
    const std::pair pair{relation.team, relation.toward};
    if (exceptions_.size() == kMost && !exceptions_.contains(pair)) return false;
    exceptions_[pair] = relation.attitude;
    return true;
  }

  std::size_t size() const { return exceptions_.size(); }

  Attitude of(Team team, Team toward) const {
    if (!exceptions_.empty()) {
      const auto exception = exceptions_.find({team, toward});
      if (exception != exceptions_.end()) return exception->second;
    }
    return team == toward ? Attitude::kAlly : Attitude::kEnemy;
  }

 private:
  absl::flat_hash_map<std::pair<Team, Team>, Attitude> exceptions_;
};

// One team's view of the others, and which of them it takes any notice of.
struct Viewpoint {
  const Relations& relations;
  Team team;
  Attitudes notices = kEveryAttitude;

  Attitude toward(Team other) const { return relations.of(team, other); }
};

}  // namespace wary
