// A constrained Delaunay triangulation on an integer grid, with exact predicates.
#pragma once

#include <cstdint>
#include <deque>
#include <random>
#include <span>
#include <stdexcept>
#include <vector>

#include <glm/vec2.hpp>

namespace wary {

using GridPoint = glm::vec<2, std::int64_t>;

// Coordinates stay within plus or minus this, which keeps the predicates within 128 bits.
inline constexpr std::int64_t kGridLimit = std::int64_t{1} << 26;

// Positive when `c` is left of a to b.
inline std::int64_t twice_area(GridPoint a, GridPoint b, GridPoint c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

struct GridSegment {
  GridPoint from;
  GridPoint to;
};

// Covers a square larger than the grid with triangles whose edges include every segment.
// Segments may touch, overlap and cross; a crossing becomes a vertex at the nearest grid point.
//
// Edges are directed and come in pairs, `edge` and `twin(edge)`. Each has a triangle on its left,
// except the four that go round the outside of the square.
class Triangulation {
 public:
  struct Tangled : std::runtime_error {
    Tangled() : std::runtime_error("lines cross one another too often to make a floor plan") {}
  };

  // Throws Tangled if the segments cross one another without end.
  explicit Triangulation(std::span<const GridSegment> segments);

  int vertex_count() const { return static_cast<int>(points_.size()); }
  int edge_count() const { return static_cast<int>(edges_.size()); }
  GridPoint point(int vertex) const { return points_[vertex]; }
  static bool is_corner(int vertex) { return vertex < 4; }  // Of the square.

  static int twin(int edge) { return edge ^ 1; }
  int from(int edge) const { return edges_[edge].from; }
  int to(int edge) const { return from(twin(edge)); }
  int next(int edge) const { return edges_[edge].next; }  // Anticlockwise round the triangle.
  bool has_triangle(int edge) const { return next(edge) >= 0; }

  // The segments that run along `edge` in its direction.
  std::span<const int> segments_along(int edge) const { return edges_[edge].segments; }
  bool is_constrained(int edge) const {
    return !segments_along(edge).empty() || !segments_along(twin(edge)).empty();
  }

 private:
  struct Edge {
    int from;
    int next = -1;
    std::vector<int> segments;
  };
  // What is left to lay of a segment, between two vertices.
  struct Stretch {
    int from;
    int to;
    int segment;
  };

  int apex(int edge) const { return to(next(edge)); }
  int side_of(int a, int b, int vertex) const;

  int add_edge(int from, int to);
  void link(int a, int b, int c);
  bool can_flip(int edge) const;
  void flip(int edge);
  void restore_delaunay(std::vector<int> suspects);

  int locate(GridPoint target);
  int insert(GridPoint target);
  void release(int edge);

  int edge_towards(int start, int goal) const;
  void lay(const Stretch& stretch);
  void split_at_crossing(const Stretch& stretch, int edge);
  void clear_path(int start, int goal, std::deque<int> crossed);

  std::vector<GridPoint> points_;
  std::vector<int> leaving_;  // An edge out of each vertex.
  std::vector<Edge> edges_;
  std::vector<Stretch> pending_;
  int last_located_ = 0;
  std::minstd_rand coin_;  // Keeps locate() from walking in circles.
};

}  // namespace wary
