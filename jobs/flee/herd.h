// Those of a squad who flee together.
#pragma once

#include <optional>

#include <absl/container/inlined_vector.h>

#include "geometry/vec.h"
#include "jobs/world/ids.h"

namespace wary {

struct World;

class Herd {
 public:
  // The NPC's mates within `range`, on its own side of the threat. Nothing if there are none.
  static std::optional<Herd> of(const World& world, Slot npc, Vec3 threat, float range);

  Vec3 middle() const { return middle_; }
  // How many are nearer to a door than `metres`, and are not running from it.
  float queue_for(Vec3 door, float metres) const;
  std::size_t size() const { return mates_.size(); }

 private:
  static constexpr std::size_t kMostAsked = 64;  // Of a larger squad, the same few stand for all.

  struct Mate {
    Vec3 feet;
    Vec3 velocity;
  };

  Vec3 middle_{0};
  float each_stands_for_ = 1;
  absl::InlinedVector<Mate, kMostAsked> mates_;
};

}  // namespace wary
