// The navmeshes that one world uses. A world that asks for none has none.
//
// One that is first wanted in mid-game is built a slice a tick. The world goes through every slice
// even if another world has done the work, so the tick on which it is ready is always the same.
#pragma once

#include <list>

#include "geometry/walk/navmesh_build.h"
#include "jobs/flee/threat_map.h"
#include "jobs/world/moves.h"

namespace wary {

class World;

class Navigation {
 public:
  static constexpr std::size_t kMostNavmeshes = 16;

  explicit Navigation(std::shared_ptr<Navmeshes> navmeshes) : navmeshes_(std::move(navmeshes)) {}

  Navmeshes& navmeshes() const { return *navmeshes_; }

  // ---- Serial
  // Starts on the navmesh for this profile's body, unless it has, or has no room for another.
  void request(const World& world, const Profile& profile);
  void finish_builds();
  void advance_builds();
  // Before plans for this profile: brings the terrain up to date.
  void prepare(const Scene& scene, const Profile& profile);
  // After the last plan of a tick.
  void forget_threats();
  // Portals searched since this was last asked. Each counts as a trace.
  std::uint64_t take_count();

  // ---- From any job
  // kWhole once it is ready; else kNavmeshPending, or kNoNavmesh, as when it was never requested.
  RouteStatus status(const Profile& profile) const;
  // Null unless it is ready and prepared.
  ThreatMaps* maps(const Profile& profile) const;

 private:
  struct Chart {
    std::shared_ptr<NavmeshBuild> build;
    std::string profile;  // The first that asked for it.
    int job = 0;
    std::optional<Terrain> terrain;
    std::unique_ptr<ThreatMaps> maps;

    bool is_ready() const { return job == build->job_count(); }
  };

  std::shared_ptr<Navmeshes> navmeshes_;
  std::list<Chart> charts_;
};

// Whether every NPC of this profile may need a navmesh.
inline bool needs_navmesh(const Profile& profile) {
  return !profile.body.flies && (profile.navmesh || profile.flee.planner == Planner::kEscape);
}

}  // namespace wary
