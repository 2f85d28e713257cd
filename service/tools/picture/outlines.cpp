#include "service/tools/picture/outlines.h"

#include <algorithm>

#include "geometry/walk/walk.h"
#include "service/tools/picture/palette.h"

namespace wary {
namespace {

constexpr float kUpright = 0.45F;  // The most that a wall's normal rises.
constexpr float kPiece = 2;        // Pixels of a wall that are judged at a time.
constexpr float kAside = 1.5F;     // Pixels from a wall to where the floor beside it is read.
constexpr float kLeastStep = 0.05F;

// In the order that they are drawn.
enum Line { kStep, kLedge, kWalkThrough, kSeeThrough, kWall, kLineKinds };
using Strokes = std::array<std::vector<std::array<Vec2, 2>>, kLineKinds>;

struct Span {
  float bottom = kInfinity;
  float top = -kInfinity;
};

// `corners` are (distance along the wall, height).
Span span_at(const std::array<Vec2, 3>& corners, float along) {
  Span span;
  for (int i = 0; i < 3; ++i) {
    const Vec2 a = corners[i];
    const Vec2 b = corners[(i + 1) % 3];
    if ((a.x < along) == (b.x < along)) continue;
    const float height = glm::mix(a.y, b.y, (along - a.x) / (b.x - a.x));
    span = {std::min(span.bottom, height), std::max(span.top, height)};
  }
  return span;
}

// What a slice of wall is to the floors on its two sides.
std::optional<Line> classify(Span span, Surface surface, float low, float high) {
  if (low > high) std::swap(low, high);
  if (span.top > high + kKnee.y && span.bottom < high + Walker{}.capsule.height) {
    if (surface.walk_through) return kWalkThrough;
    return surface.see_through ? kSeeThrough : kWall;
  }
  if (surface.walk_through || low == Relief::kNoFloor || high - low < kLeastStep)
    return std::nullopt;
  if (span.top < low + kLeastStep || span.bottom > high) return std::nullopt;
  return high - low > kKnee.y ? kLedge : kStep;
}

void add_strokes(const Triangle& triangle, Surface surface, const Relief& relief,
                 const Projection& projection, Strokes& strokes) {
  const Vec3 normal =
      direction_or(glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]), kUp);
  if (std::abs(normal.y) > kUpright) return;
  const Vec2 across = glm::normalize(Vec2{normal.x, normal.z});
  const Vec2 along{-across.y, across.x};

  // Distances along the wall run from the point on it that is nearest the picture's centre.
  const Vec2 centre = Vec2{projection.size} / 2.0F;
  const Vec2 middle = projection.pixel((triangle[0] + triangle[1] + triangle[2]) / 3.0F);
  const Vec2 origin = centre + across * glm::dot(middle - centre, across);
  std::array<Vec2, 3> corners;
  for (int i = 0; i < 3; ++i) {
    corners[i] = {glm::dot(projection.pixel(triangle[i]) - origin, along), triangle[i].y};
  }
  const auto [least, most] = std::minmax({corners[0].x, corners[1].x, corners[2].x});
  const float from = std::max(least, -glm::length(centre));
  const float length = std::min(most, glm::length(centre)) - from;
  if (!(length > 0)) return;

  const int pieces = static_cast<int>(std::ceil(length / kPiece));
  const float piece = length / pieces;
  for (int i = 0; i < pieces; ++i) {
    const float distance = from + (i + 0.5F) * piece;
    const Vec2 pixel = origin + along * distance;
    const std::optional<Line> line =
        classify(span_at(corners, distance), surface, relief.floor_height(pixel - across * kAside),
                 relief.floor_height(pixel + across * kAside));
    if (line) strokes[*line].push_back({pixel - along * (piece / 2), pixel + along * (piece / 2)});
  }
}

struct PartKind {
  const char* name;
  bool enabled;
  bool door;

  bool holds(const Part& part) const { return part.enabled == enabled && part.door == door; }
  Color color() const {
    return faded(door ? palette::kDoor : palette::kPart, enabled ? 0.9F : 0.5F);
  }
};

// In the order that they are drawn.
constexpr std::array<PartKind, 4> kPartKinds{{{"disabled part", false, false},
                                              {"open door", false, true},
                                              {"part", true, false},
                                              {"shut door", true, true}}};

// Seen through everything, since an open door is often inside a wall or a ceiling.
void draw_parts(const Level& level, const Projection& projection, Canvas& canvas) {
  for (const PartKind& kind : kPartKinds) {
    for (const Part& part : level.data().parts) {
      const std::optional<MeshId> prefab = level.find_prefab(part.mesh);
      if (!kind.holds(part) || !prefab) continue;
      const Mesh& mesh = level.meshes()[*prefab];
      for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
        const Triangle corners = mesh.triangle(i);
        const auto pixel = [&](int n) { return projection.pixel(part.transform(corners[n])); };
        canvas.triangle({pixel(0), pixel(1), pixel(2)});
      }
    }
    canvas.paint(kind.color());
  }
}

}  // namespace

std::vector<Key> draw_outlines(const Level& level, const Relief& relief,
                               const Projection& projection, Canvas& canvas) {
  Strokes strokes;
  for (const Mesh& mesh : level.meshes()) {
    if (mesh.prefab || mesh.surface.sky) continue;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      add_strokes(mesh.triangle(i), mesh.surface, relief, projection, strokes);
    }
  }

  const float heavy = std::clamp(projection.pixels_per_meter * 0.12F, 1.3F, 2.5F);
  const auto draw = [&](Line line, float width, Color color) {
    for (const auto& stroke : strokes[line]) canvas.stroke(stroke[0], stroke[1], width);
    canvas.paint(color);
  };
  draw(kStep, 1, faded(palette::kWall, 0.25F));
  draw(kLedge, 1.2F, faded(palette::kWall, 0.6F));
  draw(kWalkThrough, heavy, palette::kWalkThrough);
  draw(kSeeThrough, heavy, palette::kSeeThrough);
  draw(kWall, heavy, palette::kWall);
  draw_parts(level, projection, canvas);

  std::vector<Key> keys{{"not floor", palette::kSolid}};
  for (const PartKind& kind : kPartKinds) {
    const auto matches = [&](const Part& part) { return kind.holds(part); };
    if (std::ranges::any_of(level.data().parts, matches)) keys.push_back({kind.name, kind.color()});
  }
  if (!strokes[kSeeThrough].empty()) keys.push_back({"see-through", palette::kSeeThrough});
  if (!strokes[kWalkThrough].empty()) keys.push_back({"walk-through", palette::kWalkThrough});
  return keys;
}

}  // namespace wary
