// Small levels made in code, in Wary's frame.
#pragma once

#include <string>

#include "geometry/mesh.h"

namespace wary::test {

// Shapes go into the mesh that was named last; at first that is "level".
class LevelBuilder {
 public:
  LevelBuilder() { mesh("level"); }

  LevelBuilder& mesh(const std::string& name, Surface surface = {});
  // Starts a prefab, and places it once as a part of the same name.
  LevelBuilder& part(const std::string& name, bool enabled = true);

  LevelBuilder& quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
  LevelBuilder& box(Vec3 min, Vec3 max);
  LevelBuilder& floor(glm::vec2 min, glm::vec2 max, float y = 0);  // Corners are (x, z).
  LevelBuilder& ground(float half_size = 50) {
    return floor(glm::vec2(-half_size), glm::vec2(half_size));
  }
  LevelBuilder& wall(glm::vec2 from, glm::vec2 to, float height = 3,
                     float base = 0);  // Paper-thin.

  // Everything so far, moved.
  LevelBuilder& shift(Vec3 offset);

  operator const LevelData&() const { return level_; }
  const LevelData& data() const { return level_; }

 private:
  LevelData level_;
};

}  // namespace wary::test
