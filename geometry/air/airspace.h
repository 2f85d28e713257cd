// One world's air, for each size of flyer that has had to search for a route, and each set of doors
// that one counts on. Other worlds have none.
#pragma once

#include <map>

#include "geometry/air/air.h"
#include "geometry/air/doors.h"

namespace wary {

class Airspace {
 public:
  // The level's navmeshes outlive it.
  explicit Airspace(TileStores& navmeshes) : navmeshes_(&navmeshes) {}

  std::size_t bytes() const;

  // From any job. The size is kept for as long as the pointer is.
  std::shared_ptr<const Air> air_for(const Capsule& capsule, const DoorKeys& keys) const;

  // ---- Serial
  void follow_parts(std::span<const Box> changed);
  // Drops the sizes that no search has asked for since the last call.
  void drop_unused();
  bool has_work() const;
  // Sizes take turns. Returns what it spent.
  Effort bake(const Arrangement& parts, Effort most);

 private:
  using Key = std::tuple<float, float, DoorKeys>;  // Radius and height first.
  struct Size {
    std::shared_ptr<Air> air;
    bool used = true;
  };

  TileStores* navmeshes_;
  Key turn_;
  mutable std::mutex mutex_;
  mutable std::map<Key, Size> sizes_;  // Guarded, while jobs run.
};

}  // namespace wary
