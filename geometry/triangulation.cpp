// 1. Insert every end point, flipping edges to keep the triangulation Delaunay.
// 2. Lay each segment: walk along it, and flip away the edges it crosses. Where it meets a vertex
//    it continues from there; where it meets a laid edge both are laid again through a new vertex.
// 3. Flip the free edges until they are Delaunay again.
#include "geometry/triangulation.h"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace wary {
namespace {

// Whether `d` is strictly inside the circle through the anticlockwise a, b, c.
bool in_circle(GridPoint a, GridPoint b, GridPoint c, GridPoint d) {
  const auto lifted = [&](GridPoint p) {
    return __int128{(p.x - d.x) * (p.x - d.x) + (p.y - d.y) * (p.y - d.y)};
  };
  return lifted(a) * twice_area(d, b, c) + lifted(b) * twice_area(d, c, a) +
             lifted(c) * twice_area(d, a, b) >
         0;
}

}  // namespace

Triangulation::Triangulation(std::span<const GridSegment> segments) {
  constexpr std::int64_t kFar = 4 * kGridLimit;
  points_ = {{-kFar, -kFar}, {kFar, -kFar}, {kFar, kFar}, {-kFar, kFar}};
  leaving_.resize(4);
  std::array<int, 4> sides{};
  for (int corner = 0; corner < 4; ++corner) sides[corner] = add_edge(corner, (corner + 1) % 4);
  const int diagonal = add_edge(2, 0);
  link(sides[0], sides[1], diagonal);
  link(sides[2], sides[3], twin(diagonal));

  std::vector<Stretch> stretches;
  for (const GridSegment& segment : segments) {
    const int start = insert(segment.from);
    stretches.push_back({start, insert(segment.to), static_cast<int>(stretches.size())});
  }
  pending_ = std::move(stretches);
  // A real map takes one step or two for each line.
  for (std::size_t steps = 100'000 + 50 * segments.size(); !pending_.empty(); --steps) {
    if (steps == 0) throw Tangled();
    const Stretch stretch = pending_.back();
    pending_.pop_back();
    if (stretch.from != stretch.to) lay(stretch);
  }
  std::vector<int> all(edges_.size());
  std::iota(all.begin(), all.end(), 0);
  restore_delaunay(std::move(all));
}

// 1 when `vertex` is left of a to b, -1 when right, 0 when in line.
int Triangulation::side_of(int a, int b, int vertex) const {
  const std::int64_t signed_area = twice_area(point(a), point(b), point(vertex));
  return static_cast<int>(signed_area > 0) - static_cast<int>(signed_area < 0);
}

int Triangulation::add_edge(int from, int to) {
  edges_.push_back({from});
  edges_.push_back({to});
  return edge_count() - 2;
}

void Triangulation::link(int a, int b, int c) {
  edges_[a].next = b;
  edges_[b].next = c;
  edges_[c].next = a;
  for (const int edge : {a, b, c}) leaving_[from(edge)] = edge;
}

bool Triangulation::can_flip(int edge) const {
  const int left = apex(edge);
  const int right = apex(twin(edge));
  return side_of(left, right, from(edge)) * side_of(left, right, to(edge)) < 0;
}

// Turns `edge` into the other diagonal of its two triangles. Every edge keeps its number.
void Triangulation::flip(int edge) {
  const int a = next(edge);
  const int b = next(a);
  const int c = next(twin(edge));
  const int d = next(c);
  edges_[edge].from = from(d);
  edges_[twin(edge)].from = from(b);
  link(edge, b, c);
  link(twin(edge), d, a);
}

void Triangulation::restore_delaunay(std::vector<int> suspects) {
  while (!suspects.empty()) {
    const int edge = suspects.back();
    suspects.pop_back();
    if (!has_triangle(edge) || !has_triangle(twin(edge)) || is_constrained(edge)) continue;
    const GridPoint across = point(apex(twin(edge)));
    if (!in_circle(point(from(edge)), point(to(edge)), point(apex(edge)), across)) continue;
    flip(edge);
    for (const int half : {edge, twin(edge)}) {
      suspects.push_back(next(half));
      suspects.push_back(next(next(half)));
    }
  }
}

// An edge of the triangle that holds `target`.
int Triangulation::locate(GridPoint target) {
  int edge = last_located_;
  for (int inside = 0; inside < 3;) {
    if (twice_area(point(from(edge)), point(to(edge)), target) >= 0) {
      ++inside;
      edge = next(edge);
      continue;
    }
    inside = 0;
    edge = next(twin(edge));
    if (coin_() % 2 == 0) edge = next(edge);
  }
  return last_located_ = edge;
}

int Triangulation::insert(GridPoint target) {
  const int first = locate(target);
  std::vector<int> rim{first, next(first), next(next(first))};
  for (const int edge : rim) {
    if (point(from(edge)) == target) return from(edge);
  }
  int under = -1;
  for (const int edge : rim) {
    if (twice_area(point(from(edge)), point(to(edge)), target) == 0) under = edge;
  }
  const int vertex = vertex_count();
  points_.push_back(target);
  leaving_.push_back(-1);

  std::vector<int> spokes;  // From the new vertex to the start of each edge of the rim.
  if (under >= 0) {
    release(under);
    rim = {next(under), next(next(under)), next(twin(under)), next(next(twin(under)))};
    edges_[under].from = vertex;
    spokes.push_back(under);
  }
  while (spokes.size() < rim.size()) spokes.push_back(add_edge(vertex, from(rim[spokes.size()])));
  for (std::size_t i = 0; i < rim.size(); ++i) {
    link(spokes[i], rim[i], twin(spokes[(i + 1) % rim.size()]));
  }
  restore_delaunay(std::move(rim));
  return vertex;
}

// Frees `edge`, and queues the segments along it to be laid again.
void Triangulation::release(int edge) {
  for (const int half : {edge, twin(edge)}) {
    for (const int segment : std::exchange(edges_[half].segments, {})) {
      pending_.push_back({from(half), to(half), segment});
    }
  }
}

// The edge out of `start` that points at `goal`, or whose triangle the way there goes through.
int Triangulation::edge_towards(int start, int goal) const {
  int edge = leaving_[start];
  while (side_of(start, to(edge), goal) < 0 || side_of(start, apex(edge), goal) >= 0) {
    edge = twin(next(next(edge)));
  }
  return edge;
}

// Lays `stretch` as far as the first vertex on it, and queues the rest.
void Triangulation::lay(const Stretch& stretch) {
  const int first = edge_towards(stretch.from, stretch.to);
  int reached = to(first);
  if (side_of(stretch.from, stretch.to, reached) != 0) {
    std::vector<int> crossed;  // Each runs from the right of the stretch to its left.
    for (int edge = next(first);;) {
      if (is_constrained(edge)) return split_at_crossing(stretch, edge);
      crossed.push_back(edge);
      reached = apex(twin(edge));
      const int side = side_of(stretch.from, stretch.to, reached);
      if (side == 0) break;
      edge = side > 0 ? next(twin(edge)) : next(next(twin(edge)));
    }
    clear_path(stretch.from, reached, {crossed.begin(), crossed.end()});
  }
  edges_[edge_towards(stretch.from, reached)].segments.push_back(stretch.segment);
  pending_.push_back({reached, stretch.to, stretch.segment});
}

void Triangulation::split_at_crossing(const Stretch& stretch, int edge) {
  const GridPoint a = point(stretch.from);
  const GridPoint b = point(stretch.to);
  const auto before = static_cast<double>(twice_area(point(from(edge)), point(to(edge)), a));
  const auto after = static_cast<double>(twice_area(point(from(edge)), point(to(edge)), b));
  const glm::dvec2 along = glm::dvec2(b - a) * (before / (before - after));

  const std::size_t first = pending_.size();
  release(edge);
  pending_.push_back(stretch);
  const std::size_t end = pending_.size();
  last_located_ = edge;
  const int crossing = insert(a + GridPoint(std::llround(along.x), std::llround(along.y)));
  for (std::size_t i = first; i < end; ++i) {
    const int goal = std::exchange(pending_[i].to, crossing);
    pending_.push_back({crossing, goal, pending_[i].segment});
  }
}

// Sloan's method: of the edges that cross a segment, one can always be flipped.
void Triangulation::clear_path(int start, int goal, std::deque<int> crossed) {
  while (!crossed.empty()) {
    const int edge = crossed.front();
    crossed.pop_front();
    if (can_flip(edge)) flip(edge);
    if (side_of(start, goal, from(edge)) * side_of(start, goal, to(edge)) < 0) {
      crossed.push_back(edge);
    }
  }
}

}  // namespace wary
