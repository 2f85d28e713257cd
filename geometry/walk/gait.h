// How a walker meets the ground, worked out once from its settings.
//
// Its legs are not solid: the capsule that collides starts a step's height above the feet, and the
// feet rest on whatever lies under its centre. Walls stop the capsule; stairs pass beneath it.
// On a steep slope a wide capsule would scrape the ground, so it starts higher, and a narrower one
// reaches down to the step's height.
//
// Deep water is a floor at the depth at which it floats, and hides the bed. That floor, and any
// other that is barred to it, is no ground, just as a steep one is not.
#pragma once

#include <optional>
#include <span>

#include "geometry/walk/walk.h"

namespace wary {

struct Stride {
  Vec3 feet;
  bool complete = false;
  Hit hit;  // What stopped it, unless that was a lack of ground.
};

// The height of a triangle right under or over `point`, from `above` over it to `below` under it.
inline std::optional<float> height_on(const Triangle& corners, Vec3 point, float above,
                                      float below) {
  const glm::dvec3 a = glm::dvec3(corners[0]) - glm::dvec3(point);
  const glm::dvec3 b = glm::dvec3(corners[1]) - glm::dvec3(point);
  const glm::dvec3 c = glm::dvec3(corners[2]) - glm::dvec3(point);
  // Neighbours get exactly opposite numbers for the edge they share, so no point falls between.
  const glm::dvec3 weights(b.x * c.z - b.z * c.x, c.x * a.z - c.z * a.x, a.x * b.z - a.z * b.x);
  const double total = weights.x + weights.y + weights.z;
  const glm::dvec3 inward = weights * total;
  if (std::min({inward.x, inward.y, inward.z}) < 0 || total == 0) return std::nullopt;
  const double offset = glm::dot(weights, glm::dvec3(a.y, b.y, c.y)) / total;
  if (offset > above || offset < -below) return std::nullopt;
  return a.y == b.y && b.y == c.y ? corners[0].y : static_cast<float>(point.y + offset);
}

class Gait {
 public:
  struct Footing {
    float height;
    bool too_steep;  // Or barred.
    AreaId area = kPlainArea;
  };

  // A road that lies flush with the ground counts as being over it.
  static float precedence(float height, AreaId area) {
    constexpr float kFlush = 0.002F;  // Metres.
    return area != kPlainArea ? height + kFlush : height;
  }

  // Each reaches from `lift` over the feet to the top of the head.
  struct Solid {
    Capsule capsule;
    Vec3 lift;
  };

  explicit Gait(const Walker& walker);

  float stride() const { return stride_; }  // The ground is probed at least this often.
  float rise() const { return rise_; }      // The most that the ground may rise in one stride,
  float drop() const { return drop_; }      // or fall.

  float gradient() const { return gradient_; }      // Of the steepest ground that it stands on.
  float over_slope() const { return over_slope_; }  // The lift that the wide capsule needs there.
  bool is_barred(AreaId area) const { return has_area(barred_, area); }
  float draught() const { return draught_of({wide_.capsule.radius, height_}); }
  // The floor that a face of water makes, unless that is too shallow to float in.
  std::optional<Triangle> floor_in(const Face& water) const;
  const Solid& wide() const { return wide_; }
  const std::optional<Solid>& narrow() const { return narrow_; }

  // All that a walker can touch or stand on during one stride from anywhere on `path`.
  Box surroundings(const Segment& path) const;

  // The height of the highest ground that carries the walker at `point`, from `above` over it to
  // `below` under it.
  std::optional<float> ground(std::span<const Face> faces, Vec3 point, float above,
                              float below) const;

  // The same for the highest surface right under the point, however steep.
  std::optional<Footing> surface(std::span<const Face> faces, Vec3 point, float above,
                                 float below) const;

  // One stride, to a point that is level with `from`.
  Stride take_stride(std::span<const Face> faces, Vec3 from, Vec3 to) const;
  // The end of a stride along `path` that meets something.
  Stride stopped(std::span<const Face> faces, const Segment& path, const Hit& hit) const;

  // How many of the next `most` strides of `step` surely land on flat ground at the feet's height.
  static constexpr int kMostLevelStrides = 16;
  int level_strides(std::span<const Face> faces, Vec3 feet, Vec3 step, int most) const;

  // These move and test the solid part of the body. Paths are of the feet.
  Hit sweep(std::span<const Face> faces, const Segment& path, PartId ignored = kNoPart) const;
  std::optional<Vec3> way_out(std::span<const Face> faces, Vec3 feet) const;

 private:
  std::optional<float> straddle(std::span<const Face> faces, Vec3 point, Vec3 foot, float above,
                                float below) const;

  std::optional<Footing> afloat(std::span<const Face> faces, Vec3 point, float above, float below,
                                std::optional<Footing> solid) const;

  Solid wide_;
  std::optional<Solid> narrow_;
  float gradient_;
  float over_slope_;
  float stride_;
  float rise_;
  float drop_;
  float height_;
  AreaMask barred_;
};

}  // namespace wary
