#include "geometry/ground/route_search.h"

#include <algorithm>

#include "geometry/ground/exposure.h"
#include "geometry/trace/sweep.h"
#include "geometry/walk/area_rules.h"

namespace wary {
namespace {

constexpr float kEagerness = 1.08F;
constexpr float kBesideAWall = 2;  // Radii from the navmesh at which a start or a goal is on it.
constexpr int kPortalsAtOnce = 32;
constexpr int kBacktrackAtOnce = 12;
constexpr Effort kPortalEffort = 3;
constexpr float kOffTheLevel = 8;  // Tiles.
constexpr std::size_t kMostPortalsRoundObstacles = 16'384;
constexpr int kTilesAhead = 4;
constexpr int kMostRings = 64;  // A goal farther than this from all ground is only made for.

// A search by price needs areas and zones, even if only sight has a price.
Abilities ready_for_prices(Abilities abilities, const Level& level) {
  if (abilities.exposure && !abilities.areas) {
    abilities.areas = std::make_shared<AreaRules>(AreaRules::Costs(), level);
    abilities.zones = std::make_shared<Zones>();
  }
  return abilities;
}

}  // namespace

RouteSearch::RouteSearch(const Navmesh& navmesh, Vec3 feet, Vec3 goal, Abilities abilities,
                         std::vector<Obstacles::Column> obstacles)
    : navmesh_(navmesh),
      abilities_(ready_for_prices(std::move(abilities), navmesh.level())),
      obstacles_(std::move(obstacles), navmesh.walker().capsule.height),
      most_portals_(obstacles_.empty() ? kMostPortals : kMostPortalsRoundObstacles),
      feet_(feet),
      goal_(goal),
      generation_(navmesh.generation()),
      chore_(search()) {}

std::size_t RouteSearch::bytes() const {
  return sizeof(*this) + (flood_ ? flood_->bytes() : 0) + (backtrack_ ? backtrack_->bytes() : 0) +
         candidates_.size() * sizeof(Candidate) +
         (abilities_.exposure ? abilities_.exposure->bytes() : 0);
}

Effort RouteSearch::run(Effort most) {
  if (std::exchange(generation_, navmesh_.generation()) != navmesh_.generation() && !done_) {
    chore_ = search();
    missing_.clear();
  }
  if (!missing_.empty() && navmesh_.tile(missing_.front()) == nullptr) return 1;
  missing_.clear();
  Effort spent = 0;
  while (spent < most && missing_.empty() && !done_) {
    done_ = !chore_.resume();
    if (!done_) spent += chore_.spent();
    if (abilities_.exposure) spent += abilities_.exposure->take_effort();
  }
  return spent;
}

void RouteSearch::need(const TileRange& tiles) {
  tiles.for_each([&](TileKey key) {
    if (navmesh_.tile(key) == nullptr) missing_.push_back(key);
  });
}

// Tiles are baked side by side, so it asks for a few.
void RouteSearch::need_on_the_way(TileKey key) {
  const Tiling& tiling = navmesh_.tiling();
  missing_.push_back(key);
  const Vec3 from = tiling.column({key, key}).centre();
  const Vec3 onward = horizontal(goal_ - from);
  for (int i = 1; i < kTilesAhead && i * tiling.tile_size() < glm::length(onward); ++i) {
    const TileKey next = tiling.key_at(from + glm::normalize(onward) * (i * tiling.tile_size()));
    need({next, next});
  }
}

// It leans toward the one link that saves most, as the crow flies.
Flood::Aim RouteSearch::aim_at(Vec3 target) const {
  Flood::Aim aim{flat(target), kEagerness};
  float most_saved = 0;
  for (const auto& link : navmesh_.links()) {
    const float fare = Flood::fare(*link, abilities_);
    if (fare >= glm::distance(flat(link->start), flat(link->end))) continue;
    for (const LinkEnd& end : {LinkEnd{link, true}, LinkEnd{link, false}}) {
      const float past = fare + glm::distance(flat(end.there()), aim.goal);
      const float saved = glm::distance(flat(start_->point), aim.goal) - past -
                          glm::distance(flat(start_->point), flat(end.here()));
      if (!end.leads_out() || saved <= most_saved) continue;
      most_saved = saved;
      aim = {aim.goal, kEagerness, flat(end.here()), past};
    }
  }
  return aim;
}

bool RouteSearch::is_clear(Vec3 from, Vec3 to) const {
  if (flat(from) == flat(to)) return true;
  const Vec3 middle = kUp * (navmesh_.walker().capsule.height / 2);
  const Capsule thread{2 * kGraze, 4 * kGraze};
  const Segment path{from + middle, to + middle};
  std::vector<Face> faces;
  navmesh_.furnishing(navmesh_.tiling().key_at(to))
      .gather(navmesh_.level(), bounds_of(thread, path), faces);
  return !sweep_faces(faces, thread, path);
}

Chore RouteSearch::find_ends() {
  const Walker& walker = navmesh_.walker();
  const Tiling& tiling = navmesh_.tiling();
  const float aside = kBesideAWall * walker.capsule.radius;
  for (;;) {
    for (const Vec3 end : {feet_, goal_}) need(tiling.keys_in(Box{end, end}.grown(Vec3(aside))));
    if (missing_.empty()) break;
    co_yield 2;
  }
  // The nearest place may be across a wall, or on a crate beside it.
  const float step = navmesh_.gait().rise();
  const auto place_for = [&](Vec3& point, bool is_start) -> std::optional<Place> {
    if (auto place = navmesh_.locate(point, {0, kSkin, kSkin})) return place;
    std::vector<Face> faces;
    navmesh_.furnishing(tiling.key_at(point))
        .gather(navmesh_.level(), rough_surroundings(walker, point), faces);
    const auto ground =
        is_start ? own_ground(faces, walker, point) : nearest_ground(faces, walker, point);
    point = ground.value_or(point);
    for (const float most : {std::max(step / 2, kSkin), step + aside, rough_height(walker)}) {
      const auto place =
          navmesh_.locate(point, {ground || is_start ? aside : aside / 2, most, most});
      if (!place || !is_clear(place->point, point)) continue;
      const float climb =
          step + glm::distance(flat(place->point), flat(point)) * navmesh_.gait().gradient();
      if (!is_start || place->point.y - point.y <= climb) return place;
    }
    return std::nullopt;
  };
  Vec3 feet = feet_;
  start_ = place_for(feet, true);
  end_ = place_for(goal_, false);
  // The ground that is nearest to a goal far off the level is at the level's edge.
  const Box level =
      navmesh_.level().static_faces().bounds().grown(Vec3(kOffTheLevel * tiling.tile_size()));
  if (!end_ && start_ && level.contains({feet, feet}))
    goal_ = glm::clamp(goal_, level.min, level.max);
  co_yield 15;
}

Place RouteSearch::nearest_in(const Polygon& polygon) const {
  const Vec3 nearest = polygon.nearest_to(goal_);
  const Vec3 inward = horizontal(polygon.centre - nearest);
  const float share = navmesh_.tiling().cell() / 4 / std::max(glm::length(inward), 1e-6F);
  return {&polygon, navmesh_.on_ground(polygon, nearest + inward * std::min(share, 1.0F))};
}

void RouteSearch::add_candidates(const Tile& tile) {
  for (const Polygon& polygon : tile.polygons) {
    if (backtrack_->has_seen(polygon) || navmesh_.is_shut(polygon)) continue;
    const Vec3 nearest = polygon.nearest_to(goal_);
    candidates_.push({glm::distance(nearest, goal_), ++candidate_count_, {&polygon, nearest}});
  }
}

// The nearest place to the goal that is not known to be out of reach, if one is nearer than the
// start.
Chore RouteSearch::next_candidate(std::optional<Place>& target) {
  const Tiling& tiling = navmesh_.tiling();
  const TileKey centre = tiling.key_at(goal_);
  const float from_start = glm::distance(start_->point, goal_);
  for (target.reset();;) {
    while (!candidates_.empty() && backtrack_->has_seen(*candidates_.top().place.polygon))
      candidates_.pop();
    const int ring = rings_;
    const Box inside = tiling.column(
        {{centre.x - ring + 1, centre.z - ring + 1}, {centre.x + ring - 1, centre.z + ring - 1}});
    const Vec2 room = glm::min(flat(goal_ - inside.min), flat(inside.max - goal_));
    const float covered = ring > 0 ? std::min(room.x, room.y) : -1;
    if (!candidates_.empty() && candidates_.top().distance <= covered) break;
    if (covered > from_start || ring > kMostRings) co_return;

    std::vector<TileKey> keys;
    for (int i = 0; i < std::max(2 * ring, 1); ++i) {
      for (const glm::ivec2 way : std::span(kWays).first(ring > 0 ? 4 : 1)) {
        const glm::ivec2 offset = way * ring + glm::ivec2(-way.y, way.x) * (i - ring);
        keys.push_back({centre.x + offset.x, centre.z + offset.y});
      }
    }
    do {
      for (const TileKey key : keys) need({key, key});
      co_yield std::ssize(keys) / 4;
    } while (std::ranges::any_of(keys, [&](TileKey key) { return navmesh_.tile(key) == nullptr; }));
    for (const TileKey key : keys) {
      add_candidates(*navmesh_.tile(key));
      co_yield 1 + std::ssize(navmesh_.tile(key)->polygons) / 2;
    }
    ++rings_;
  }
  target = nearest_in(*candidates_.top().place.polygon);
}

// Ends with a route, or once the backtrack has run out.
Chore RouteSearch::race_to(Place target) {
  using enum Backtrack::State;
  backtrack_->start_from(*target.polygon);
  flood_.emplace(navmesh_, *start_, abilities_, obstacles_.empty() ? nullptr : &obstacles_,
                 aim_at(target.point));
  for (;;) {
    for (int i = 0; i < kBacktrackAtOnce && backtrack_->state() == kSearching; ++i) {
      if (const auto key = backtrack_->step()) missing_.push_back(*key);
      if (!missing_.empty() || i + 1 == kBacktrackAtOnce) co_yield 2 * kBacktrackAtOnce;
    }
    if (backtrack_->state() == kRanOut) co_return;
    for (int i = 0; i < kPortalsAtOnce; ++i) {
      const auto node = ++portals_ <= most_portals_ ? flood_->next() : std::nullopt;
      const bool is_there = node && (*flood_)[*node].polygon == target.polygon;
      if (const auto last = is_there ? flood_->finish_at(*node, target.point) : std::nullopt;
          last || !node) {
        last ? end_with(flood_->route_to(*last)) : end_nearest();
        const bool whole = node && end_ && target.polygon == end_->polygon;
        path_.kind = whole ? Path::Kind::kWhole : Path::Kind::kPartial;
        co_yield kPortalEffort* i + 20 * std::ssize(path_.points) + (node ? 0 : flood_->size());
        co_return;
      }
      while (const auto key = flood_->spread(*node)) {
        need_on_the_way(*key);
        co_yield kPortalEffort;
      }
    }
    co_yield kPortalEffort* kPortalsAtOnce;
  }
}

// The search from the start has run out.
void RouteSearch::end_nearest() {
  Flood::Index best = 0;
  float least = kInfinity;
  path_.enclosure = {};
  for (Flood::Index node = 0; node < flood_->size(); ++node) {
    const Polygon& polygon = *(*flood_)[node].polygon;
    path_.enclosure.add(polygon.bounds);
    if (navmesh_.is_shut(polygon)) continue;
    const float distance =
        glm::distance(polygon.nearest_to(goal_), goal_) + (*flood_)[node].cost / 100;
    if (distance < least) best = node;
    least = std::min(least, distance);
  }
  path_.cut_short = portals_ > most_portals_;
  const Vec3 end = nearest_in(*(*flood_)[best].polygon).point;
  end_with(flood_->route_to(flood_->finish_at(best, end).value_or(best)));
}

// A search keeps one way through each portal, so its route may bend where nothing is in the way.
void RouteSearch::end_with(Flood::Way way) {
  const std::vector<Place>& route = way.corners;
  path_.passages = std::move(way.passages);
  const auto is_at_a_passage = [&](Vec3 corner) {
    return std::ranges::any_of(path_.passages, [&](const Passage& each) {
      return each.start == corner || each.end == corner;
    });
  };
  constexpr std::size_t kMostSkipped = 8;
  const float berth = navmesh_.walker().capsule.radius;
  Place from = *start_;
  for (std::size_t i = 0, skipped = 0; i < route.size(); ++i) {
    if (i + 1 < route.size() && skipped < kMostSkipped && !is_at_a_passage(route[i].point) &&
        obstacles_.allows_way(from.point, route[i + 1].point) &&
        distance_to_line(flat(from.point), flat(route[i + 1].point), flat(route[i].point)) >
            berth) {
      const Stroll stroll = navmesh_.walk_roughly(from, route[i + 1].point - from.point);
      if (stroll.end == Stroll::End::kComplete && stroll.place.polygon == route[i + 1].polygon) {
        ++skipped;
        continue;
      }
    }
    path_.points.push_back((from = route[i]).point);
    skipped = 0;
  }
  if (path_.points.empty()) path_.points.push_back(start_->point);
}

Chore RouteSearch::search() {
  for (Chore part = find_shortest(); part.resume();) co_yield part.spent();
  if (!abilities_.areas || path_.kind == Path::Kind::kNone) co_return;
  for (Chore part = find_cheapest(); part.resume();) co_yield part.spent();
}

Chore RouteSearch::find_shortest() {
  path_ = {};
  candidates_ = {};
  rings_ = 0;
  for (Chore part = find_ends(); part.resume();) co_yield part.spent();
  if (!start_) co_return;
  path_.start = start_->point;

  const bool may_go_straight =
      end_ && obstacles_.empty() && aim_at(end_->point).past_shortcut == kInfinity;
  for (Stroll stroll{*start_}; may_go_straight;) {
    const Vec3 offset = end_->point - start_->point;
    stroll = navmesh_.walk_roughly(*start_, offset);
    if (stroll.end == Stroll::End::kUnbaked) need_on_the_way(stroll.missing);
    co_yield 2 + static_cast<Effort>(glm::distance(stroll.place.point, start_->point) /
                                     navmesh_.tiling().tile_size());
    if (stroll.end == Stroll::End::kUnbaked) continue;
    if (stroll.end != Stroll::End::kComplete || stroll.place.polygon != end_->polygon) break;
    path_.points = {end_->point};
    path_.kind = Path::Kind::kWhole;
    co_return;
  }

  backtrack_.emplace(navmesh_, *start_, abilities_);
  for (std::optional<Place> target = end_; path_.kind == Path::Kind::kNone; target.reset()) {
    if (!target) {
      for (Chore part = next_candidate(target); part.resume();) co_yield part.spent();
    }
    if (!target) target = nearest_in(*start_->polygon);
    path_.enclosure = backtrack_->bounds();
    path_.enclosure.add(box_around(goal_, target->point));
    for (Chore part = race_to(*target); part.resume();) co_yield part.spent();
  }
}

}  // namespace wary
