// Slow, plain geometry in doubles, which shares no code and no method with geometry/trace or
// geometry/walk. The arena and the tests hold those to it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "geometry/mesh.h"
#include "geometry/trace/hit.h"

namespace wary {

class Oracle {
 public:
  // Holds what stands in `level` and stops `channel`, in Wary's frame.
  explicit Oracle(const LevelData& level, Channel channel = Channel::kMovement);

  // Puts these in place of the parts that it holds. `level` is in Wary's frame.
  void place_parts(const LevelData& level);

  const std::vector<Triangle>& triangles() const { return triangles_; }

  // The distance to each triangle that the ray crosses, nearest first. `margin` grows (or, when
  // negative, shrinks) triangles by that share, to tell clear cases from those on an edge.
  std::vector<double> crossings(const Segment& ray, double margin = 0) const;
  std::optional<double> raycast(const Segment& ray, double margin = 0) const;

  // From the line between two points to the nearest triangle, or `most` if that is less.
  double clearance(Vec3 bottom, Vec3 top, double most) const;

  // What is wrong with a body moving along `step`, or nothing. Walkers must also stay over ground,
  // and fall no more than `drop`.
  std::optional<std::string> fault_in_step(const Capsule& body, const Segment& step,
                                           std::optional<float> drop) const;

 private:
  static constexpr float kCell = 4;

  void add(const Mesh& mesh, const Part* part);
  std::vector<std::size_t> triangles_in(const Box& box) const;

  Channel channel_;
  std::vector<Triangle> triangles_;  // The static ones, then the parts'.
  std::size_t static_count_ = 0;
  std::vector<Box> bounds_;
  std::map<std::pair<int, int>, std::vector<std::size_t>> cells_;
  std::vector<std::size_t> huge_;  // Too large to list in cells.
};

}  // namespace wary
