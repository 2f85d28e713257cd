#include "geometry/ground/bake/lattice.h"

#include <algorithm>
#include <tuple>

#include "geometry/trace/sweep.h"

namespace wary::bake {
namespace {

constexpr double kOverlap = 1e-5;  // Cells. No column falls between two faces that share an edge.

// The columns from `low` to `high`, in cells.
std::pair<int, int> columns_between(double low, double high) {
  return {static_cast<int>(std::ceil(std::clamp(low - kOverlap, 1.0 * Lattice::kFirst, 1e3))),
          static_cast<int>(std::floor(std::clamp(high + kOverlap, -1e3, 1.0 * Lattice::kLast)))};
}

}  // namespace

Lattice::Lattice(Site& site)
    : site_(site),
      nodes_(1, {.y = -kInfinity, .state = Node::State::kLeftOut}),
      tops_(std::size_t{kSide} * kSide),
      samples_(1),
      first_samples_(tops_.size()) {
  samples_.reserve(2 * tops_.size());
}

void Lattice::rasterise(const Face& face) {
  const double cell = site_.cell;
  const auto [first_row, last_row] =
      columns_between(face.bounds.min.z / cell, face.bounds.max.z / cell);
  if (first_row > last_row) return;
  const std::optional<Triangle> floor = face.is_water() ? site_.gait.floor_in(face) : face.corners;
  if (!floor) return;
  const Box bounds = bounds_of(*floor);
  std::array<glm::dvec3, 3> corners{};
  for (int i = 0; i < 3; ++i) corners[i] = glm::dvec3((*floor)[i]) / glm::dvec3(cell, 1, cell);
  const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  if (normal.y == 0) return;
  const glm::dvec2 rise = glm::dvec2(normal.x, normal.z) / -normal.y;  // Across a cell.
  const auto plane = static_cast<std::uint32_t>(planes_.size());
  planes_.push_back({rise / cell, site_.is_ground(face), face.area,
                     face.is_water() ? bounds.min.y - face.bounds.min.y + Waters::kSeam : 0});
  has_areas_ = has_areas_ || face.area != kPlainArea;

  for (int z = first_row; z <= last_row; ++z) {
    double low = kInfinity;
    double high = -kInfinity;
    for (int i = 0, before = 2; i < 3; before = i++) {
      const glm::dvec3 a = corners[before];
      const glm::dvec3 b = corners[i];
      if (a.z == b.z || z < std::min(a.z, b.z) - kOverlap || z > std::max(a.z, b.z) + kOverlap)
        continue;
      const double x = a.x + (b.x - a.x) * std::clamp((z - a.z) / (b.z - a.z), 0.0, 1.0);
      low = std::min(low, x);
      high = std::max(high, x);
    }
    const auto [first, last] = columns_between(low, high);
    const double at_zero = corners[0].y + rise.y * (z - corners[0].z) - rise.x * corners[0].x;
    for (int x = first; x <= last; ++x) {
      const float y =
          std::clamp(static_cast<float>(at_zero + rise.x * x), bounds.min.y, bounds.max.y);
      const auto sample = static_cast<std::uint32_t>(samples_.size());
      samples_.push_back({y, plane, std::exchange(first_samples_[index_of({x, z})], sample)});
    }
  }
}

// A surface is a node if it is ground, and has a body's height over it.
void Lattice::stack_row(int z) {
  const float headroom = site_.walker.capsule.height - 2 * kGraze;
  std::size_t taken = 0;
  for (int x = kFirst; x <= kLast; ++x) {
    stack_.clear();
    for (std::uint32_t i = first_samples_[index_of({x, z})]; i != 0; i = samples_[i].next) {
      stack_.push_back(samples_[i]);
    }
    if (stack_.size() > 1) {
      std::ranges::sort(stack_, {}, [&](const Sample& sample) {
        const AreaId area = planes_[sample.plane].area;
        const float y = area == kDeepWater ? sample.y : Gait::precedence(sample.y, area);
        return std::tuple(-y, -area, sample.plane);
      });
    }
    taken += stack_.size();
    NodeId above = kNoNode;
    float ceiling = kInfinity;
    float drowned_to = kInfinity;
    for (const Sample& sample : stack_) {
      const Plane& plane = planes_[sample.plane];
      const bool roomy = ceiling - sample.y >= headroom;
      if (roomy && plane.is_ground && sample.y < drowned_to) {
        (above == kNoNode ? tops_[index_of({x, z})] : nodes_[above].below) = end();
        above = end();
        nodes_.push_back({.y = sample.y,
                          .ceiling = ceiling,
                          .gradient = plane.gradient,
                          .column = {x, z},
                          .area = plane.area});
      }
      ceiling = sample.y;
      if (plane.hides > 0) drowned_to = std::min(drowned_to, sample.y - plane.hides);
    }
  }
  site_.spend(2 + static_cast<Effort>(taken) / 3);
}

float Lattice::step_between(const Node& from, const Node& to, int way) const {
  const float a = glm::dot(from.gradient, Vec2(kWays[way])) * site_.cell;
  const float b = glm::dot(to.gradient, Vec2(kWays[way])) * site_.cell;
  return std::max(0.0F, std::abs(to.y - from.y - (a + b) / 2) - std::abs(a - b) / 2);
}

// A large body's cell may span several stairs.
bool Lattice::has_small_steps(const Node& from, const Node& to) {
  const int strides = std::min(static_cast<int>(std::ceil(site_.cell / site_.gait.stride())), 16);
  float y = from.y;
  for (int i = 1; i < 2 * strides; ++i) {
    const Vec2 point = glm::mix(position(from), position(to), 0.5F * i / strides);
    const auto footing = site_.probe(point, y - site_.climb, y + site_.climb);
    if (!footing || footing->too_steep) return false;
    y = footing->height;
  }
  return std::abs(to.y - y) <= site_.climb;
}

bool Lattice::can_step(const Node& from, const Node& to, int way) {
  const float rise = std::abs(to.y - from.y);
  if (rise <= site_.climb) return true;
  if (rise > site_.climb + site_.cell * site_.gait.gradient()) return false;
  return step_between(from, to, way) <= site_.climb || has_small_steps(from, to);
}

NodeId Lattice::find(glm::ivec2 column, float y, float most) const {
  NodeId nearest = kNoNode;
  if (!has_column(column)) return nearest;
  for (NodeId id = top_of(column); id != kNoNode && nodes_[id].y >= y - most;
       id = nodes_[id].below) {
    if (nodes_[id].y > y + most) continue;
    most = std::abs(nodes_[id].y - y);
    nearest = id;
  }
  return nearest;
}

void Lattice::link(NodeId id, int way) {
  const Node& node = nodes_[id];
  const glm::ivec2 column = glm::ivec2(node.column) + kWays[way];
  if (!has_column(column)) return;
  // Most often it is the top one there, or the next below what the node above this has linked to.
  const Node& before = nodes_[id - 1];
  NodeId other = before.below == id ? nodes_[before.links[way]].below : top_of(column);
  if (nodes_[other].y != node.y) {
    other = find(column, node.y, site_.climb + site_.cell * site_.gait.gradient());
  }
  if (other == kNoNode || nodes_[other].links[opposite_way(way)] != kNoNode ||
      !can_step(node, nodes_[other], way)) {
    return;
  }
  nodes_[id].links[way] = other;
  nodes_[other].links[opposite_way(way)] = id;
}

bool Lattice::find_high(Node& node) const {
  float low = node.y;
  float high = node.y;
  for (int way = 0; way < 4; ++way) {
    const Node& next = nodes_[node.links[way]];
    const float left = nodes_[next.links[left_way(way)]].y;
    const float right = nodes_[next.links[right_way(way)]].y;
    low = std::min(std::min(low, next.y), std::min(left, right));
    high = std::max(std::max(high, next.y), std::max(left, right));
  }
  node.high = high;
  const float by_slope = site_.cell * (std::abs(node.gradient.x) + std::abs(node.gradient.y));
  return std::max(high - node.y, node.y - low) > by_slope + kSkin;
}

NodeId Lattice::insert(glm::ivec2 column, float y) {
  const float height = site_.walker.capsule.height;
  const NodeId id = end();
  nodes_.push_back({.y = y, .column = column});
  NodeId* place = &tops_[index_of(column)];
  for (; nodes_[*place].y >= y + height; place = &nodes_[*place].below) {
    nodes_[id].ceiling = nodes_[*place].y;
  }
  for (; nodes_[*place].y > y - height; *place = nodes_[*place].below) {
    Node& replaced = nodes_[*place];
    replaced.state = Node::State::kLeftOut;
    for (int way = 0; way < 4; ++way) {
      nodes_[std::exchange(replaced.links[way], kNoNode)].links[opposite_way(way)] = kNoNode;
    }
  }
  nodes_[id].below = std::exchange(*place, id);
  for (int way = 0; way < 4; ++way) link(id, way);
  find_high(nodes_[id]);
  unusual_.push_back(id);
  for (const NodeId next : nodes_[id].links) {
    if (next == kNoNode) continue;
    find_high(nodes_[next]);
    for (const NodeId beyond : nodes_[next].links) {
      if (beyond != kNoNode) find_high(nodes_[beyond]);
    }
  }
  return id;
}

Chore Lattice::sample() {
  constexpr std::size_t kFacesAtOnce = 2048;  // Samples and faces.
  std::size_t counted = 0;
  std::size_t faces = 0;
  for (const Face& face : site_.faces()) {
    rasterise(face);
    if (samples_.size() > kMostLayers * tops_.size()) co_return;
    faces += 4;
    if (samples_.size() + faces < counted + kFacesAtOnce) continue;
    co_yield static_cast<Effort>(samples_.size() + faces - counted) / 16;
    counted = samples_.size() + faces;
  }
  nodes_.reserve(samples_.size() + 256);
  for (int z = kFirst; z <= kLast; ++z) {
    stack_row(z);
    co_yield site_.take_effort();
  }
  samples_ = {};

  const auto link_ahead = [this](NodeId id) {
    link(id, 0);
    link(id, 1);
  };
  for (Chore part = for_each(link_ahead); part.resume();) co_yield 4 + part.spent();
  const auto look_round = [this](NodeId id) {
    if (find_high(nodes_[id])) unusual_.push_back(id);
  };
  for (Chore part = for_each(look_round); part.resume();) co_yield 3 + part.spent();
}

}  // namespace wary::bake
