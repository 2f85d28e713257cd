// The one way in for a client's numbers: each is checked in the game's units, then converted to
// Wary's frame. What is wrong throws a Refusal that gives the field's path.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "geometry/frame.h"
#include "jobs/world/settings.h"
#include "service/wire/limits.h"
#include "service/wire/path.h"
#include "wary/v1/level.pb.h"

// A proto3 optional field as a std::optional.
#define WARY_GIVEN(message, field) \
  ((message).has_##field() ? std::optional((message).field()) : std::nullopt)

namespace wary::wire {

using Floats = google::protobuf::RepeatedField<float>;

// A range in Wary's units, and what sets its upper end, if a flag or another field does.
struct Bounds {
  Bounds(Range allowed, const char* source = nullptr) : range(allowed), set_by(source) {}

  Range range;
  const char* set_by;
};

float read_number(float value, const Bounds& bounds, const Path& path);
std::uint32_t read_count(std::uint32_t value, const Bounds& bounds, const Path& path);
const std::string& read_text(const std::string& text, const Path& path);  // May be empty.
const std::string& read_name(const std::string& name, const Path& path);  // May not.

// For the rules that tie two settings together. `value` and `least` are in the game's units.
[[noreturn]] void refuse_under(double value, double least, const char* set_by, const Path& path);
void expect_product(std::uint32_t first, std::uint32_t second, const char* names,
                    const Bounds& bounds, const Path& path);
void expect_together(int rows, int most, const char* names, const Path& path);

// Refuses `numbers` unless they are xyz for each of `rows`, as many as `other` has.
void expect_xyz(const Floats& numbers, std::size_t rows, const Path& path, const char* other);

inline Vec3 xyz_row(const float* numbers, std::size_t row) {
  return {numbers[3 * row], numbers[3 * row + 1], numbers[3 * row + 2]};
}

// The unit vector along a finite `v` of any size; zero for zero.
inline Vec3 normalised(Vec3 v) {
  const glm::dvec3 wide(v);  // No float's square overflows or vanishes as a double.
  const double length_squared = glm::dot(wide, wide);
  if (!(length_squared > 0)) return Vec3(0);
  const glm::dvec3 unit = wide * (1 / std::sqrt(length_squared));
  // Jobs take denormals for zero, and atan2 of two of them is then NaN.
  const auto flushed = [](double part) { return std::abs(part) < 1e-18 ? 0 * part : part; };
  return Vec3(flushed(unit.x), flushed(unit.y), flushed(unit.z));
}

// For whatever depends on a level's frame or the server's limits.
class Reader {
 public:
  // `limits` outlives this.
  Reader(const Frame& frame, const ServerLimits& limits)
      : frame_(frame), limits_(&limits), reach_(frame.length_out(limits.world.max_coordinate)) {}

  const Frame& frame() const { return frame_; }
  const ServerLimits& limits() const { return *limits_; }

  // For speeds too.
  float length(float units, const Bounds& bounds, const Path& path) const;

  Vec3 point(Vec3 point, const Path& path) const;
  Vec3 point(const v1::Vec3& point, const Path& path) const;
  Vec3 velocity(const v1::Vec3& velocity, const Path& path) const;
  // Unit length, or zero for zero.
  Vec3 direction(Vec3 direction, const Path& path) const;
  Vec3 direction(const v1::Vec3& direction, const Path& path) const;

  // For loops over packed rows: whether point() would take it. NaN fails.
  bool in_reach(Vec3 point) const {
    return std::abs(point.x) <= reach_ && std::abs(point.y) <= reach_ &&
           std::abs(point.z) <= reach_;
  }

 private:
  Frame frame_;
  const ServerLimits* limits_;
  float reach_;  // In the game's units.
};

}  // namespace wary::wire
