// A game's axes and unit of length, and the conversion between them and Wary's own (vec.h).
#pragma once

#include <optional>
#include <string_view>

#include "geometry/vec.h"

namespace wary {

enum class UpAxis { kY, kZ };

// Axes map as each engine's glTF importer maps them, so an exported point lands where the engine
// has it. Wary's (x, y, z) is (-x, y, z) in Unity, (x, z, y) in Unreal and (x, -z, y) in Doom.
struct Frame {
  UpAxis up = UpAxis::kY;
  bool left_handed = false;
  float units_per_meter = 1;

  bool operator==(const Frame&) const = default;

  // "in" goes from this frame to Wary's, "out" comes back. Directions keep their length.
  Vec3 direction_in(Vec3 v) const {
    if (up == UpAxis::kY) return {left_handed ? negated(v.x) : v.x, v.y, v.z};
    return {v.x, v.z, left_handed ? v.y : negated(v.y)};
  }
  Vec3 direction_out(Vec3 v) const {
    if (up == UpAxis::kY) return direction_in(v);
    return {v.x, left_handed ? v.z : negated(v.z), v.y};
  }
  float length_in(float units) const { return units / units_per_meter; }
  float length_out(float meters) const { return meters * units_per_meter; }
  // For velocities and offsets too.
  Vec3 point_in(Vec3 point) const { return direction_in(point) / units_per_meter; }
  Vec3 point_out(Vec3 point) const { return direction_out(point) * units_per_meter; }

  Transform transform_in(const Transform& transform) const;
  Transform transform_out(const Transform& transform) const;
  Box box_out(const Box& box) const;

 private:
  static float negated(float x) { return 0.0F - x; }  // Unlike -x, never yields -0.
};

inline constexpr Frame kWaryFrame{};
inline constexpr Frame kGodotFrame{};
inline constexpr Frame kUnityFrame{UpAxis::kY, true, 1};
inline constexpr Frame kUnrealFrame{UpAxis::kZ, true, 100};
inline constexpr Frame kDoomFrame{UpAxis::kZ, false, 32};

// "godot", "unity", "unreal" or "doom".
std::optional<Frame> frame_named(std::string_view name);

}  // namespace wary
