#include "geometry/import/fbx/pose.h"

#include <array>

#include <glm/gtc/matrix_transform.hpp>

namespace wary::importer::fbx {
namespace {

// InheritType's values, by what becomes of the parent's scale.
constexpr double kAlongOwnAxes = 0;      // RrSs: it never shears the child.
constexpr double kAlongParentsAxes = 1;  // RSrs: the plain product of matrices.
constexpr double kLeftOut = 2;           // Rrs: it only moves the child.

glm::dmat4 moved(glm::dvec3 by) { return glm::translate(glm::dmat4{1}, by); }

// `order` is a RotationOrder.
glm::dmat4 turned(glm::dvec3 degrees, double order = 0) {
  constexpr std::array<std::string_view, 6> kOrders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
  glm::dmat4 matrix{1};
  for (const char name : kOrders[order >= 0 && order < 6 ? static_cast<int>(order) : 0]) {
    const int axis = name - 'x';
    const double angle = glm::radians(degrees[axis]);
    matrix = glm::rotate(glm::dmat4{1}, angle, glm::dmat3{1}[axis]) * matrix;
  }
  return matrix;
}

glm::dmat4 rotation_of(const Properties& model) {
  const glm::dvec3 degrees = model.vector("Lcl Rotation");
  // These two switch off the order, and the turns before and after.
  if (model.real("RotationActive", 1) == 0 || model.real("RotationSpaceForLimitOnly", 0) != 0) {
    return turned(degrees);
  }
  return turned(model.vector("PreRotation")) * turned(degrees, model.real("RotationOrder", 0)) *
         glm::transpose(turned(model.vector("PostRotation")));
}

}  // namespace

glm::dmat4 Pose::world() const { return glm::scale(unscaled, scale); }

Pose pose_of(const Properties& model, const Pose& parent) {
  const glm::dvec3 scale = model.vector("Lcl Scaling", 1);
  const glm::dvec3 hinge = model.vector("RotationPivot");
  const glm::dvec3 centre = model.vector("ScalingPivot");
  glm::dmat4 local =
      moved(model.vector("Lcl Translation") + model.vector("RotationOffset") + hinge) *
      rotation_of(model) * moved(model.vector("ScalingOffset") - hinge + centre - scale * centre);

  const double inherits = model.real("InheritType", kAlongParentsAxes);
  if (inherits != kAlongOwnAxes && inherits != kLeftOut) return {parent.world() * local, scale};
  local[3] *= glm::dvec4(parent.scale, 1);
  const glm::dvec3 above = inherits == kLeftOut ? parent.scale_above : parent.scale;
  return {parent.unscaled * local, above * scale, above};
}

glm::dmat4 geometric_transform(const Properties& model) {
  return glm::scale(
      moved(model.vector("GeometricTranslation")) * turned(model.vector("GeometricRotation")),
      model.vector("GeometricScaling", 1));
}

}  // namespace wary::importer::fbx
