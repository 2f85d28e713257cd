// Which cover is taken, so that no two NPCs make for one spot. Plans read it in parallel; only the
// serial claim phase writes.
#pragma once

#include <vector>

#include <absl/container/flat_hash_map.h>

#include "geometry/vec.h"
#include "jobs/world/ids.h"

namespace wary {

struct Claim {
  Slot holder;
  Vec3 feet;
  float radius;
  float height;

  bool operator==(const Claim&) const = default;
};

class Claims {
 public:
  // Whether a body there would overlap another holder's.
  bool conflicts(const Claim& claim) const;
  void add(const Claim& claim);
  void remove(const Claim& claim);

 private:
  absl::flat_hash_map<std::pair<int, int>, std::vector<Claim>> cells_;
};

}  // namespace wary
