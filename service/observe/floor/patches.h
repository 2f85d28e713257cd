// The first half of a floor survey: every place where a level has ground with headroom, sampled on
// a grid and joined into regions. It does not know a floor from a roof; floor.h decides that.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/trace/scene.h"

namespace wary {

// What is next above a patch.
enum class Cover : std::uint8_t { kNone, kSky, kCeiling };

// Ground under one column of the grid.
struct Patch {
  Vec3 point;
  std::uint32_t region = 0;  // Shared by the patches that a walker gets between, both ways.
  std::uint8_t links = 0;    // How many of the four columns beside it a walker gets to.
  Cover cover = Cover::kNone;
};

enum class Detail : std::uint8_t { kFull, kCoarsened, kNone };

class PatchGrid {
 public:
  // Columns are half a metre apart, or wider where that would make over a million. Stray triangles
  // get none. Work and memory are bounded, by counts and not by the clock: a level that needs
  // more gets wider columns still, or in the end no patches at all.
  explicit PatchGrid(const Scene& scene);

  Detail detail() const { return detail_; }
  float spacing() const { return spacing_; }
  std::uint32_t region_count() const { return region_count_; }

  // Column by column, each from the top down.
  std::span<const Patch> patches() const { return patches_; }
  // Nothing, off the grid.
  std::span<const Patch> column(int x, int z) const;
  // The column on the low side of `point`, on both axes.
  glm::ivec2 column_before(Vec3 point) const;

 private:
  class Budget;

  // Each returns false once the budget is spent.
  bool survey(const Scene& scene, const Box& bounds, double work);
  bool sample(const Scene& scene, Budget& budget);
  bool join(const Level& level, Budget& budget);

  Detail detail_ = Detail::kFull;
  Vec3 origin_{0};
  float spacing_ = 0;
  glm::ivec2 size_{0};
  std::vector<Patch> patches_;
  std::vector<std::uint32_t> column_starts_;  // Into patches_, with one more for the end.
  std::uint32_t region_count_ = 0;
};

// Above what a default walker steps over, so a ray at this height meets what stops one.
inline constexpr Vec3 kKnee{0, 0.55F, 0};

}  // namespace wary
