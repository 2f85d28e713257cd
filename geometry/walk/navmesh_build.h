// Building navmeshes, all at once or a slice at a time, and keeping them for a level's worlds.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "geometry/checkpoint.h"
#include "geometry/walk/bake.h"

namespace wary {

// Where navmeshes ask for their memory, from any thread. Empty: they need not ask.
struct NavmeshAccount {
  std::function<bool(std::size_t bytes)> reserve;    // Before a build, by an estimate.
  std::function<void(std::ptrdiff_t bytes)> adjust;  // Once its size is known, and when it goes.
};

// A list of jobs: bake each tile, number the polygons, link each tile, measure the dead ends. Each
// is done once, by whoever comes to it first, so any number of threads may drive one build. They
// run in parallel in the caller's oneTBB arena, and the result does not depend on its size.
class NavmeshBuild {
 public:
  // Does no work yet.
  NavmeshBuild(std::shared_ptr<const Level> level, const Walker& walker,
               const NavmeshAccount& account = {});
  ~NavmeshBuild() { settle(0); }

  bool is_for(const Walker& walker) const;
  bool is_finished() const { return finished_; }
  // The account had no room for it, so it will be empty.
  bool is_refused() const { return refused_; }
  int job_count() const { return 2 * mesh_.grid_.count() + 2; }

  // Sees a few milliseconds' worth of jobs done, from `job` on, and returns the next. How many
  // depends on the level alone: not on the clock, nor on whether they had been done already.
  int advance(int job);
  // Calls `check` before each job. If that throws, the jobs that are done stay done.
  const Navmesh& finish(const Checkpoint& check = {});

  // Only once every job is done. It is empty if the level has no ground for this walker, or is too
  // wide to map finely enough for it.
  const Navmesh& mesh() const { return mesh_; }

 private:
  void run(int begin, int end, const Checkpoint& check = {});
  void do_job(int job);
  int end_of_stage(int job) const;
  const Scene& bare_scene();
  void number_polygons();
  void link_tile(int tile);
  void complete();
  void settle(std::size_t bytes);

  std::shared_ptr<const Level> level_;
  Navmesh mesh_;
  std::vector<std::once_flag> done_;  // By job.
  std::vector<float> efforts_;        // By job, once it is done: 1 for a plain tile.
  std::atomic<bool> finished_ = false;
  NavmeshAccount account_;
  std::size_t accounted_ = 0;
  bool refused_ = false;

  // Scaffolding, which complete() takes down.
  std::once_flag scene_made_;
  std::optional<Scene> scene_;
  std::vector<std::vector<Polygon>> polygons_;  // By tile.
  std::vector<std::vector<Portal>> portals_;    // By tile.
};

// One level's navmeshes, by body size. Any number of threads may call it.
class Navmeshes {
 public:
  static constexpr std::size_t kMostIdle = 8;  // Kept besides those that someone holds.

  explicit Navmeshes(std::shared_ptr<const Level> level, NavmeshAccount account = {})
      : level_(std::move(level)), account_(std::move(account)) {}

  std::shared_ptr<NavmeshBuild> find(const Walker& walker);
  // Drops each unfinished build that nobody has held since the last call. True if there was one.
  bool drop_abandoned();

 private:
  struct Entry {
    std::shared_ptr<NavmeshBuild> build;
    bool abandoned = false;  // Idle and unfinished since the last drop_abandoned().

    bool is_idle() const { return build.use_count() == 1; }
  };

  std::shared_ptr<const Level> level_;
  NavmeshAccount account_;
  std::mutex mutex_;
  std::vector<Entry> builds_;  // The last asked for is last.
};

}  // namespace wary
