// Where a model stands, in the file's own axes and unit.
#pragma once

#include <glm/mat4x4.hpp>

#include "geometry/import/fbx/objects.h"

namespace wary::importer::fbx {

// Scale is kept apart, because a child may take its parent's in three ways.
struct Pose {
  glm::dmat4 unscaled{1};
  glm::dvec3 scale{1};
  glm::dvec3 scale_above{1};  // What `scale` would be without the model's own.

  glm::dmat4 world() const;
};

Pose pose_of(const Properties& model, const Pose& parent);

// Places a model's geometry within it. Neither its children nor its pose in a game include this.
glm::dmat4 geometric_transform(const Properties& model);

}  // namespace wary::importer::fbx
