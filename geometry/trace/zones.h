// The volumes of a world that have an area, at one moment. Immutable, so any number of threads may
// ask, and a search may keep it while the world ticks on.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geometry/box_tree.h"
#include "geometry/cuboid.h"

namespace wary {

struct Zone {
  Cuboid shape;
  Box bounds;
  std::string area;
  std::uint64_t serial;  // One that is added or changed gets a higher one than any before.
};

class Zones {
 public:
  Zones() = default;
  explicit Zones(const std::vector<std::shared_ptr<const Zone>>& zones);

  bool empty() const { return by_place_.empty(); }
  std::uint64_t last_serial() const { return last_serial_; }

  // `visit(zone)` must not search any tree.
  template <class Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    if (empty()) return;
    for (const std::uint32_t place : tree_.overlapping(box)) visit(*by_place_[place]);
  }

 private:
  std::vector<std::shared_ptr<const Zone>> by_place_;
  BoxTree tree_;
  std::uint64_t last_serial_ = 0;
};

}  // namespace wary
