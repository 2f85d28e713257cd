// The scenes of `wary arena --crowds`. docs/crowds.md describes them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geometry/trace/level.h"
#include "jobs/world/settings.h"
#include "service/observe/floor/floor.h"

namespace wary {

struct CrowdScene {
  struct Npc {
    Vec3 start;
    Vec3 goal;
    Body body;
  };

  std::string name;
  std::string title;
  std::shared_ptr<const Level> level;
  std::vector<Npc> npcs;
  // An NPC is through once it is this far past the origin, along x. Absent: once it has arrived.
  std::optional<float> finish_line;
  // All chase a player who stands at their goal. One is through when it is near him, or queued.
  bool is_a_chase = false;
  double seconds = 120;  // At most.

  std::size_t needed() const { return is_a_chase ? (npcs.size() * 95 + 99) / 100 : npcs.size(); }
};

// In exact ranks; or with a seed, each a little out of its place.
std::vector<CrowdScene> crowd_scenes(std::optional<std::uint64_t> jitter);
// A hundred at a player, from wherever there is a route. Throws std::runtime_error without room.
CrowdScene chase_scene(const std::shared_ptr<const Level>& level, const Floor& floor,
                       std::uint64_t seed);

}  // namespace wary
