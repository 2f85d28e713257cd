// A walker's spots: the points of one lattice in each polygon that its flood comes to.
#include <algorithm>

#include "geometry/ground/ground.h"
#include "geometry/walk/tolls.h"
#include "jobs/tactics/ground_reach.h"

namespace wary {
namespace {

// The lattice is turned by this, so that no corridor along an axis lies between two of its rows.
constexpr Vec2 kAlong{0.8525F, 0.5227F};
constexpr Vec2 kAcross{-0.5227F, 0.8525F};
constexpr float kLeastSpacing = 0.1F;  // Radii.
constexpr float kCornerInset = 0.1F;   // Radii. Shadows are deepest against a wall.
constexpr int kPortalsAtOnce = 4;
constexpr std::size_t kMostSpotsEach = 8;  // Times the count that was asked for.

class GroundSurvey final : public Survey {
 public:
  GroundSurvey(const Medium& medium, const Body& body, const Scope& scope, const Spread& spread)
      : navmesh_(medium.ground->navmesh()),
        body_(body),
        zones_(medium.zones),
        radius_(body.radius),
        scope_(scope),
        spread_(spread),
        reach_(medium, body, scope) {
    space_over(ring_area());
    if (spread_.dice) shift_ = {spread_.dice->unit(), spread_.dice->unit()};
  }

  State advance(std::vector<Spot>& spots) override {
    State state = State::kGoing;
    for (int i = 0; i < kPortalsAtOnce && state == State::kGoing; ++i) state = reach_.step();
    if (state != State::kDone && (spread_.dice || reach_.heeds_zones())) return state;
    if (spread_.dice && covered_ == 0) space_over(std::min(ring_area(), reached_area()));
    cover_reached(spots);
    if (state != State::kDone) return state;
    // A thin ring, or a sliver of ground, may lie between the points.
    for (int tries = 0; tries < 2 && spots_ == 0 && covered_ > 0; ++tries) {
      spacing_ /= 3;
      covered_ = 0;
      cover_reached(spots);
    }
    return state;
  }

  float horizon() const override {
    const auto waiting = reach_.reached().subspan(covered_);
    return waiting.empty() ? reach_.horizon() : waiting.front().least_route;
  }

  bool settle(Spot& spot) override {
    if (std::exchange(spot.is_rough, false)) {
      spot.feet = navmesh_.on_ground(*spot.polygon, spot.feet);
      effort_ += 2;
    }
    return scope_.ring.holds(spot.feet) && !is_shunned(spot);
  }

  std::optional<float> route_length(const Spot& spot) override {
    const Place& start = *reach_.start();
    if (spot.polygon == start.polygon && flat(spot.feet) == flat(start.point)) return 0;
    const std::optional<float> length = reach_.length_to({spot.polygon, spot.feet});
    if (!length) return std::nullopt;
    return std::max({*length, spot.least_route, glm::distance(reach_.start()->point, spot.feet)});
  }
  std::vector<Vec3> route_to(const Spot& spot) override {
    return reach_.way_to({spot.polygon, spot.feet});
  }

  void ask_for_tiles() const override { reach_.ask_for_tiles(); }
  Effort take_effort() override { return reach_.take_effort() + std::exchange(effort_, 0); }
  std::size_t bytes() const override { return sizeof(*this) + reach_.bytes(); }

 private:
  bool is_shunned(const Spot& spot) const {
    return body_.areas && (has_area(body_.areas->shunned(), spot.polygon->area_id) ||
                           Tolls(*body_.areas, *zones_, capsule_of(body_), {spot.feet, spot.feet})
                                   .find(spot.feet, AreaRules::kShunned) != nullptr);
  }

  // A ring of next to no width is spaced as one a tenth as wide as its radius.
  float ring_area() const {
    const auto& [centre, least, most] = scope_.ring;
    return kPi * (square(most) - square(std::min(least, 0.9F * most)));
  }
  float reached_area() const {
    float area = 0;
    for (const GroundReach::Reached& each : reach_.reached()) area += each.polygon->area();
    return area;
  }
  void space_over(float area) {
    spacing_ =
        std::max(std::sqrt(area / static_cast<float>(spread_.count)), kLeastSpacing * radius_);
  }

  void cover_reached(std::vector<Spot>& spots) {
    for (; covered_ < reach_.reached().size(); ++covered_) {
      const GroundReach::Reached reached = reach_.reached()[covered_];
      const auto add = [&](Vec2 point) { add_spot(reached, point, spots); };
      const std::size_t before = spots_;
      for_each_lattice_point(*reached.polygon, add);
      ++effort_;
      if (spread_.dice) continue;
      if (reached.polygon == reach_.start()->polygon) add(flat(reach_.start()->point));
      if (spread_.corners) for_each_corner(*reached.polygon, add);
      if (spots_ == before && reached.polygon->area() > square(radius_))
        add(flat(reached.polygon->centre));
    }
  }

  void add_spot(const GroundReach::Reached& reached, Vec2 point, std::vector<Spot>& spots) {
    const Polygon& polygon = *reached.polygon;
    effort_ += ++tried_ % 4 == 0 ? 1 : 0;
    const auto& [centre, least, most] = scope_.ring;
    const float across = glm::dot(point - flat(centre), point - flat(centre));
    const float most_rise =
        std::max(polygon.bounds.max.y - centre.y, centre.y - polygon.bounds.min.y);
    if (across > square(most) || across + square(most_rise) < square(least) ||
        spots_ >= kMostSpotsEach * std::max(spread_.count, defaults::kPositionQueryCandidates)) {
      return;
    }
    const float straight = glm::distance(flat(reach_.start()->point), point);
    Spot spot{.feet = at_height(point, polygon.centre.y),
              .least_route = std::max(reached.least_route, straight),
              .polygon = &polygon,
              .is_rough = !polygon.is_level()};
    // Heights on uneven ground cost more than all the rest, and most spots never need theirs.
    const bool may_wait = spot.is_rough && !reach_.heeds_zones() && spots_ > 0;
    if (!may_wait && !settle(spot)) return;
    if (reach_.heeds_zones() && reach_.length_to({&polygon, spot.feet}) == kInfinity) return;
    spots.push_back(spot);
    ++spots_;
  }

  // Row by row, as a polygon is filled on a screen.
  template <class Visit>
  void for_each_lattice_point(const Polygon& polygon, const Visit& visit) const {
    const Vec2 origin = flat(scope_.ring.centre);
    const auto in_lattice = [&](Vec3 corner) {
      const Vec2 offset = (flat(corner) - origin) / spacing_;
      return Vec2(glm::dot(offset, kAlong), glm::dot(offset, kAcross)) - shift_;
    };
    thread_local std::vector<Vec2> corners;
    corners.clear();
    for (const Side& side : polygon.sides()) corners.push_back(in_lattice(side.start));
    const auto [bottom, top] = std::ranges::minmax(corners, {}, &Vec2::y);
    const float most = scope_.ring.most / spacing_ + 1;
    const auto first_from = [&](float low) {
      return static_cast<int>(std::ceil(std::clamp(low, -most, most)));
    };
    for (int row = first_from(bottom.y); row < first_from(top.y); ++row) {
      const auto y = static_cast<float>(row);
      float left = kInfinity;
      float right = -kInfinity;
      Vec2 a = corners.back();
      for (const Vec2 b : corners) {
        if ((a.y <= y) != (b.y <= y)) {
          const float x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
          left = std::min(left, x);
          right = std::max(right, x);
        }
        a = b;
      }
      for (int column = first_from(left); column < first_from(right); ++column) {
        const Vec2 at = (Vec2(column, row) + shift_) * spacing_;
        visit(origin + kAlong * at.x + kAcross * at.y);
      }
    }
  }

  // Each corner of a wall or a ledge starts one closed side. Those on one curve are much alike.
  template <class Visit>
  void for_each_corner(const Polygon& polygon, const Visit& visit) const {
    Vec2 last(kInfinity);
    for (const Side& side : polygon.sides()) {
      const Vec2 corner = flat(side.start);
      if (side.is_open() || glm::distance(corner, last) < std::max(radius_, spacing_ / 4)) continue;
      last = corner;
      const Vec2 inward = flat(polygon.centre) - corner;
      visit(corner + inward * (kCornerInset * radius_ / std::max(glm::length(inward), radius_)));
    }
  }

  const Navmesh& navmesh_;
  const Body& body_;
  const std::shared_ptr<const Zones> zones_;
  const float radius_;
  const Scope scope_;
  Spread spread_;
  GroundReach reach_;
  float spacing_ = 0;        // Metres.
  Vec2 shift_{0};            // Of the lattice from the ring's centre, in spacings.
  std::size_t covered_ = 0;  // Of the polygons that are reached.
  std::size_t tried_ = 0;    // Points.
  std::size_t spots_ = 0;
  Effort effort_ = 0;
};

}  // namespace

std::unique_ptr<Survey> survey_ground(const Medium& medium, const Body& body, const Scope& scope,
                                      const Spread& spread) {
  return std::make_unique<GroundSurvey>(medium, body, scope, spread);
}

}  // namespace wary
