// BoxTree's search, on the widest vectors that the processor has.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/lanes.h"

namespace wary {

// As BoxTree::overlapping_at_most(), for a tree that is not empty. The answer lies in `queue`.
std::optional<std::span<const std::uint32_t>> search_boxes(
    std::span<const std::vector<BoxLanes>> levels, const Box& box, std::size_t most,
    std::vector<std::uint32_t>& queue);

}  // namespace wary
