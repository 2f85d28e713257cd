#include "geometry/ground/bake/jumps.h"

#include <algorithm>

#include "geometry/trace/sweep.h"
#include "geometry/walk/jump.h"

namespace wary::bake {
namespace {

// In radii.
constexpr float kBetweenJumps = 3;
constexpr float kShortestSide = 0.4F;
constexpr float kBetweenProbes = 0.25F;
constexpr float kBesidesTheGap = 4;  // From where it stands to the edge, and on to where it lands.
constexpr float kFooting = 0.6F;     // Of ground on every side of a landing.
constexpr float kWidestBank = 2.5F;  // That is too steep to walk, and is climbed in one go.
constexpr int kArcPieces = 6;

bool has_water(const Site& site) { return !site.furnishing.loose_faces.empty(); }

bool is_by_water(const Site& site, Vec3 feet) {
  const float aside = (kBesidesTheGap + kWidestBank) * site.walker.capsule.radius;
  const Box around{feet - Vec3(aside, std::max(site.gait.drop(), site.gait.rise()), aside),
                   feet + Vec3(aside, 0, aside)};
  return std::ranges::any_of(site.furnishing.loose_faces,
                             [&](const Face& top) { return top.bounds.overlaps(around); });
}

// One line of flight.
class Leaper {
 public:
  Leaper(Site& site, const Tile& tile, const Polygon& polygon, Vec3 feet, Vec3 out)
      : site_(site),
        tile_(tile),
        polygon_(polygon),
        feet_(feet),
        out_(out),
        radius_(site.walker.capsule.radius),
        deepest_(std::max(site.walker.jump_height + kGraze, site.gait.drop())),
        highest_(surface_at(feet) + std::max(site.walker.jump_height + kGraze, site.gait.rise())),
        lowest_(feet.y - (has_water(site)
                              ? std::max(deepest_, site.gait.rise()) + site.gait.draught()
                              : deepest_)) {}

  // The nearest landing; and if that is down in a pit, the nearest on its far side too.
  void find(std::vector<Drop>& jumps) {
    const float bank = is_by_water(site_, feet_) ? kWidestBank : 0;
    const float longest = site_.walker.jump_distance + (kBesidesTheGap + bank) * radius_;
    const Vec3 far = feet_ + out_ * longest;
    const float top = Jump(feet_, far, highest_).top() + site_.walker.capsule.height;
    const Box box = box_around(at_height(flat(feet_), lowest_), at_height(flat(far), top));
    site_.furnishing.gather(site_.level, box.grown(Vec3(1.2F * radius_)), faces_);
    site_.spend(6 + std::ssize(faces_) / 2);

    const float stride = kBetweenProbes * radius_;
    float least = -kInfinity;
    for (const float reach = open_length(far, highest_) - radius_;
         static_cast<float>(heights_.size() + 1) * stride <= reach;) {
      const Vec3 point = feet_ + out_ * (static_cast<float>(heights_.size() + 1) * stride);
      const std::optional<Gait::Footing> footing = footing_at(point);
      heights_.push_back(footing && !footing->too_steep ? footing->height : -kInfinity);
      if (footing && footing->too_steep && !site_.gait.is_barred(footing->area)) ++steep_probes_;
      const Vec3 landing = at_height(flat(point), heights_.back());
      if (landing.y <= least || gap_before(landing) > site_.walker.jump_distance ||
          feet_.y - surface_at(landing) >
              (is_wet(landing) ? std::max(deepest_, site_.gait.rise()) : deepest_)) {
        continue;
      }
      const std::optional<std::uint32_t> to = polygon_at(landing);
      if (!to) continue;
      const std::optional<Drop> jump = jump_to(landing, *to);
      if (!jump) continue;
      if (jump->is_a_jump()) jumps.push_back(*jump);
      add_way_back(*jump, jumps);
      if (landing.y >= feet_.y - site_.climb) return;
      least = landing.y + site_.climb;
    }
  }

 private:
  // Water that goes on under a jetty has no edge there to climb from.
  void add_way_back(const Drop& dive, std::vector<Drop>& jumps) {
    const float surface = surface_at(dive.landing);
    const Vec3 under = at_height(flat(feet_), dive.landing.y);
    if (dive.to == Drop::kElsewhere || dive.needs_distance > 0 || surface == dive.landing.y ||
        dive.level - surface > site_.gait.rise() || feet_.y - under.y <= site_.gait.rise()) {
      return;
    }
    const auto beneath = site_.gait.surface(faces_, under, kSkin, kSkin);
    const Vec3 middle = kUp * site_.gait.draught();
    if (!beneath || sweep_faces(faces_, {2 * kGraze, 4 * kGraze},
                                {dive.landing + middle / 2.0F, under + middle / 2.0F}))
      return;
    jumps.push_back({dive.landing, dive.brink, dive.to, dive.from, dive.level, kGraze});
  }

  // Heights count from the surface, for one that stands or floats in water.
  float surface_at(Vec3 feet) const {
    float surface = feet.y;
    for (const Face& top : site_.furnishing.loose_faces) {
      const float most = std::min(site_.gait.draught(), top.water_depth()) + kSkin;
      surface = std::max(surface, height_on(top.corners, feet, most, 0).value_or(surface));
    }
    return surface;
  }

  bool is_wet(Vec3 feet) const { return surface_at(feet) > feet.y; }

  std::optional<Gait::Footing> footing_at(Vec3 point) {
    site_.spend(1 + std::ssize(faces_) / 16);
    return site_.gait.surface(faces_, at_height(flat(point), highest_), 0, highest_ - lowest_);
  }

  // How far its feet could go toward `end`, just over `level`.
  float open_length(Vec3 end, float level) {
    site_.spend(2 + std::ssize(faces_) / 5);
    const float y = level + kSkin;
    const Segment line{at_height(flat(feet_), y), at_height(flat(end), y)};
    return sweep_faces(faces_, {2 * kGraze, 4 * kGraze}, line).distance;
  }

  // Metres on the way there with no ground within a step of the lower end. It errs low. A steep
  // shore is no gap.
  float gap_before(Vec3 landing) const {
    const float floor = std::min(feet_.y, landing.y) - site_.gait.rise();
    auto count = std::ranges::count_if(heights_, [&](float y) { return y < floor; });
    if (is_wet(feet_) || is_wet(landing)) count -= steep_probes_;
    if (count == 0) return 0;
    return std::max(static_cast<float>(count - 1) * kBetweenProbes * radius_, kSkin);
  }

  std::optional<std::uint32_t> polygon_at(Vec3 feet) {
    const float slack = ground_slack(site_.walker);
    std::optional<std::uint32_t> found;
    if (Tiling(site_.walker).key_at(feet) != tile_.key) found = Drop::kElsewhere;
    site_.spend(std::ssize(tile_.polygons) / 32);
    for (const Polygon& polygon : tile_.polygons) {
      if (polygon.bounds.grown(kUp * slack).contains({feet, feet}) &&
          polygon.lies_under(flat(feet))) {
        found = polygon.index();
      }
    }
    if (!found || site_.gait.way_out(faces_, feet - out_ * (2 * kMargin * radius_))) return {};
    const float rise = site_.gait.rise();
    const auto has_ground = [&](glm::ivec2 way) {
      const Vec3 beside = feet + at_height(Vec2(way) * (kFooting * radius_), 0);
      return site_.gait.ground(faces_, beside, rise, rise).has_value();
    };
    site_.spend(4 + std::ssize(faces_) / 4);
    return std::ranges::all_of(kWays, has_ground) ? found : std::nullopt;
  }

  // A gate is not among the faces, and may be shut.
  bool passes_a_gate(Vec3 landing, float top) const {
    return std::ranges::any_of(site_.furnishing.gates, [&](const Gate& gate) {
      const Vec2 a = gate.centre - gate.along * gate.half_size.x;
      const Vec2 b = gate.centre + gate.along * gate.half_size.x;
      for (int i = 0; i <= std::ssize(heights_); ++i) {
        const Vec2 point = flat(feet_ + out_ * (static_cast<float>(i) * kBetweenProbes * radius_));
        if (distance_to_line(a, b, point) > gate.half_size.y + radius_) continue;
        return gate.top > std::min(feet_.y, landing.y) &&
               gate.bottom < top + site_.walker.capsule.height;
      }
      return false;
    });
  }

  bool is_clear(Vec3 landing, float level) {
    const Jump jump(feet_, landing, level);
    if (open_length(landing, level) < glm::distance(flat(feet_), flat(landing)) - kGraze ||
        passes_a_gate(landing, jump.top())) {
      return false;
    }
    Vec3 from = feet_;
    for (int piece = 0; piece <= kArcPieces + 1; ++piece) {
      const float share = static_cast<float>(piece) / kArcPieces;
      // A chord is a little under the arc that it stands for.
      const Vec3 to = piece > kArcPieces ? landing : jump.feet_over(share) + kUp * (2 * kSkin);
      site_.spend(3 + std::ssize(faces_) / 5);
      if (site_.gait.sweep(faces_, {std::exchange(from, to), to})) return false;
    }
    return true;
  }

  // It is no jump if a step or a drop would do, as on a steep shore neither does.
  std::optional<Drop> jump_to(Vec3 landing, std::uint32_t to) {
    const float base = std::max(feet_.y, landing.y);
    const float seen = std::max(base, std::ranges::max(heights_));
    float tried = -kInfinity;
    for (const float level : {base, seen, glm::mix(seen, highest_, 0.5F), highest_}) {
      if (level <= std::exchange(tried, level) || !is_clear(landing, level)) continue;
      const auto height_for = [&](float up, float down) {
        return std::max(up > site_.gait.rise() ? up : 0, down > site_.gait.drop() ? down : 0);
      };
      const bool is_a_shore = is_wet(feet_) || is_wet(landing);
      const bool is_a_step = height_for(level - feet_.y, feet_.y - landing.y) == 0 &&
                             !(is_a_shore && steep_probes_ > 0);
      const float down = feet_.y - surface_at(landing);
      const float height =
          std::max(height_for(level - surface_at(feet_),
                              is_wet(landing) && down <= site_.gait.rise() ? 0 : down),
                   is_a_step ? 0 : kGraze);
      return Drop{feet_, landing, polygon_.index(), to, level, height, gap_before(landing)};
    }
    return std::nullopt;
  }

  Site& site_;
  const Tile& tile_;
  const Polygon& polygon_;
  const Vec3 feet_;
  const Vec3 out_;
  const float radius_;
  const float deepest_;  // That it jumps down.
  const float highest_;  // Of a landing.
  const float lowest_;
  std::vector<Face> faces_;
  std::vector<float> heights_;  // Of the ground at each probe so far.
  int steep_probes_ = 0;
};

std::optional<Vec3> take_off(Site& site, const Polygon& polygon, Vec3 point) {
  if (!polygon.lies_under(flat(point))) return std::nullopt;
  if (polygon.is_level()) return point;
  const float slack = ground_slack(site.walker);
  const auto footing = site.probe(glm::dvec2(flat(point)) - site.origin,
                                  polygon.bounds.min.y - slack, polygon.bounds.max.y + slack);
  return footing ? std::optional(at_height(flat(point), footing->height)) : std::nullopt;
}

}  // namespace

Chore find_jumps(Site& site, Tile& tile) {
  const bool jumps = site.walker.jump_height + site.walker.jump_distance > 0;
  if (!jumps && !has_water(site)) co_return;
  for (const Polygon& polygon : tile.polygons) {
    for (std::uint32_t i = 0; i < polygon.side_count; ++i) {
      const Vec3 span = polygon.corner(i + 1) - polygon.corner(i);
      const float length = glm::length(flat(span)) / site.walker.capsule.radius;
      // The ground may end just past a border, with no room for a polygon there.
      if (polygon.sides()[i].kind == Side::Kind::kInner || length < kShortestSide) continue;
      const Vec3 out = glm::normalize(Vec3(span.z, 0, -span.x));
      // The polygon may be a sliver, at the border of its tile.
      const float inset =
          std::min(site.cell / 4, glm::dot(polygon.corner(i) - polygon.centre, out) / 4);
      const int tries = static_cast<int>(std::ceil(length / kBetweenJumps));
      for (int attempt = 0; attempt < tries; ++attempt) {
        const Vec3 on_side = polygon.corner(i) + span * ((attempt + 0.5F) / tries);
        const auto feet = take_off(site, polygon, on_side - out * inset);
        if (feet && (jumps || is_by_water(site, *feet)))
          Leaper(site, tile, polygon, *feet, out).find(tile.drops);
        co_yield site.take_effort();
      }
    }
  }
  std::ranges::stable_sort(tile.drops, {}, &Drop::from);
}

}  // namespace wary::bake
