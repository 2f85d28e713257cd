// Who is current on each blackboard. For the game's thread.
#pragma once

#include <string_view>

#include <absl/container/flat_hash_map.h>

#include "wary/news.h"

namespace wary::detail {

class Mirror {
 public:
  void apply(const Change& change);

  const std::vector<CurrentEntry>& of(Id owner) const;
  const std::vector<Subject>& of(Id owner, std::string_view key) const;

 private:
  absl::flat_hash_map<Id, std::vector<CurrentEntry>> owners_;  // Nothing in it is empty.
};

}  // namespace wary::detail
