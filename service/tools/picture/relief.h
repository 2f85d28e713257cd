// What each pixel of a picture shows: a floor, with whatever is over it cut away; something else
// that is solid; or nothing.
#pragma once

#include <vector>

#include "service/observe/floor/floor.h"
#include "service/tools/picture/canvas.h"

namespace wary {

// Looks straight down, with Wary's x to the right and z down the page.
struct Projection {
  Vec3 corner{0};  // At the top left.
  float pixels_per_meter = 1;
  glm::ivec2 size{1};

  Vec2 pixel(Vec3 point) const {
    return Vec2{point.x - corner.x, point.z - corner.z} * pixels_per_meter;
  }
  Vec3 point(Vec2 pixel) const { return corner + Vec3{pixel.x, 0, pixel.y} / pixels_per_meter; }
};

class Relief {
 public:
  // Paints `canvas` with the highest floor that is no higher than `below`.
  Relief(const Scene& scene, const Floor& floor, const Projection& projection, float below,
         Canvas& canvas);

  static constexpr float kNoFloor = -kInfinity;
  float floor_height(Vec2 pixel) const;
  // Of whatever a pixel of the picture shows, floor or not. kNoFloor if that is nothing.
  float height(int x, int y) const;

  // The heights at the two ends of palette::floor(). Equal if the floor is flat, or there is none.
  float lowest() const { return lowest_; }
  float highest() const { return highest_; }

 private:
  struct Sample {
    enum class Kind : std::uint8_t { kNothing, kSolid, kFloor } kind = Kind::kNothing;
    float height = 0;
    float light = 1;  // 1 on the flat.
  };

  struct Probe;

  void find_height_range();
  void paint(const Probe& probe, Canvas& canvas) const;
  const Sample& sample(int x, int y) const;
  bool on_an_edge(int x, int y) const;
  float shadow(int x, int y) const;
  Color color(const Sample& sample) const;

  Projection projection_;
  std::vector<Sample> samples_;  // Row by row.
  float lowest_ = 0;
  float highest_ = 0;
};

}  // namespace wary
