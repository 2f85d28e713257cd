#include "jobs/tactics/ground_reach.h"

#include <algorithm>

#include "geometry/ground/ground.h"
#include "jobs/steering/locomotion.h"

namespace wary {
namespace {

using State = Survey::State;

constexpr Effort kPortalEffort = 3;
constexpr float kBesideAWall = 2;  // Radii from the navmesh at which a body is on it.
constexpr float kFar = 10;         // Metres from the ring, beyond which the flood leans toward it.
// The way to the ring is given up at so many times the distance to its centre, or so many metres.
constexpr float kMostWinding = 4;
constexpr float kLeastGivenUp = 50;
constexpr int kTilesAround = 2;  // That are baked with one that is missing.

class ForbiddenZones final : public Hazard {
 public:
  ForbiddenZones(const Body& body, std::shared_ptr<const Zones> zones)
      : rules_(body.areas), zones_(std::move(zones)), capsule_(capsule_of(body)) {}

  bool stands_still() const override { return true; }
  bool is_near(const Flood::Node& node) const override {
    const Tolls tolls = tolls_in(node.polygon->bounds);
    return std::ranges::count(tolls.all(), kInfinity, &Tolls::Toll::cost) > 0;
  }
  bool allows(const Flood::Node& from, const Flood::Node& to) const override {
    return !tolls_in(box_around(from.point, to.point)).barrier({from.point, to.point});
  }
  bool allows(Vec3 point, float /*cost*/) const override {
    return tolls_in({point, point}).find(point) == nullptr;
  }

 private:
  Tolls tolls_in(const Box& box) const { return {*rules_, *zones_, capsule_, box}; }

  const std::shared_ptr<const AreaRules> rules_;
  const std::shared_ptr<const Zones> zones_;
  const Capsule capsule_;
};

}  // namespace

GroundReach::GroundReach(const Medium& medium, const Body& body, const Scope& scope)
    : ground_(*medium.ground),
      scope_(scope),
      abilities_(abilities_of(body)),
      climb_(std::max(body.step_height, body.jump_height)),
      longest_(scope.longest_route.value_or(
          scope.detour() +
          std::max(kMostWinding * glm::distance(scope.feet, scope.ring.centre), kLeastGivenUp))) {
  if (!body.areas) return;
  bool is_forbidden = false;
  medium.zones->for_each_in(
      Box{scope.feet, scope.feet}.grown(Vec3(longest_)), [&](const Zone& zone) {
        is_forbidden = is_forbidden || body.areas->find(zone.area) == kInfinity;
      });
  if (is_forbidden) zones_ = std::make_unique<ForbiddenZones>(body, medium.zones);
}

std::size_t GroundReach::bytes() const {
  return (flood_ ? flood_->bytes() : 0) + reached_.capacity() * sizeof(Reached) +
         entrances_.capacity() * sizeof(Entrance) + last_entrances_.capacity() * 17;
}

void GroundReach::ask_for_tiles() const {
  if (!missing_) return;
  const Navmesh& navmesh = ground_.navmesh();
  const auto [x, z] = *missing_;
  const auto& [centre, least, most] = scope_.ring;
  const TileRange wanted = navmesh.tiling().keys_in(Box{centre, centre}.grown(Vec3(1.5F * most)));
  TileRange{{x - kTilesAround, z - kTilesAround}, {x + kTilesAround, z + kTilesAround}}.for_each(
      [&](TileKey key) {
        if ((key == missing_ || wanted.contains(key)) && navmesh.tile(key) == nullptr)
          ground_.want(key, Ground::kUrgent);
      });
}

State GroundReach::set_out() {
  const Navmesh& navmesh = ground_.navmesh();
  const Walker& walker = navmesh.walker();
  const float aside = kBesideAWall * walker.capsule.radius;
  const Vec3 feet = scope_.feet;
  missing_.reset();
  navmesh.tiling().keys_in(Box{feet, feet}.grown(Vec3(aside))).for_each([&](TileKey key) {
    if (navmesh.tile(key) == nullptr) missing_ = key;
  });
  if (missing_) return State::kAwaitsTiles;

  effort_ += 10;
  for (const float height : {walker.capsule.height / 4, rough_height(walker)}) {
    if (!start_) start_ = navmesh.locate(feet, {aside, height, height});
  }
  if (!start_) {
    least_passed_over_ = 0;
    is_done_ = true;
    return State::kDone;
  }
  is_aimed_ = glm::distance(feet, scope_.ring.centre) > scope_.ring.most + kFar;
  flood_.emplace(navmesh, *start_, abilities_, zones_.get(),
                 is_aimed_ ? std::optional(Flood::Aim{flat(scope_.ring.centre)}) : std::nullopt);
  constexpr std::size_t kUsual = 100;
  reached_.reserve(kUsual);
  entrances_.reserve(2 * kUsual);
  last_entrances_.reserve(kUsual);
  return State::kGoing;
}

// A drop, a jump or a link comes out at one point.
bool GroundReach::is_one_way(const Flood::Node& node) const {
  if (node.ends[0] != node.ends[1]) return false;
  bool one_way = false;
  ground_.navmesh().for_each_exit(*(*flood_)[node.parent].polygon, [&](const Exit& exit) {
    if (exit.portal != node.portal || !exit.drop) return;
    one_way = exit.link != nullptr ? exit.link->link->one_way : exit.right.y - exit.left.y > climb_;
  });
  return one_way;
}

void GroundReach::enter(Flood::Index node) {
  const Polygon& polygon = *(*flood_)[node].polygon;
  const auto& [centre, least, most] = scope_.ring;
  const Vec3 nearest = glm::clamp(centre, polygon.bounds.min, polygon.bounds.max);
  if (length_squared(nearest - centre) > square(most) || ground_.navmesh().is_shut(polygon)) return;
  if (reached_.empty()) {
    if (length_squared(polygon.nearest_to(centre) - centre) > square(most)) return;
    if (!scope_.longest_route) longest_ = (*flood_)[node].cost + scope_.detour();
  }
  const auto [last, is_new] = last_entrances_.try_emplace(&polygon, kNone);
  if (is_new) reached_.push_back({&polygon, horizon_});
  entrances_.push_back({node, horizon_, std::exchange(last->second, entrances_.size())});
}

State GroundReach::step() {
  if (is_done_) return State::kDone;
  if (!flood_) return set_out();
  effort_ += kPortalEffort;
  if (!to_spread_) {
    const std::optional<Flood::Index> next = flood_->next();
    if (!next || ++portals_ > kMostPortals) {
      if (next) least_passed_over_ = std::min(least_passed_over_, horizon_);
      is_done_ = true;
      return State::kDone;
    }
    const Flood::Node& node = (*flood_)[*next];
    const auto& [centre, least, most] = scope_.ring;
    horizon_ = std::max(horizon_, is_aimed_ ? flood_->estimate(node) - most : node.cost);
    const float to_the_ring = distance_to_line(node.ends[0], node.ends[1], flat(centre)) - most;
    if (const float at_least = node.cost + std::max(to_the_ring, 0.0F); at_least > longest_) {
      least_passed_over_ = std::min(least_passed_over_, at_least);
      return State::kGoing;
    }
    if (scope_.round_trip && *next != 0 && is_one_way(node)) return State::kGoing;
    enter(*next);
    to_spread_ = next;
  }
  missing_ = flood_->spread(*to_spread_);
  if (missing_) return State::kAwaitsTiles;
  to_spread_.reset();
  return State::kGoing;
}

GroundReach::Best GroundReach::best_so_far(const Place& place) {
  Best best;
  const auto last = last_entrances_.find(place.polygon);
  if (last == last_entrances_.end() || (zones_ && !zones_->allows(place.point, 0))) return best;
  for (std::uint32_t i = last->second; i != kNone; i = entrances_[i].earlier) {
    const Entrance& entrance = entrances_[i];
    float length = (*flood_)[entrance.node].cost_to(flat(place.point));
    if (zones_ && length < best.length) {
      effort_ += kPortalEffort;
      const std::optional<Flood::Index> end = flood_->finish_at(entrance.node, place.point);
      length = end ? (*flood_)[*end].cost : kInfinity;
    }
    length = std::max(length, entrance.least_route);
    if (length <= best.length) best = {length, entrance.node};  // The earliest wins a tie.
  }
  return best;
}

std::optional<float> GroundReach::length_to(const Place& place) {
  for (;;) {
    const float length = best_so_far(place).length;
    if (length <= horizon_ || is_done_) return length;
    // Only a new way into its polygon can change that.
    const auto is_entered = [&, known = entrances_.size()] {
      return entrances_.size() > known &&
             (*flood_)[entrances_.back().node].polygon == place.polygon;
    };
    do {
      if (step() == State::kAwaitsTiles) return std::nullopt;
    } while (!is_done_ && horizon_ < length && !is_entered());
  }
}

std::vector<Vec3> GroundReach::way_to(const Place& place) {
  const Flood::Index entrance = best_so_far(place).node;
  const Flood::Index end = flood_->finish_at(entrance, place.point).value_or(entrance);
  std::vector<Vec3> way{start_->point};
  for (const Place& corner : flood_->route_to(end).corners) way.push_back(corner.point);
  effort_ += 10 + 5 * std::ssize(way);
  return way;
}

}  // namespace wary
