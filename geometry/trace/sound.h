// The ways that sound takes round what stands in its line.
//
// A way is a few straight legs, each checked by a ray on the solid channel, so none leads through a
// sealed wall or floor. It is measured by its detour: how much longer it is than the line.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "geometry/trace/scene.h"

namespace wary {

// A sound starts this far toward where it is going, so one made on a wall is not behind it. Metres.
inline constexpr float kOffItsSurface = 0.05F;

struct SoundWay {
  float detour;  // Metres.
  Vec3 bend;     // Where its last leg starts.
};

// A way with one bend, beside or over something up to a few metres across, whose detour is under
// `longest`.
std::optional<SoundWay> way_past(const Scene& scene, const Segment& line, float longest);

// The shortest ways from one point to the corners round it: door frames, the ends of walls, posts.
// The corners are those of a level slice through the scene, at about the height of a chest.
class CornerField {
 public:
  // Takes up to `most_corners` of the nearest within `reach`. Ways start `off_surface` from
  // `origin`.
  CornerField(const Scene& scene, Vec3 origin, float off_surface, float reach,
              std::size_t most_corners);

  // The shortest way by its corners, if that has a detour under `longest`. Any thread may call it.
  std::optional<SoundWay> way_to(const Scene& scene, Vec3 target, float longest) const;

  struct Corner {
    Vec3 point;                      // Just clear of the walls.
    std::array<glm::vec2, 2> walls;  // Their directions from it, as x and z.
    float way = kInfinity;           // Metres from the origin.

    // Whether a leg along `direction` grazes it, as every leg of a shortest way does.
    bool is_grazed_by(Vec3 direction) const;
  };

 private:
  void find_ways(const Scene& scene, float off_surface, float reach);

  Vec3 origin_;  // At the slice's height.
  std::vector<Corner> corners_;
};

}  // namespace wary
