// A first look at where one threat can see a body, for a search that asks about hundreds of spots.
// Each ray goes on past its spot, and answers for every later spot whose body it passes through.
#pragma once

#include <array>

#include "geometry/trace/tracer.h"
#include "geometry/trace/wall_map.h"
#include "jobs/world/settings.h"

namespace wary {

class Sightlines {
 public:
  Sightlines(Tracer& tracer, Vec3 eye, const Body& body)
      : tracer_(&tracer), eye_(eye), body_(&body) {}

  // Yes is sure. No means only that some of the body is out of sight. Takes one ray at most.
  bool sees(Vec3 feet) {
    const Vec2 offset = flat(feet - eye_);
    const float distance = glm::length(offset);
    const Vec3 neck = feet + kUp * (0.85F * body_->height);
    if (distance < body_->radius) return !tracer_->blocked({eye_, neck}, Channel::kSight);

    const std::size_t sector = sector_of(offset);
    bool shaded = false;
    for (const std::size_t near : {sector, sector + 1, sector - 1}) {
      const Line& line = lines_[near % kSectors];
      const float height = eye_.y + line.rise * distance - feet.y;
      const bool through = std::abs(turn(line.way, offset)) < 0.9F * body_->radius &&
                           height > 0.25F * body_->height && height < body_->height;
      if (through && distance <= line.clear) return true;
      shaded = shaded || (through && line.stopped);
    }
    if (shaded) return false;
    if (tracer_->scene().level().walls().hide(eye_, neck, std::array{0.0F}) != 0) {
      tracer_->charge(1);
      return false;
    }

    const Vec3 span = (neck - eye_) * (1 + kOvershoot / distance);
    const Hit hit = tracer_->raycast({eye_, eye_ + span}, Channel::kSight);
    const float share = hit ? hit.distance / glm::length(span) : 1;
    lines_[sector] = {offset / distance, (neck.y - eye_.y) / distance,
                      share * (distance + kOvershoot), static_cast<bool>(hit)};
    return distance <= lines_[sector].clear;
  }

 private:
  static constexpr std::size_t kSectors = 128;  // Each keeps its latest line.
  static constexpr float kOvershoot = 15;       // Metres.

  // Lengths are as seen from above.
  struct Line {
    Vec2 way{0};
    float rise = 0;  // For each metre.
    float clear = 0;
    bool stopped = false;
  };

  // Goes up with the angle, though not evenly.
  static std::size_t sector_of(Vec2 offset) {
    const float share = offset.x / (std::abs(offset.x) + std::abs(offset.y));
    const float quarters = offset.y < 0 ? 3 + share : 1 - share;
    return static_cast<std::size_t>(quarters * (kSectors / 4.0F)) % kSectors;
  }

  Tracer* tracer_;
  Vec3 eye_;
  const Body* body_;
  std::array<Line, kSectors> lines_;
};

}  // namespace wary
