// One end of a search: A* over the graph's cells, toward a point. Each cell is entered at one
// place, where the way from the last to that point would cross into it.
//
// A block is looked into only when it is the best way on, so few tiles are baked in vain.
#pragma once

#include "geometry/air/graph.h"

namespace wary {

class AirFront {
 public:
  static constexpr AirCellId kNoCell = ~0U;

  struct Step {
    Effort effort = 0;
    AirCellId settled = kNoCell;
    bool awaits_tile = false;
  };

  // The graph outlives it. It keeps to cells that reach into `bounds`.
  AirFront(AirGraph& graph, const AirSpan& bounds, const AirApproach& root, Vec3 target);

  // How many ways on it has yet to try. With none, it has been to all that it can reach.
  std::size_t breadth() const { return ways_.size(); }
  Step step();

  // Of the best way on, to its target.
  float estimate() const { return ways_.empty() ? kInfinity : ways_.front().estimate; }
  // From its root to the other's, by way of a cell. Infinite unless both have reached that.
  float cost_to_meet(const AirFront& other, AirCellId cell) const;
  // Appends the cells from one that it has reached back to its root.
  void trace_back(AirCellId cell, std::vector<AirSpan>& spans) const;
  const Box& extent() const { return extent_; }  // Of the blocks that it has been in.
  std::size_t bytes() const;

 private:
  struct Visit {
    Vec3 at{0};
    float cost = kInfinity;
    float estimate = kInfinity;  // Of the whole way.
    AirCellId last = kNoCell;
    bool is_settled = false;
  };
  struct Way {
    float estimate;
    AirCellId cell;
    std::optional<AirBlock> block;  // Absent: it leads to the cell, and otherwise from it.

    bool operator<(const Way& other) const { return estimate > other.estimate; }
  };

  bool admits(const AirSpan& span) const;
  Visit visit(AirCellId from, const AirSpan& to, bool is_in_a_tile) const;
  void offer_cell(AirCellId from, AirCellId to);
  void offer_block(AirCellId from, const AirBlock& block);
  void push(const Way& way);
  void settle(AirCellId cell);
  void enter(AirCellId from, const AirRegion& region);

  AirGraph& graph_;
  const AirSpan bounds_;
  const Vec3 target_;
  const float head_start_;     // Metres.
  std::vector<Visit> visits_;  // By cell.
  std::vector<Way> ways_;      // A heap.
  Box extent_;
  Effort offers_ = 0;  // In this step.
};

}  // namespace wary
