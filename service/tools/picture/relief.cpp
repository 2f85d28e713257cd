#include "service/tools/picture/relief.h"

#include <algorithm>

#include <oneapi/tbb/parallel_for.h>

#include "service/tools/picture/palette.h"

namespace wary {
namespace {

constexpr float kSteepestFloor = 0.7F;  // The normal's rise.
constexpr float kLeastRelief = 0.05F;   // Metres; a floor that varies less is flat.
constexpr float kHeadroom = 1.5F;       // Metres over a floor where no other storey starts.

// From the top left of the page.
float light_on(Vec3 normal) { return 1 - 0.3F * (normal.x + normal.z) - 0.1F * (1 - normal.y); }

}  // namespace

struct Relief::Probe {
  const Scene& scene;
  const Floor& floor;
  const Projection& projection;
  float below;

  Sample operator()(Vec2 pixel, std::vector<Vec3>& scratch) const;
};

// A pixel shows floor if it can be got to from a surveyed point close by.
Relief::Sample Relief::Probe::operator()(Vec2 pixel, std::vector<Vec3>& scratch) const {
  const Vec3 place = projection.point(pixel);
  const auto look_down = [&](Sample::Kind kind, float top, float bottom) {
    const Hit hit =
        scene.raycast({{place.x, top, place.z}, {place.x, bottom, place.z}}, Channel::kSolid);
    if (!hit || (kind == Sample::Kind::kFloor && hit.normal.y < kSteepestFloor)) return Sample{};
    return Sample{kind, top - hit.distance, light_on(hit.normal)};
  };

  floor.points_around(place, scratch);
  std::sort(scratch.begin(), scratch.end(), [](Vec3 a, Vec3 b) { return a.y > b.y; });
  float walled_off = -kInfinity;  // The highest floor that a wall keeps from this pixel.
  for (const Vec3 surveyed : scratch) {
    if (surveyed.y > below) continue;
    const Vec3 knee = surveyed + kKnee;
    const Vec3 over_place{place.x, knee.y, place.z};
    if (scene.blocked({knee, over_place}, Channel::kSolid)) {
      walled_off = std::max(walled_off, surveyed.y);
      continue;
    }
    const float deepest = surveyed.y - kKnee.y - glm::distance(knee, over_place);
    const Sample sample = look_down(Sample::Kind::kFloor, knee.y, deepest);
    if (sample.kind != Sample::Kind::kFloor) continue;
    if (walled_off < sample.height + kHeadroom) return sample;
    // Inside a wall that stands on an upper storey, the storey below must not show through.
    const Sample footing =
        look_down(Sample::Kind::kSolid, walled_off + kLeastRelief, walled_off - kLeastRelief);
    return footing.kind == Sample::Kind::kSolid ? footing : sample;
  }
  const Box bounds = scene.level().extent().bounds.grown(kUp);
  const float top = std::min(bounds.max.y, below + kHeadroom);
  return top > bounds.min.y ? look_down(Sample::Kind::kSolid, top, bounds.min.y) : Sample{};
}

Relief::Relief(const Scene& scene, const Floor& floor, const Projection& projection, float below,
               Canvas& canvas)
    : projection_(projection), samples_(projection.size.x * projection.size.y) {
  const Probe probe{scene, floor, projection, below};
  tbb::parallel_for(0, projection.size.y, [&](int y) {
    std::vector<Vec3> scratch;
    for (int x = 0; x < projection.size.x; ++x) {
      samples_[y * projection.size.x + x] = probe(Vec2{x, y} + 0.5F, scratch);
    }
  });
  find_height_range();
  paint(probe, canvas);
}

void Relief::find_height_range() {
  std::vector<float> heights;
  for (const Sample& sample : samples_) {
    if (sample.kind == Sample::Kind::kFloor) heights.push_back(sample.height);
  }
  if (heights.empty()) return;
  // One deep pit should not flatten everything else.
  const auto nth = [&](std::size_t n) {
    std::nth_element(heights.begin(), heights.begin() + n, heights.end());
    return heights[n];
  };
  lowest_ = nth(heights.size() / 100);
  highest_ = nth(heights.size() - 1 - heights.size() / 100);
  if (highest_ - lowest_ < kLeastRelief) highest_ = lowest_;
}

const Relief::Sample& Relief::sample(int x, int y) const {
  const glm::ivec2 size = projection_.size;
  return samples_[std::clamp(y, 0, size.y - 1) * size.x + std::clamp(x, 0, size.x - 1)];
}

float Relief::floor_height(Vec2 pixel) const {
  const Vec2 size = projection_.size;
  if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.x && pixel.y < size.y)) return kNoFloor;
  const Sample& there = sample(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
  return there.kind == Sample::Kind::kFloor ? there.height : kNoFloor;
}

float Relief::height(int x, int y) const {
  return sample(x, y).kind == Sample::Kind::kNothing ? kNoFloor : sample(x, y).height;
}

bool Relief::on_an_edge(int x, int y) const {
  const Sample& here = sample(x, y);
  const auto differs = [&](const Sample& other) {
    return other.kind != here.kind || std::abs(other.light - here.light) > 0.05F ||
           std::abs(other.height - here.height) > 2 / projection_.pixels_per_meter;
  };
  return differs(sample(x - 1, y)) || differs(sample(x + 1, y)) || differs(sample(x, y - 1)) ||
         differs(sample(x, y + 1));
}

// How much of the way toward the light is taken up by walls and higher floors, from 0 to 1.
float Relief::shadow(int x, int y) const {
  const Sample& here = sample(x, y);
  if (here.kind != Sample::Kind::kFloor) return 0;
  const int reach = std::clamp(static_cast<int>(projection_.pixels_per_meter * 0.4F), 3, 10);
  int shaded = 0;
  for (int i = 1; i <= reach; ++i) {
    for (const glm::ivec2 way : {glm::ivec2{i, i}, {i, i / 2}, {i / 2, i}}) {
      const Sample& there = sample(x - way.x, y - way.y);
      shaded += there.kind != Sample::Kind::kFloor ||
                there.height - here.height > 0.15F + i / projection_.pixels_per_meter;
    }
  }
  return shaded / (3.0F * reach);
}

Color Relief::color(const Sample& sample) const {
  if (sample.kind == Sample::Kind::kNothing) return palette::kBackground;
  const bool floor = sample.kind == Sample::Kind::kFloor;
  const float share = highest_ > lowest_ ? (sample.height - lowest_) / (highest_ - lowest_) : 0.5F;
  const Color base = floor ? palette::floor(share) : palette::kSolid;
  return {Vec3{base} * glm::mix(1.0F, sample.light, floor ? 0.6F : 1.0F), 1};
}

void Relief::paint(const Probe& probe, Canvas& canvas) const {
  constexpr std::array<Vec2, 4> kWithinPixel{
      {{0.375F, 0.125F}, {0.875F, 0.375F}, {0.625F, 0.875F}, {0.125F, 0.625F}}};
  tbb::parallel_for(0, projection_.size.y, [&](int y) {
    std::vector<Vec3> scratch;
    for (int x = 0; x < projection_.size.x; ++x) {
      Color sum = color(sample(x, y));
      if (on_an_edge(x, y)) {
        for (const Vec2 within : kWithinPixel) sum += color(probe(Vec2{x, y} + within, scratch));
      }
      canvas.blend(x, y, sum / sum.a);
      canvas.blend(x, y, faded(palette::kWall, 0.22F * shadow(x, y)));
    }
  });
}

}  // namespace wary
