// How a walker meets the ground, worked out once from its settings.
//
// Its legs are not solid: the capsule that collides starts a step's height above the feet, and the
// feet rest on whatever lies under its centre. Walls stop the capsule; stairs pass beneath it.
// On a steep slope a wide capsule would scrape the ground, so it starts higher, and a narrower one
// reaches down to the step's height.
#pragma once

#include <optional>
#include <span>

#include "geometry/walk/walk.h"

namespace wary {

class Gait {
 public:
  explicit Gait(const Walker& walker);

  float stride() const { return stride_; }  // The ground is probed at least this often.
  float rise() const { return rise_; }      // The most that the ground may rise in one stride,
  float drop() const { return drop_; }      // or fall.

  // All that a walker can touch or stand on during one stride from anywhere on `path`.
  Box surroundings(const Segment& path) const;

  // The height of the highest ground that carries the walker at `point`, from `above` over it to
  // `below` under it.
  std::optional<float> ground(std::span<const Face> faces, Vec3 point, float above,
                              float below) const;

  // How many of the next `most` strides of `step` surely land on flat ground at the feet's height.
  static constexpr int kMostLevelStrides = 16;
  int level_strides(std::span<const Face> faces, Vec3 feet, Vec3 step, int most) const;

  // These move and test the solid part of the body. Paths are of the feet.
  Hit sweep(std::span<const Face> faces, const Segment& path, PartId ignored = kNoPart) const;
  std::optional<Vec3> way_out(std::span<const Face> faces, Vec3 feet) const;

 private:
  struct Footing {
    float height;
    bool too_steep;
  };

  std::optional<Footing> surface(std::span<const Face> faces, Vec3 point, float above,
                                 float below) const;
  std::optional<float> straddle(std::span<const Face> faces, Vec3 point, Vec3 foot, float above,
                                float below) const;

  // Each reaches from `lift` over the feet to the top of the head.
  struct Solid {
    Capsule capsule;
    Vec3 lift;
  };

  Solid wide_;
  std::optional<Solid> narrow_;
  float gradient_;  // Of the steepest ground it stands on.
  float stride_;
  float rise_;
  float drop_;
};

}  // namespace wary
