#include "jobs/world/neighbourhood.h"

namespace wary {
namespace {

// How much wider than the radius of its searches a group may stand. Metres.
constexpr float kSpread = 12;

}  // namespace

void Neighbourhood::gather_from(std::size_t first) {
  const Search& leader = searches_[first];
  Box centres{leader.centre, leader.centre};
  for (group_end_ = first + 1; group_end_ < searches_.size(); ++group_end_) {
    const Search& next = searches_[group_end_];
    Box wider = centres;
    wider.add(next.centre);
    const Vec3 size = wider.size();
    if (std::max({size.x, size.y, size.z}) > leader.radius + kSpread || !next.is_like(leader))
      break;
    centres = wider;
  }

  const auto group = searches_.subspan(first, group_end_ - first);
  count_ = 0;
  reach_squared_ = 0;
  for (const EntityIndex::Layer& layer : index_->layers()) {
    const auto wants = [&](const Search& search) { return layer.may_hold_any(search.view); };
    if (std::none_of(group.begin(), group.end(), wants)) continue;
    const EntityIndex::Sphere reach{Vec3(0), leader.sphere_in(layer).radius};
    reach_squared_ = std::max(reach_squared_, reach.radius_squared());
    const Box box = centres.grown(reach.bounds().max);
    const auto leaves = layer.tree.leaves_in(box, leader.most_leaves());
    crowded_ = !leaves;
    if (crowded_) return;
    pack(layer, *leaves, box);
  }
  crowded_ = false;
  for (std::size_t i = count_; i % Lanes::kCount != 0; ++i) {
    centres_[i / Lanes::kCount].set(i % Lanes::kCount, Vec3(kInfinity));
  }
}

void Neighbourhood::pack(const EntityIndex::Layer& layer, BoxTree::Places leaves, const Box& box) {
  if (const std::size_t blocks = count_ / Lanes::kCount + leaves.size() + 2;
      blocks > centres_.size()) {
    centres_.resize(blocks);
    distances_.resize(blocks);
    figures_.resize(blocks * Lanes::kCount);
    passed_.resize(blocks * Lanes::kCount);
  }
  std::uint32_t* end = passed_.data();
  for (const std::uint32_t leaf : leaves) {
    const PointLanes& points = layer.tree.leaf(leaf);
    end = list_lanes(BoxLanes{points, points}.overlapping(box), leaf * Lanes::kCount, end);
  }
  for (const std::uint32_t place : std::span(passed_.data(), end)) {
    centres_[count_ / Lanes::kCount].set(
        count_ % Lanes::kCount, layer.tree.leaf(place / Lanes::kCount).get(place % Lanes::kCount));
    figures_[count_++] = &layer.figures[place];
    prefetch(&layer.figures[place]);
  }
}

void sort_nearest_first(std::vector<Nearby>& found) {
  const std::size_t count = found.size();
  if (count <= Lanes::kCount) {
    Lanes distances = kInfinity;
    for (std::size_t i = 0; i < count; ++i) distances[i] = found[i].distance_squared;
    std::array<Nearby, Lanes::kCount> sorted;
    unsigned taken = 0;
    for (const Nearby& each : found) {
      const unsigned nearer = count_lanes((distances < each.distance_squared).bits());
      sorted[nearer] = each;
      taken |= 1U << nearer;
    }
    if (taken + 1 == 1U << count) {  // Otherwise two are equally far.
      for (std::size_t i = 0; i < count; ++i) found[i] = sorted[i];
      return;
    }
  }
  std::sort(found.begin(), found.end());
}

}  // namespace wary
