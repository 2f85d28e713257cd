// Keeps the changes that the game hears true across a restart. For the client's thread.
//
// A new world reports all that it finds as gained, and nothing of what the old one had. So its
// changes are held back until it has looked around, and the game gets only the difference: an enemy
// who was in sight before and after is neither lost nor gained.
#pragma once

#include <map>

#include <absl/container/flat_hash_map.h>

#include "standing.h"

namespace wary::detail {

class Reconciler {
 public:
  // The replies that follow come from a new world.
  void start_again();
  bool is_holding_back() const { return fresh_.has_value(); }

  // Adds to news.changes what the game should hear. `whole_world`: the reply is to the last piece
  // of one of the game's own ticks.
  void take(const v1::TickResponse& reply, bool whole_world, const Standing& standing, News& news);

 private:
  struct Known {
    Vec3 position;
    float strength;
    Attitude attitude;
    bool current;  // Or else lost, and yet to be forgotten.
  };
  using Contacts = absl::flat_hash_map<std::pair<Id, Id>, Known>;  // By owner and subject.
  using Keys = std::map<std::string, Contacts>;

  void tell_the_difference(const Standing& standing, std::vector<Change>& changes);

  Keys told_;
  std::optional<Keys> fresh_;
  int ticks_held_ = 0;
};

}  // namespace wary::detail
