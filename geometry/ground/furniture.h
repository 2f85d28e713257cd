// Which of a world's parts are at rest, and so are ground and walls like the level's own.
#pragma once

#include <memory>
#include <mutex>

#include "geometry/box_tree.h"
#include "geometry/ground/furnishing.h"
#include "geometry/trace/scene.h"

namespace wary {

struct ShutDoor {
  std::shared_ptr<const std::string> name;
  Gate gate;
};

// The parts at rest, and the water, at one moment. It owes nothing to the world, which may tick on.
class Arrangement {
 public:
  Furnishing furnishing_in(const Box& box) const;
  // Bit i: gate i is enabled.
  std::uint64_t shut_gates(const Furnishing& furnishing) const;
  const Box& bounds() const { return pieces_->bounds; }
  bool has_part_in(const Box& box) const { return !pieces_->tree.overlapping(box).empty(); }
  const Waters& waters() const { return *waters_; }
  std::vector<ShutDoor> shut_doors_in(const Box& box) const;
  // The same with every door open, but for those named.
  Arrangement with_doors_open(std::span<const std::string> but_for) const;

 private:
  friend class Furniture;

  struct Piece {
    PartId part;
    Placement placement;
    std::optional<Gate> gate;
    std::shared_ptr<const std::string> door;
  };
  struct Pieces {
    std::vector<Piece> by_place;
    BoxTree tree;
    Box bounds;
  };

  std::shared_ptr<const Pieces> pieces_;
  std::vector<bool> enabled_;  // By PartId.
  std::shared_ptr<const Waters> waters_;
};

class Furniture {
 public:
  static constexpr double kSecondsToRest = 0.25;

  explicit Furniture(const Scene& scene);

  // Once a tick, with the parts that its rows named, and where water has come or gone.
  void update(const Scene& scene, std::span<const PartId> named, double time,
              std::span<const Box> flooded = {});
  // Where that changed what is at rest, or switched something.
  std::span<const Box> changes() const { return changes_; }

  // Any number of threads may call these.
  bool is_a_shut_door(PartId id) const {
    return parts_[id].door && parts_[id].motion == kAtRest && enabled_[id];
  }
  bool has_moving_parts() const { return !moving_.empty(); }
  // Whether one is in `around`, and within `reach` of the line through `path` as seen from above.
  bool is_moving_by(const Scene& scene, const Box& around, const Segment& path, float reach) const;
  Arrangement at_rest() const { return arrange(kAtRest); }
  // With those that have been put somewhere else in one go, and are likely to stay there.
  Arrangement as_placed() const { return arrange(kMovedOnce); }

 private:
  enum Motion : std::uint8_t { kAtRest, kMovedOnce, kMoving };

  struct Tracked {
    Placement placement;  // But for moves too small to matter.
    Box bounds;
    std::optional<Gate> gate;
    double moved_at = 0;
    Motion motion = kAtRest;
    bool is_switched = false;  // It has been disabled, or is the level's own and so may well be.
    std::shared_ptr<const std::string> door;  // Its name, if it is one.
  };

  void review(const Scene& scene, PartId id, double time);
  void review_door(const Part& now, Tracked& part);
  void come_to_rest(Tracked& part);
  Arrangement arrange(Motion most) const;

  std::vector<Tracked> parts_;  // By PartId.
  std::vector<bool> enabled_;
  std::vector<PartId> moving_;
  std::vector<Box> changes_;
  std::shared_ptr<const Waters> waters_;

  mutable std::mutex mutex_;  // Guards these, which are made when they are first wanted.
  mutable std::array<std::shared_ptr<const Arrangement::Pieces>, 2> pieces_;  // By Motion.
};

}  // namespace wary
