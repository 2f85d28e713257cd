#include "geometry/frame.h"

namespace wary {
namespace {

// Takes a direction in `frame` to Wary's. It only swaps and flips axes, so its transpose undoes it.
glm::mat3 axes_in(const Frame& frame) {
  return {frame.direction_in({1, 0, 0}), frame.direction_in({0, 1, 0}),
          frame.direction_in({0, 0, 1})};
}

}  // namespace

Transform Frame::transform_in(const Transform& transform) const {
  const glm::mat3 axes = axes_in(*this);
  return {axes * transform.linear * glm::transpose(axes), point_in(transform.offset)};
}

Transform Frame::transform_out(const Transform& transform) const {
  const glm::mat3 axes = axes_in(*this);
  return {glm::transpose(axes) * transform.linear * axes, point_out(transform.offset)};
}

Box Frame::box_out(const Box& box) const {
  Box converted;
  if (box.empty()) return converted;
  converted.add(point_out(box.min));
  converted.add(point_out(box.max));
  return converted;
}

std::optional<Frame> frame_named(std::string_view name) {
  if (name == "godot") return kGodotFrame;
  if (name == "unity") return kUnityFrame;
  if (name == "unreal") return kUnrealFrame;
  if (name == "doom") return kDoomFrame;
  return std::nullopt;
}

}  // namespace wary
