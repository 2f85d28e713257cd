// Decides what becomes of each node, from the engines' naming conventions and the user's patterns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/import/import.h"
#include "geometry/import/model.h"

namespace wary::importer {

struct Role {
  bool kept = true;     // Whether the node's own shape is in the level.
  bool convex = false;  // Whether its convex hull stands for it.
  Surface surface;
  std::optional<std::size_t> moves_with;  // The node whose part it belongs to; perhaps itself.
  // These two borrow from the options.
  std::string_view area;
  std::string_view zone;  // The area of the volume that it marks.
  bool water = false;

  bool marks_a_volume() const { return water || !zone.empty(); }
};

// One for each node. Names in `model` must be printable already.
std::vector<Role> assign_roles(const Model& model, const ImportOptions& options,
                               std::vector<std::string>& warnings);

}  // namespace wary::importer
