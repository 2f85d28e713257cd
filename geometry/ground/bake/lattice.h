// The ground of a tile as points: a node for each floor in each column of a square lattice, linked
// to those beside it that the walker can step to and back from.
#pragma once

#include <ranges>

#include "geometry/ground/bake/site.h"

namespace wary::bake {

using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = 0;

struct Node {
  enum class State : std::uint8_t {
    kFree,
    kTooTight,   // The body does not fit.
    kOnTheEdge,  // It is too near a ledge.
    kLeftOut,    // It would join two places that a step does not.
  };

  float y = 0;
  float ceiling = kInfinity;
  Vec2 gradient{0};
  float high = 0;  // The highest of it and the eight that it is linked with.
  float gap = 0;   // Metres that the body has to spare sideways, up to about a cell.
  std::array<NodeId, 4> links{};
  NodeId below = kNoNode;  // In its column.
  glm::vec<2, std::int8_t> column{0};
  State state = State::kFree;
  bool over_a_crack = false;
  AreaId area = kPlainArea;

  bool is_free() const { return state == State::kFree; }
};

class Lattice {
 public:
  // Columns go from kFirst to kLast on each axis, and the tile's own from 0 to Tiling::kCells.
  static constexpr int kFirst = -kApron;
  static constexpr int kLast = Tiling::kCells + kApron;
  // Surfaces that may lie over one another, on average. A tile with more has no ground.
  static constexpr std::size_t kMostLayers = 512;

  explicit Lattice(Site& site);

  // Finds the nodes and links them.
  Chore sample();

  Node& operator[](NodeId id) { return nodes_[id]; }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  bool has_areas() const { return has_areas_; }
  NodeId end() const { return nodes_.size(); }  // They start at 1. kNoNode is never free.

  static bool has_column(glm::ivec2 column) {
    return std::min(column.x, column.y) >= kFirst && std::max(column.x, column.y) <= kLast;
  }
  NodeId top_of(glm::ivec2 column) const { return tops_[index_of(column)]; }
  // Takes the nodes over `y` out of the column, and returns its new top.
  NodeId cut_down(glm::ivec2 column, float y) {
    NodeId& top = tops_[index_of(column)];
    while (nodes_[top].y > y) top = nodes_[top].below;
    return top;
  }
  // The node there that is nearest to `y`, within `most`.
  NodeId find(glm::ivec2 column, float y, float most) const;
  // Adds one, in place of any that is within a body's height of it.
  NodeId insert(glm::ivec2 column, float y);

  Vec2 position(const Node& node) const { return Vec2(node.column) * site_.cell; }
  // How much of the difference in height between two neighbours their slopes do not explain.
  float step_between(const Node& from, const Node& to, int way) const;

  // These call `visit(id)` for each node that there is now, and pause between them.
  template <class Visit>
  Chore for_each(Visit visit) {
    for (NodeId first = 1, last = end(); first < last; first += kAtOnce) {
      visit_all(std::views::iota(first, std::min(last, first + kAtOnce)), visit);
      co_yield site_.take_effort();
    }
  }
  // Only those with a step or a missing link among the eight round them.
  template <class Visit>
  Chore for_each_unusual(Visit visit) {
    for (std::size_t first = 0, last = unusual_.size(); first < last; first += kAtOnce) {
      const auto id_at = [this](std::size_t i) { return unusual_[i]; };
      visit_all(
          std::views::iota(first, std::min(last, first + kAtOnce)) | std::views::transform(id_at),
          visit);
      co_yield site_.take_effort();
    }
  }

 private:
  static constexpr NodeId kAtOnce = 64;
  static constexpr int kSide = kLast - kFirst + 1;

  struct Sample {
    float y;
    std::uint32_t plane;
    std::uint32_t next;  // In its column.
  };
  struct Plane {
    Vec2 gradient;
    bool is_ground;
    AreaId area;
    float hides;  // Metres of water under it.
  };

  static int index_of(glm::ivec2 column) { return (column.y - kFirst) * kSide + column.x - kFirst; }
  template <class Ids, class Visit>
  void visit_all(const Ids& ids, Visit& visit) {
    for (const NodeId id : ids) visit(id);
    site_.spend(4);
  }

  void rasterise(const Face& face);
  void stack_row(int z);
  bool has_small_steps(const Node& from, const Node& to);
  bool can_step(const Node& from, const Node& to, int way);
  void link(NodeId id, int way);
  // Returns whether it is unusual.
  bool find_high(Node& node) const;

  Site& site_;
  std::vector<Node> nodes_;
  std::vector<NodeId> tops_;  // By column.
  std::vector<NodeId> unusual_;
  bool has_areas_ = false;

  // Scaffolding. The first sample is no sample.
  std::vector<Sample> samples_;
  std::vector<std::uint32_t> first_samples_;  // By column.
  std::vector<Plane> planes_;
  std::vector<Sample> stack_;
};

}  // namespace wary::bake
