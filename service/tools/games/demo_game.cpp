#include "service/tools/games/demo_game.h"

#include <algorithm>

#include "geometry/walk/fly.h"
#include "service/tools/games/wire_rows.h"

namespace wary {
namespace {

constexpr float kProwlerSpeed = 3;   // Metres a second.
constexpr float kLongestRoute = 60;  // Metres.
constexpr int kRoutesTried = 300;
constexpr float kSightRange = 12;  // Metres.
constexpr float kMemorySeconds = 2.5F;
constexpr float kElbowRoom = 2;  // Metres between NPCs at the start.
constexpr std::size_t kOneInFlies = 5;
constexpr Vec3 kEyes{0, 1.5F, 0};
constexpr Capsule kFlyer{0.4F, 0.8F};

bool under_a_storey(const Floor& floor, Vec3 point) {
  std::vector<Vec3> around;
  floor.points_around(point, around);
  return std::any_of(around.begin(), around.end(), [&](Vec3 p) { return p.y > point.y + kEyes.y; });
}

// The best show is in wide spaces that a picture can see, with something to hide behind.
float appeal(Tracer& tracer, const Floor& floor, const ScriptedPath& route) {
  constexpr int kLooks = 12;
  const std::vector<Vec3>& points = route.points();
  float cover = 0;
  for (std::size_t i = 0; i < points.size(); i += 3) {
    if (under_a_storey(floor, points[i])) continue;
    const Vec3 eyes = points[i] + kEyes;
    for (int look = 0; look < kLooks; ++look) {
      const Vec3 end = eyes + turned_left({kSightRange, 0, 0}, 2 * kPi * look / kLooks);
      if (const Hit hit = tracer.raycast({eyes, end}, Channel::kSight)) cover += hit.distance;
    }
  }
  return (1 + cover) * glm::distance(points.front(), points.back());
}

template <typename Test>
std::vector<Vec3> points_where(const Floor& floor, const Test& test) {
  std::vector<Vec3> points;
  std::copy_if(floor.points().begin(), floor.points().end(), std::back_inserter(points), test);
  return points;
}

ScriptedPath choose_route(Tracer& tracer, const Floor& floor, float metres, Dice& dice) {
  const Box area = built_up_area(tracer.scene().level(), floor);
  const std::vector<Vec3> starts = points_where(floor, [&](Vec3 p) {
    return area.contains({p, p});
  });
  ScriptedPath best;
  float best_appeal = -1;
  for (int i = 0; i < kRoutesTried; ++i) {
    const std::optional<Vec3> start = floor.spot(tracer, dice, starts);
    if (!start) break;
    const std::optional<ScriptedPath> route = ScriptedPath::from(tracer, *start, metres, dice);
    const float its_appeal = route ? appeal(tracer, floor, *route) : -1;
    if (its_appeal <= best_appeal) continue;
    best = *route;
    best_appeal = its_appeal;
  }
  if (best.points().empty()) {
    throw std::runtime_error("the level has no floor to walk on; `wary level info` may say why");
  }
  return best;
}

v1::Profile& add_profile(v1::CreateWorldRequest& world, const char* name, const Frame& frame) {
  v1::Profile& profile = *world.add_profiles();
  profile.set_name(name);
  v1::Perception& eyes = *profile.add_perceptions();
  eyes.set_refresh_seconds(0.1F);
  eyes.mutable_sight()->set_range(frame.length_out(kSightRange));
  eyes.mutable_sight()->set_field_of_view(160);
  eyes.mutable_sight()->set_memory_seconds(kMemorySeconds);
  profile.mutable_steering()->mutable_avoidance();
  profile.mutable_flee()->mutable_corners();
  return profile;
}

}  // namespace

DemoGame::DemoGame(const Scene& scene, const Floor& floor, const DemoGameOptions& options)
    : options_(options), frame_(scene.level().game_frame()) {
  Tracer tracer(scene);
  Dice dice(options.seed);
  const float metres = std::clamp<float>(options.seconds * kProwlerSpeed + 1, 6, kLongestRoute);
  route_ = choose_route(tracer, floor, metres, dice);
  gather_crowd(tracer, floor, dice);
  states_.resize(npcs_.size());
}

void DemoGame::gather_crowd(Tracer& tracer, const Floor& floor, Dice& dice) {
  const std::vector<Vec3>& route = route_.points();
  const std::vector<Vec3> along_route = points_where(floor, [&](Vec3 point) {
    return std::any_of(route.begin(), route.end(), [&](Vec3 stop) {
      return length_squared(stop - point) < square(kSightRange) &&
             !tracer.blocked({stop + kEyes, point + kEyes}, Channel::kSight);
    });
  });
  for (std::size_t i = 0; i < 20 * options_.npcs && npcs_.size() < options_.npcs; ++i) {
    const std::optional<Vec3> spot = floor.spot(tracer, dice, along_route);
    if (!spot) return;
    const auto crowds = [&](Vec3 other) { return glm::distance(other, *spot) < kElbowRoom; };
    if (crowds(route.front()) || std::any_of(npcs_.begin(), npcs_.end(), [&](const Npc& npc) {
          return crowds(npc.stance.feet);
        })) {
      continue;
    }
    const bool flies = (npcs_.size() + 1) % kOneInFlies == 0;
    const Vec3 feet = flies ? fly(tracer, kFlyer, *spot, kEyes).feet : *spot;
    const float glance = radians(dice.between(60, 120) / kHz) * (dice.below(2) == 0 ? 1 : -1);
    npcs_.push_back({flies, {feet, dice.heading()}, glance, {feet}});
  }
}

v1::CreateWorldRequest DemoGame::world() const {
  v1::CreateWorldRequest world;
  world.set_seed(options_.seed);
  add_profile(world, "walker", frame_);
  v1::Body& flyer = *add_profile(world, "flyer", frame_).mutable_body();
  flyer.set_flies(true);
  flyer.set_radius(frame_.length_out(kFlyer.radius));
  flyer.set_height(frame_.length_out(kFlyer.height));
  return world;
}

v1::TickRequest DemoGame::next_request(const std::string& world) {
  v1::TickRequest request = std::exchange(pending_, {});
  time_ = static_cast<double>(ticks_++) / kHz;
  if (!dragged_) prowler_ = route_.after(time_ * kProwlerSpeed);
  if (!lingering_) prowler_trail_.push_back(prowler_.feet);
  request.set_world(world);
  request.set_sequence(ticks_);
  request.set_time(time_);

  const auto send = [&](std::uint64_t id, const char* profile, int team, const Stance& stance) {
    if (request.sequence() == 1) add_spawn(request, frame_, id, profile, team, stance);
    add_pose(*request.mutable_poses(), frame_, id, stance);
  };
  send(kProwlerId, "", 2, prowler_);
  for (std::size_t id = 0; id < npcs_.size(); ++id) {
    Npc& npc = npcs_[id];
    if (npc.mood == Npc::Mood::kCalm && !npc.going_home) {
      npc.stance.facing = turned_left(horizontal(npc.stance.facing), npc.glance);
    }
    send(id, npc.flies ? "flyer" : "walker", 1, npc.stance);
  }
  return request;
}

std::vector<DemoGame::Event> DemoGame::take(const v1::TickResponse& response) {
  std::vector<Event> events;
  take_moves(response.moves(), events);
  for (const v1::Changes& changes : response.changes()) take_changes(changes, events);
  return events;
}

DemoGame::Event DemoGame::event(Event::Kind kind, std::size_t npc) const {
  return {kind, npc, glm::distance(npcs_[npc].stance.feet, prowler_.feet)};
}

void DemoGame::drag_prowler(const Scene& scene, const Floor& floor, Vec3 place) {
  std::vector<Vec3> around;
  floor.points_around(place, around);
  const auto nearest = std::min_element(around.begin(), around.end(), [&](Vec3 a, Vec3 b) {
    return length_squared(a - place) < length_squared(b - place);
  });
  if (nearest == around.end()) return;
  Tracer tracer(scene);
  const Walker walker;
  const std::optional<Vec3> ground =
      ground_near(tracer, walker, {place.x, nearest->y, place.z}, kKnee.y, kKnee.y);
  const bool in_the_open =
      ground && !tracer.blocked({*nearest + kKnee, *ground + kKnee}, Channel::kMovement);
  const Vec3 feet = ease_out(tracer, walker, in_the_open ? *ground : *nearest);
  prowler_ = {feet, direction_or(horizontal(feet - prowler_.feet), prowler_.facing)};
  dragged_ = true;
}

void DemoGame::linger() {
  lingering_ = true;
  for (std::size_t id = 0; id < npcs_.size(); ++id) {
    if (npcs_[id].mood == Npc::Mood::kCalm && npcs_[id].ever_saw) calm_down(id);
  }
}

void DemoGame::calm_down(std::size_t id) {
  Npc& npc = npcs_[id];
  npc.mood = Npc::Mood::kCalm;
  states_[id] = v1::MOVE_STATE_UNSPECIFIED;
  if (!lingering_) return stand_still(id);
  npc.going_home = true;
  v1::Order& order = *pending_.add_orders();
  order.set_npc(id);
  wire::write_vec(frame_.point_out(npc.trail.front()),
                  *order.mutable_move_to()->mutable_position());
}

void DemoGame::stand_still(std::size_t id) {
  npcs_[id].going_home = false;
  v1::Order& order = *pending_.add_orders();
  order.set_npc(id);
  order.mutable_stop();
}

// Sight is the only sense and the prowler the only enemy, so every change is about it.
void DemoGame::take_changes(const v1::Changes& changes, std::vector<Event>& events) {
  for (int row = 0; row < changes.owners_size(); ++row) {
    const std::size_t id = changes.owners(row);
    Npc& npc = npcs_.at(id);
    if (changes.kinds(row) == v1::CHANGE_GAINED && npc.mood == Npc::Mood::kCalm) {
      npc.mood = Npc::Mood::kFleeing;
      npc.ever_saw = true;
      npc.going_home = false;
      add_flee_order(pending_, id, kProwlerId);
      events.push_back(event(Event::Kind::kSaw, id));
    } else if (changes.kinds(row) == v1::CHANGE_FORGOTTEN) {
      calm_down(id);
      events.push_back(event(Event::Kind::kCalmed, id));
    }
  }
}

void DemoGame::take_moves(const v1::Moves& moves, std::vector<Event>& events) {
  for (int row = 0; row < moves.ids_size(); ++row) {
    const std::size_t id = moves.ids(row);
    if (id >= npcs_.size()) continue;
    Npc& npc = npcs_[id];
    if (npc.mood == Npc::Mood::kCalm && !npc.going_home) continue;
    npc.stance = advised_stance(moves, frame_, row);
    if (!lingering_) npc.trail.push_back(npc.stance.feet);

    const v1::MoveState state = moves.states(row);
    if (npc.going_home) {
      if (state == v1::MOVE_STATE_ARRIVED || state == v1::MOVE_STATE_BLOCKED) stand_still(id);
      continue;
    }
    if (std::exchange(states_[id], state) == state) continue;
    npc.mood = Npc::Mood::kFleeing;
    if (state == v1::MOVE_STATE_TO_COVER) {
      events.push_back(event(Event::Kind::kRanForCover, id));
    } else if (state == v1::MOVE_STATE_HIDDEN) {
      npc.mood = Npc::Mood::kHidden;
      npc.ever_hid = true;
      events.push_back(event(Event::Kind::kHid, id));
    } else if (state == v1::MOVE_STATE_CORNERED) {
      npc.mood = Npc::Mood::kCornered;
      events.push_back(event(Event::Kind::kCornered, id));
    }
  }
}

}  // namespace wary
