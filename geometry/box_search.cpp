#include "geometry/box_search.h"

// Highway includes this file again for each kind of vector unit.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/box_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wary::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Breadth first, so that a whole level's nodes are on their way from memory at once.
std::optional<std::span<const std::uint32_t>> search_boxes(
    std::span<const std::vector<BoxLanes>> levels, const Box& box, std::size_t most,
    std::vector<std::uint32_t>& queue) {
  constexpr std::size_t kFan = Lanes::kCount;
  constexpr std::size_t kNodesInCache = 512;  // A level this small needs no prefetching.
  const hn::CappedTag<float, kFan> tag;
  const hn::RebindToUnsigned<decltype(tag)> words;
  const Box wanted = box;  // A copy stays in registers while the queue is written.
  std::size_t next = 0;
  std::size_t end = 1;
  queue[0] = 0;
  for (std::size_t level = levels.size(); level-- > 0 && next < end;) {
    if (const std::size_t needed = end + kFan * (end - next); needed > queue.size()) {
      queue.resize(2 * needed);
    }
    std::uint32_t* const places = queue.data();
    const BoxLanes* const nodes = levels[level].data();
    if (levels[level].size() > kNodesInCache) {
      for (std::size_t i = next; i < end; ++i) prefetch(nodes + places[i]);
    }
    std::uint32_t* children = places + end;
    for (; next < end; ++next) {
      const std::uint32_t place = places[next];
      const BoxLanes& node = nodes[place];
      for (std::size_t lane = 0; lane < kFan; lane += hn::Lanes(tag)) {
        const auto overlap = [&](const Lanes& low, const Lanes& high, float min, float max) {
          return hn::And(hn::Load(tag, low.data() + lane) <= hn::Set(tag, max),
                         hn::Set(tag, min) <= hn::Load(tag, high.data() + lane));
        };
        const auto met =
            hn::And(hn::And(overlap(node.low.x, node.high.x, wanted.min.x, wanted.max.x),
                            overlap(node.low.y, node.high.y, wanted.min.y, wanted.max.y)),
                    overlap(node.low.z, node.high.z, wanted.min.z, wanted.max.z));
        const auto indices = hn::Iota(words, 0) + hn::Set(words, place * kFan + lane);
        hn::StoreU(hn::Compress(indices, hn::RebindMask(words, met)), words, children);
        children += hn::CountTrue(tag, met);
      }
    }
    end = children - places;
    if (end - next > most) return std::nullopt;
  }
  return std::span(queue).subspan(next, end - next);
}

}  // namespace wary::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wary {

HWY_EXPORT(search_boxes);

std::optional<std::span<const std::uint32_t>> search_boxes(
    std::span<const std::vector<BoxLanes>> levels, const Box& box, std::size_t most,
    std::vector<std::uint32_t>& queue) {
  return HWY_DYNAMIC_DISPATCH(search_boxes)(levels, box, most, queue);
}

}  // namespace wary
#endif
