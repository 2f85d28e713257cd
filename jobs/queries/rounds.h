// For queries whose rows both cast rays, which needs the world to stand still, and come to tiles
// that are not baked, which must hold up no tick:
//
//   while (!rounds.work(world, check)) rounds.bake(check_bake);  // The world may tick meanwhile.
//
// A row that finds its tiles baked sees one tick. Both run in the caller's oneTBB arena.
#pragma once

#include "jobs/queries/queries.h"
#include "jobs/tactics/position_search.h"

namespace wary::query {

class Rounds {
 public:
  virtual ~Rounds() = default;

  // Returns whether every row is answered.
  bool work(const Simulation& world, const Checkpoint& check = {});
  void bake(const Checkpoint& check = {});
  // There was no memory for a tile.
  bool is_starved() const;

 protected:
  Rounds(const Simulation& world, const Body& body, std::size_t rows);

  // A little of one row's work. Rows run in parallel.
  virtual Survey::State take_turn(std::size_t row, Tracer& tracer) = 0;

  const Snapshot& snapshot() const { return snapshot_; }
  const Medium& medium() const { return medium_; }

 private:
  const Snapshot snapshot_;
  std::unique_ptr<Ground> ground_;
  std::shared_ptr<Air> air_;
  Medium medium_;
  const std::size_t rows_;
  std::size_t begun_ = 0;
  std::vector<std::size_t> waiting_;  // For tiles.
};

// The best spots for each asker. Randomness comes from `seed` and the row.
class FindPositions final : public Rounds {
 public:
  // `targets` is empty, or has the feet of a body like the asker's for each row.
  FindPositions(const Simulation& world, const Body& body, PositionQuery query,
                std::vector<Vec3> positions, std::vector<Vec3> targets, std::uint64_t seed);

  // By row, and then best first.
  const std::vector<std::vector<ScoredSpot>>& spots() const { return spots_; }

 private:
  Survey::State take_turn(std::size_t row, Tracer& tracer) override;

  const PositionQuery query_;
  const std::vector<Vec3> positions_;
  const std::vector<Vec3> targets_;
  const std::uint64_t seed_;
  std::vector<std::unique_ptr<PositionSearch>> searches_;
  std::vector<std::vector<ScoredSpot>> spots_;
};

// As find_path(), but out of the sight of a body like its own at that row's `watchers`.
class FindHiddenPaths final : public Rounds {
 public:
  FindHiddenPaths(const Simulation& world, const Profile& profile, std::span<const Vec3> starts,
                  std::span<const Vec3> goals, std::span<const Vec3> watchers);
  ~FindHiddenPaths() override;

  const std::vector<FoundPath>& paths() const { return paths_; }

 private:
  struct Trip;

  Survey::State take_turn(std::size_t row, Tracer& tracer) override;

  std::vector<Trip> trips_;
  std::vector<FoundPath> paths_;
};

// The whole of it, for a caller whose world does not tick meanwhile.
inline void finish(Rounds& rounds, const Simulation& world) {
  while (!rounds.work(world)) rounds.bake();
}

}  // namespace wary::query
