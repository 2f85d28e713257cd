// The surfaces of a mesh of water, however its faces are wound.
#pragma once

#include <optional>

#include "geometry/import/volumes/pieces.h"

namespace wary::importer {

// A connected surface, in Wary's frame. A waterfall parts two.
struct Pool {
  const Mesh* mesh;  // Borrowed.
  Piece surface;
  Plot plot;
  std::optional<float> bottom;  // Of a solid. A sheet goes down to the ground.
};

// `mesh` is in `frame`. Returns whether it has any.
bool add_pools(const Mesh& mesh, const Frame& frame, std::vector<Pool>& pools);

}  // namespace wary::importer
