#include "geometry/trace/sound.h"

#include <algorithm>
#include <array>
#include <span>

#include "geometry/trace/wall_map.h"

namespace wary {
namespace {

using Corner = CornerField::Corner;

constexpr float kBerth = 0.05F;  // Of a bend from its corner. Metres.
// A leg is checked this far past its bend, or a bend that lay in a wall would join its two sides.
constexpr float kOvershoot = 0.02F;
constexpr float kLeastOffset = 0.3F;  // Of a single bend from the line.
constexpr int kMostDoublings = 4;
constexpr float kCloseEnough = 0.2F;  // To the shortest such way.
constexpr float kSamePoint = 0.002F;
constexpr float kWidestField = 64;
constexpr std::size_t kMostFaces = 2048;
constexpr std::size_t kMostLastLegs = 32;
// The slice is this far above the floor: over steps, sills and fences, and under lintels.
constexpr float kLowestSlice = 1.3F;
constexpr float kHighestSlice = 1.6F;
constexpr float kDeepestFloor = 12;

bool is_open(const Scene& scene, Vec3 from, Vec3 bend) {
  const Vec3 end = bend + direction_or(bend - from, kUp) * kOvershoot;
  return scene.level().walls().hide(from, end, std::array{0.0F}) == 0 &&
         !scene.blocked({from, end}, Channel::kSolid);
}

Vec3 at_slice_height(const Scene& scene, Vec3 point) {
  point += kUp * kOffItsSurface;
  const Hit floor = scene.raycast({point, point - kUp * kDeepestFloor}, Channel::kSolid);
  if (!floor) return point;
  const float lift = std::clamp(floor.distance, kLowestSlice, kHighestSlice) - floor.distance;
  return lift <= 0 || is_open(scene, point, point + kUp * lift) ? point + kUp * lift : point;
}

// Ends that round to the same point meet. One that rounds away from its fellows makes a needless
// corner, and no way through.
std::uint32_t spot_of(glm::vec2 at) {
  constexpr float kMiddle = 1 << 15;
  static_assert(kWidestField / kSamePoint < kMiddle);
  const glm::uvec2 cell(at / kSamePoint + (kMiddle + 0.5F));
  return cell.x << 16 | cell.y;
}

// One end of a wall in the slice, relative to the origin.
struct WallEnd {
  glm::vec2 at;
  glm::vec2 along;  // Unit length, toward the other end.
  std::uint32_t spot = spot_of(at);
};

void add_wall(const Face& face, Vec3 origin, float radius, std::vector<WallEnd>& ends) {
  std::array<glm::vec2, 2> cuts{};
  std::size_t count = 0;
  for (int i = 0; i < 3; ++i) {
    Vec3 low = face.corners[i] - origin;
    Vec3 high = face.corners[(i + 1) % 3] - origin;
    if (low.y > high.y) std::swap(low, high);  // So that faces cut an edge that they share alike.
    if (!(low.y < 0 && high.y >= 0)) continue;
    const Vec3 cut = low + (high - low) * (low.y / (low.y - high.y));
    cuts[count++] = {cut.x, cut.z};
  }
  const float length = glm::distance(cuts[0], cuts[1]);
  if (count < 2 || length < kSamePoint) return;
  for (const int end : {0, 1}) {
    if (glm::dot(cuts[end], cuts[end]) > square(radius)) continue;
    ends.push_back({cuts[end], (cuts[1 - end] - cuts[end]) / length});
  }
}

float cross(glm::vec2 a, glm::vec2 b) { return a.x * b.y - a.y * b.x; }

// Walls that meet make a corner if they all lie within less than half a turn.
std::optional<Corner> corner_of(std::span<const WallEnd> meeting, Vec3 origin) {
  glm::vec2 first = meeting.front().along;
  glm::vec2 last = first;
  for (const WallEnd& wall : meeting) {
    if (cross(first, wall.along) < 0) first = wall.along;
    if (cross(last, wall.along) > 0) last = wall.along;
  }
  const glm::vec2 inward = first + last;
  const bool is_corner = glm::length(inward) > 0.05F &&
                         std::all_of(meeting.begin(), meeting.end(), [&](const WallEnd& wall) {
                           return glm::dot(wall.along, inward) > 0;
                         });
  if (!is_corner) return std::nullopt;
  const glm::vec2 at = meeting.front().at - glm::normalize(inward) * kBerth;
  return Corner{origin + Vec3(at.x, 0, at.y), {first, last}};
}

// Within less than `radius`, if the slice has too many faces.
std::vector<Corner> corners_round(const Scene& scene, Vec3 origin, float radius) {
  const auto slice = [&] { return Box{origin, origin}.grown({radius, 0, radius}); };
  while (!scene.static_faces().overlapping_at_most(slice(), kMostFaces)) {
    radius *= 0.7F;
    if (radius < 1) return {};
  }
  thread_local std::vector<Face> faces;
  faces.clear();
  scene.gather(slice(), faces);
  std::vector<WallEnd> ends;
  ends.reserve(2 * faces.size());
  for (const Face& face : faces) {
    if (!face.sky) add_wall(face, origin, radius, ends);
  }
  std::ranges::sort(ends, {}, &WallEnd::spot);
  std::vector<Corner> corners;
  for (auto first = ends.begin(); first != ends.end();) {
    const auto last = std::find_if(first, ends.end(),
                                   [&](const WallEnd& end) { return end.spot != first->spot; });
    if (const auto corner = corner_of({first, last}, origin)) corners.push_back(*corner);
    first = last;
  }
  return corners;
}

}  // namespace

std::optional<SoundWay> way_past(const Scene& scene, const Segment& line, float longest) {
  const auto [start, end] = line;
  const float length = glm::distance(start, end);
  const Vec3 along = direction_or(end - start, kUp);
  const float enters = scene.raycast(line, Channel::kSolid).distance;
  const float leaves = length - scene.raycast({end, start}, Channel::kSolid).distance;
  const Vec3 middle = start + along * ((enters + leaves) / 2);
  const Vec3 left = left_of(along);
  const Vec3 over = glm::cross(along, left);

  const auto way_by = [&](Vec3 offset) {
    const Vec3 bend = middle + offset;
    return SoundWay{glm::distance(start, bend) + glm::distance(bend, end) - length, bend};
  };
  const auto is_clear = [&](Vec3 offset) {
    return is_open(scene, start, middle + offset) && is_open(scene, end, middle + offset);
  };

  // Each try is twice as far out as the last. One that is clear is then drawn in.
  for (int doublings = 0; doublings <= kMostDoublings; ++doublings) {
    float far = std::ldexp(kLeastOffset, doublings);
    float near = doublings > 0 ? far / 2 : 0;
    if (way_by(left * near).detour >= longest) break;
    for (const Vec3 side : {left, -left, over}) {
      if (!is_clear(side * far)) continue;
      while (way_by(side * far).detour - way_by(side * near).detour > kCloseEnough) {
        const float between = (near + far) / 2;
        (is_clear(side * between) ? far : near) = between;
      }
      const SoundWay way = way_by(side * far);
      return way.detour < longest ? std::optional(way) : std::nullopt;
    }
  }
  return std::nullopt;
}

bool Corner::is_grazed_by(Vec3 direction) const {
  const glm::vec2 flat(direction.x, direction.z);
  // The slack is for bends, which stand a little off their corners.
  const float slack = 2 * kBerth + 0.01F * (std::abs(flat.x) + std::abs(flat.y));
  const float one = cross(flat, walls[0]);
  const float other = cross(flat, walls[1]);
  return std::min(-std::min(one, other), std::max(one, other)) < slack;
}

CornerField::CornerField(const Scene& scene, Vec3 origin, float off_surface, float reach,
                         std::size_t most_corners)
    : origin_(at_slice_height(scene, origin)),
      corners_(corners_round(scene, origin_, std::min(reach, kWidestField))) {
  if (corners_.size() > most_corners) {
    std::ranges::nth_element(
        corners_, corners_.begin() + static_cast<int>(most_corners), {},
        [&](const Corner& each) { return length_squared(each.point - origin_); });
    corners_.resize(most_corners);
  }
  find_ways(scene, off_surface, reach);
  corners_.shrink_to_fit();
}

// Dijkstra's search. Corners that it has settled gather at the front, and only those stay.
void CornerField::find_ways(const Scene& scene, float off_surface, float reach) {
  for (Corner& corner : corners_) {
    const Vec3 leg = corner.point - origin_;
    if (corner.is_grazed_by(leg) &&
        is_open(scene, origin_ + direction_or(leg, kUp) * off_surface, corner.point)) {
      corner.way = glm::length(leg);
    }
  }
  auto from = corners_.begin();
  for (; from != corners_.end(); ++from) {
    std::iter_swap(from, std::min_element(from, corners_.end(), [](const auto& a, const auto& b) {
                     return a.way < b.way;
                   }));
    if (from->way > reach) break;
    for (Corner& to : std::span(from + 1, corners_.end())) {
      const Vec3 leg = to.point - from->point;
      const float way = from->way + glm::length(leg);
      if (way < std::min(to.way, reach) && from->is_grazed_by(leg) && to.is_grazed_by(leg) &&
          is_open(scene, from->point, to.point)) {
        to.way = way;
      }
    }
  }
  corners_.erase(from, corners_.end());
}

std::optional<SoundWay> CornerField::way_to(const Scene& scene, Vec3 target, float longest) const {
  const float line = glm::distance(origin_, target);
  thread_local std::vector<std::pair<float, std::size_t>> tries;  // Detours, and their corners.
  tries.clear();
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    const Vec3 leg = target - corners_[i].point;
    const float detour = corners_[i].way + glm::length(leg) - line;
    if (detour < longest && corners_[i].is_grazed_by(leg)) tries.emplace_back(detour, i);
  }
  std::sort(tries.begin(), tries.end());
  tries.resize(std::min(tries.size(), kMostLastLegs));
  for (const auto& [detour, i] : tries) {
    const Vec3 bend = corners_[i].point;
    if (is_open(scene, target, bend)) return SoundWay{std::max(detour, 0.0F), bend};
  }
  return std::nullopt;
}

}  // namespace wary
