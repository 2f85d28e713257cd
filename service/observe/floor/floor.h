// A survey of the ground that a default walker can use. It never looks at winding, so it tells
// floors from roofs, and rooms from the insides of solid things, by what lies around them.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "geometry/trace/tracer.h"
#include "service/base/dice.h"
#include "service/observe/floor/patches.h"

namespace wary {

// In Wary's frame. Any number of threads may use one.
class Floor {
 public:
  explicit Floor(const Scene& scene);

  // Square metres, wall to wall, seen from above, over all storeys.
  double area() const { return static_cast<double>(points_.size()) * square(grid_.spacing()); }
  const PatchGrid& grid() const { return grid_; }
  const Box& bounds() const { return bounds_; }
  // Evenly spread. Some are too close to a wall to stand on.
  std::span<const Vec3> points() const { return points_; }

  // A random place where a default walker stands, every square metre as likely as any other.
  // Nothing if a thousand tries find no room.
  std::optional<Vec3> spot(Tracer& tracer, Dice& dice) const { return spot(tracer, dice, points_); }
  // The same, on the part of the floor that some of its points() stand for.
  std::optional<Vec3> spot(Tracer& tracer, Dice& dice, std::span<const Vec3> among) const;

  // Replaces `points` with the surveyed points in the columns around `place`, on every storey.
  void points_around(Vec3 place, std::vector<Vec3>& points) const;

 private:
  PatchGrid grid_;
  std::vector<bool> usable_;  // By region.
  std::vector<Vec3> points_;
  Box bounds_;
};

// Where there is something to look at: all of the floor, unless that is a town in an empty plain.
Box built_up_area(const Level& level, const Floor& floor);

// A level made ready for pictures and pretend games. Throws LevelError.
struct SurveyedLevel {
  explicit SurveyedLevel(LevelData data)
      : scene(std::make_shared<const Level>(std::move(data))), floor(scene) {}

  const Level& level() const { return scene.level(); }

  Scene scene;
  Floor floor;
};

}  // namespace wary
