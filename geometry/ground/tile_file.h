// A store's tiles as bytes, for this kind of machine and this version of the bake alone.
#pragma once

#include <string>
#include <string_view>

#include "geometry/ground/tile_store.h"

namespace wary {

std::string pack_tiles(const TileStore& store);

// Adds them to the store for their size, as far as there is memory, and returns that store. Null,
// with nothing added, if they are outdated or make no sense.
std::shared_ptr<TileStore> unpack_tiles(std::string_view bytes, TileStores& stores);

}  // namespace wary
