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
  packed_.clear();
  reach_ = 0;
  for (const EntityIndex::Layer& layer : index_->layers()) {
    const auto wants = [&](const Search& search) { return layer.may_hold_any(search.view); };
    if (std::none_of(group.begin(), group.end(), wants)) continue;
    const Sieve reach{Vec3(0), leader.sieve_in(layer).radius};
    reach_ = std::max(reach_, reach.radius);
    const Box box = centres.grown(reach.bounds().max);
    const auto leaves = layer.tree.leaves_in(box, leader.most_leaves());
    crowded_ = !leaves;
    if (crowded_) return;
    packed_.add(layer.tree.leaves(), *leaves, layer.figures.data() - index_->figures().data(), box);
  }
  crowded_ = false;
  for (const std::uint32_t place : packed_.places()) prefetch(&index_->figures()[place]);
}

std::span<Nearby> touching(const EntityIndex& index, Vec3 centre, float radius, std::uint32_t most,
                           Slot except) {
  static const Relations kNone;
  thread_local Neighbourhood neighbourhood;
  const std::array searches{
      EntityIndex::Search{EntityIndex::Search::For::kTouch, centre, radius, most, {kNone, 0}}};
  const auto touches = [&](const Figure& other, float distance_squared) {
    return (other.slot != except) & other.touches(centre, radius, distance_squared);
  };
  neighbourhood.begin(index, searches);
  const std::span<Nearby> found = neighbourhood.find(0, touches).bodies;
  return found.first(std::min<std::size_t>(found.size(), most));
}

}  // namespace wary
