#pragma once

#include <cstdint>
#include <limits>

namespace wary {

// The game's own name for an entity. 0 is an id like any other.
using EntityId = std::uint64_t;

// Where a world keeps an entity. Reused after a despawn.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = std::numeric_limits<Slot>::max();

// One entity, and never another that is given its id or its slot later.
struct EntityRef {
  Slot slot = kNoSlot;
  std::uint32_t generation = 0;

  bool operator==(const EntityRef&) const = default;
};

}  // namespace wary
