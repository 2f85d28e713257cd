#include "geometry/air/front.h"

#include <algorithm>

namespace wary {
namespace {

// On the distance that is left. In three dimensions very many ways are nearly the shortest, and
// without this it would try them all.
constexpr float kHaste = 1.2F;
// Empty blocks go first, by this share of the whole distance and at most by a tile's width. They
// need no bake, so a long flight keeps to them rather than to the ground.
constexpr float kHeadStart = 0.04F;

}  // namespace

AirFront::AirFront(AirGraph& graph, const AirSpan& bounds, const AirApproach& root, Vec3 target)
    : graph_(graph),
      bounds_(bounds),
      target_(target),
      head_start_(std::min(kHeadStart * glm::distance(root.point, target),
                           AirBlock::kTileSteps * graph.lattice().step().x)),
      visits_(graph.cell_count()) {
  visits_[root.cell] = {nearest_in(graph.lattice().box(graph.cell(root.cell).span), root.point), 0,
                        0};
  push({0, root.cell});
}

std::size_t AirFront::bytes() const {
  return visits_.capacity() * sizeof(Visit) + ways_.capacity() * sizeof(Way);
}

// Where the body may be, and what it costs to get there, are decided by these two alone.
bool AirFront::admits(const AirSpan& span) const { return span.steps_to(bounds_) == 0; }

AirFront::Visit AirFront::visit(AirCellId from, const AirSpan& to, bool is_in_a_tile) const {
  const Visit& last = visits_[from];
  const Box portal = graph_.lattice().box(to.facing(graph_.cell(from).span));
  const Vec3 at = crossing(portal, last.at, target_);
  const float cost = last.cost + glm::distance(last.at, at);
  const float delay = is_in_a_tile ? head_start_ : 0;
  return {at, cost, cost + kHaste * glm::distance(at, target_) + delay, from};
}

void AirFront::push(const Way& way) {
  ways_.push_back(way);
  std::push_heap(ways_.begin(), ways_.end());
}

void AirFront::offer_cell(AirCellId from, AirCellId to) {
  const AirSpan& span = graph_.cell(to).span;
  if (visits_[to].is_settled || !admits(span)) return;
  ++offers_;
  const Visit next = visit(from, span, graph_.cell(to).region->tile != nullptr);
  if (next.estimate >= visits_[to].estimate) return;
  visits_[to] = next;
  push({next.estimate, to});
}

void AirFront::offer_block(AirCellId from, const AirBlock& block) {
  if (!admits(block.span())) return;
  if (const AirRegion* known = graph_.surveyed(block); known != nullptr && !known->is_split())
    return enter(from, *known);
  ++offers_;
  push({visit(from, block.span(), block.level == 0 && !graph_.is_empty(block)).estimate, from,
        block});
}

void AirFront::settle(AirCellId cell) {
  visits_[cell].is_settled = true;
  extent_.add(graph_.lattice().box(graph_.cell(cell).region->block.span()));
  graph_.for_each_way_from(
      cell, [&](AirCellId to) { offer_cell(cell, to); },
      [&](const AirBlock& block) { offer_block(cell, block); });
}

void AirFront::enter(AirCellId from, const AirRegion& region) {
  const AirSpan& span = graph_.cell(from).span;
  for (int i = 0; i < 8 && region.is_split(); ++i) {
    const AirBlock child = region.block.child(i);
    if (span.steps_to(child.span()) == 0) offer_block(from, child);
  }
  for (AirCellId to = region.first_cell; to < region.first_cell + region.cell_count; ++to) {
    if (span.steps_to(graph_.cell(to).span) == 0) offer_cell(from, to);
  }
  offers_ += region.cell_count / 16;
}

AirFront::Step AirFront::step() {
  const Way way = ways_.front();
  const AirRegion* region = way.block ? graph_.survey(*way.block) : nullptr;
  if (way.block && region == nullptr) return {.awaits_tile = true};
  std::pop_heap(ways_.begin(), ways_.end());
  ways_.pop_back();
  if (visits_.size() < graph_.cell_count()) visits_.resize(2 * graph_.cell_count());
  offers_ = 0;
  const bool settles = !way.block && !visits_[way.cell].is_settled;
  if (way.block) enter(way.cell, *region);
  if (settles) settle(way.cell);
  return {1 + offers_, settles ? way.cell : kNoCell};
}

float AirFront::cost_to_meet(const AirFront& other, AirCellId cell) const {
  if (cell >= std::min(visits_.size(), other.visits_.size())) return kInfinity;
  const Visit& own = visits_[cell];
  const Visit& its = other.visits_[cell];
  return own.cost + glm::distance(own.at, its.at) + its.cost;
}

void AirFront::trace_back(AirCellId cell, std::vector<AirSpan>& spans) const {
  for (; cell != kNoCell; cell = visits_[cell].last) spans.push_back(graph_.cell(cell).span);
}

}  // namespace wary
