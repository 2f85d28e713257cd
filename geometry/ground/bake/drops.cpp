#include "geometry/ground/bake/drops.h"

#include <algorithm>

#include "geometry/trace/sweep.h"

namespace wary::bake {
namespace {

// In radii.
constexpr float kBetweenTries = 0.4F;  // Less than the narrowest way that must be found.
constexpr float kBetweenDrops = 4;
constexpr float kLongestDrop = 6;
constexpr float kLookOver = 0.6F;

class Diver {
 public:
  Diver(Site& site, const Tile& tile)
      : site_(site), tile_(tile), radius_(site.walker.capsule.radius), gait_(wider(site.walker)) {}

  // `point` is on a side of the polygon, and `out` is square to that.
  std::optional<Drop> dive(const Polygon& polygon, Vec3 point, Vec3 out) {
    const float slack = site_.walker.capsule.height / 8;
    point -= out * (site_.cell / 8);
    if (!polygon.is_level()) {
      const auto top =
          site_.probe(local(point), polygon.bounds.min.y - slack, polygon.bounds.max.y + slack);
      if (!top) return std::nullopt;
      point.y = top->height;
    }
    const float reach = kLookOver * radius_ * std::min(gait_.gradient(), 2.0F);
    const auto below = site_.probe(local(point + out * (kLookOver * radius_)),
                                   point.y - gait_.drop() - reach, point.y + gait_.rise() + reach);
    if (!below || below->too_steep) return std::nullopt;
    return walk_off(polygon, point, out);
  }

 private:
  static Walker wider(Walker walker) {
    walker.capsule.radius *= 1 + kMargin / 3;
    return walker;
  }

  Vec2 local(Vec3 point) const { return glm::dvec2(flat(point)) - site_.origin; }

  std::optional<Drop> walk_off(const Polygon& polygon, Vec3 brink, Vec3 out) {
    const float stride = std::min(site_.cell / 2, gait_.stride());
    Box fetched;
    Vec3 feet = brink;
    for (int i = 1; static_cast<float>(i) * stride <= kLongestDrop * radius_; ++i) {
      const Vec3 to = at_height(flat(brink + out * (static_cast<float>(i) * stride)), feet.y);
      if (const Box needed = gait_.surroundings({feet, to}); !fetched.contains(needed)) {
        fetched = needed.grown({radius_, gait_.drop(), radius_});
        faces_.clear();
        site_.furnishing.gather(site_.level, fetched, faces_);
      }
      site_.spend(4 + std::ssize(faces_) / 5);
      const Stride step = gait_.take_stride(faces_, feet, to);
      if (!step.complete) return std::nullopt;
      feet = step.feet;
      const float fallen = std::abs(feet.y - brink.y);
      if (const auto landing = fallen > kSkin ? landing_at(feet, out) : std::nullopt) {
        return Drop{brink, feet, polygon.index(), *landing};
      }
      if (fallen < site_.climb / 2 && static_cast<float>(i) * stride > 1.5F * radius_) break;
    }
    return std::nullopt;
  }

  std::optional<std::uint32_t> landing_at(Vec3 feet, Vec3 out) {
    if (!gait_.ground(faces_, feet, kGraze, kGraze)) return std::nullopt;
    if (Tiling(site_.walker).key_at(feet) != tile_.key) {
      // The next tile's polygons are not known, but will be wherever there is room to spare.
      const bool roomy = !gait_.way_out(faces_, feet - out * (2 * kMargin * radius_));
      return roomy ? std::optional(Drop::kElsewhere) : std::nullopt;
    }
    const float slack = site_.walker.capsule.height / 8;
    site_.spend(std::ssize(tile_.polygons) / 32);
    for (const Polygon& polygon : tile_.polygons) {
      if (polygon.bounds.grown(kUp * slack).contains({feet, feet}) &&
          polygon.lies_under(flat(feet)) &&
          polygon.lies_under(flat(feet - out * (site_.cell / 8)))) {
        return polygon.index();
      }
    }
    return std::nullopt;
  }

  Site& site_;
  const Tile& tile_;
  const float radius_;
  const Gait gait_;
  std::vector<Face> faces_;
};

}  // namespace

Chore find_drops(Site& site, Tile& tile) {
  Diver diver(site, tile);
  const float radius = site.walker.capsule.radius;
  for (const Polygon& polygon : tile.polygons) {
    for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
      Side& side = tile.sides[polygon.first_side - tile.sides.data() + i];
      if (side.kind != Side::Kind::kLedge) continue;
      const Vec3 span = polygon.corner(i + 1) - side.start;
      const Vec3 out = direction_or({span.z, 0, -span.x}, Vec3(0));
      const float length = glm::length(flat(span)) / radius;
      const int tries = static_cast<int>(std::ceil(length / kBetweenTries)) | 1;
      // Each stretch gets the drop that is nearest to its middle.
      const int stretches = static_cast<int>(std::ceil(length / kBetweenDrops));
      for (int stretch = 0; stretch < stretches; ++stretch) {
        const int each = (tries / stretches + 1) | 1;
        for (int attempt = 0; attempt < each; ++attempt) {
          const int aside = (attempt + 1) / 2 * (attempt % 2 == 0 ? 1 : -1);
          const float share = (stretch + 0.5F + static_cast<float>(aside) / each) / stretches;
          const std::optional<Drop> drop = diver.dive(polygon, side.start + span * share, out);
          if (!drop) continue;
          tile.drops.push_back(*drop);
          side.kind = Side::Kind::kBrink;
          break;
        }
        co_yield site.take_effort();
      }
    }
  }
}

}  // namespace wary::bake
