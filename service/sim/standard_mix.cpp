#include "service/sim/standard_mix.h"

#include <algorithm>

#include <oneapi/tbb/parallel_for.h>

#include "geometry/walk/fly.h"
#include "service/sim/copies.h"
#include "service/sim/wire_rows.h"

namespace wary {
namespace {

constexpr float kStrollSpeed = 2;     // Metres a second.
constexpr float kStrollLength = 24;   // Metres, one way.
constexpr float kTakeOff = 1;         // Metres that a flyer starts above the floor, given room.
constexpr float kLeastMoving = 0.1F;  // Metres a second.
constexpr std::size_t kSpawnsATick = 20'000;
constexpr int kPlacingTries = 100;
constexpr int kNpcTeam = 1;
constexpr int kPlayerTeam = 2;

v1::Profile& add_npc_profile(v1::CreateWorldRequest& world, const char* name, const Frame& frame) {
  v1::Profile& profile = *world.add_profiles();
  profile.set_name(name);
  v1::Perception& near = *profile.add_perceptions();
  near.set_refresh_seconds(0.05F);
  near.mutable_surroundings()->set_radius(frame.length_out(3));
  v1::Perception& eyes = *profile.add_perceptions();
  eyes.set_refresh_seconds(0.1F);
  eyes.mutable_sight()->set_range(frame.length_out(30));
  eyes.mutable_sight()->set_field_of_view(120);
  eyes.mutable_sight()->set_body_points(3);
  return profile;
}

}  // namespace

std::size_t StandardMix::copies_needed(const Floor& floor, std::size_t npcs) {
  if (floor.points().empty()) {
    throw std::runtime_error("the level has no floor to walk on; `wary level info` may say why");
  }
  return static_cast<std::size_t>(std::ceil(npcs * kFloorPerNpc / floor.area()));
}

StandardMix::StandardMix(const Scene& scene, const Floor& floor, const MixOptions& options)
    : options_(options),
      frame_(scene.level().game_frame()),
      players_(players_needed(options.npcs)),
      walkers_(options.npcs / 5),
      flyers_(options.npcs / 20),
      offsets_(copy_offsets(scene.level().extent().bounds, copies_needed(floor, options.npcs))),
      entities_(players_ + options.npcs) {
  tbb::parallel_for(std::size_t{0}, entities_.size(), [&](std::size_t id) {
    Tracer tracer(scene);
    entities_[id] = place(id, tracer, floor);
  });
}

StandardMix::Entity StandardMix::place(std::size_t id, Tracer& tracer, const Floor& floor) const {
  Dice dice(options_.seed, id);
  const float metres = flees(id) ? 4 * Stroll::kStride : kStrollLength;
  for (int i = 0; i < kPlacingTries; ++i) {
    const std::optional<Vec3> spot = floor.spot(tracer, dice);
    if (!spot) break;
    std::optional<Stroll> stroll = Stroll::from(tracer, *spot, metres, dice);
    if (!stroll) continue;
    Stance stance = stroll->after(0);
    if (flies(id)) stance.feet = fly(tracer, Walker{}.capsule, stance.feet, kUp * kTakeOff).feet;
    const Vec3 offset = offsets_[id % offsets_.size()];
    return {{stance.feet + offset, stance.facing}, std::move(*stroll), offset};
  }
  throw std::runtime_error("the level's floor has no room for an NPC to stroll");
}

LevelData StandardMix::level_copies(const Level& level) const {
  return converted(copied(level.data(), offsets_), frame_);
}

v1::CreateWorldRequest StandardMix::world() const {
  v1::CreateWorldRequest world;
  world.set_seed(options_.seed);
  add_npc_profile(world, "stroller", frame_);

  v1::Profile& walker = add_npc_profile(world, "walker", frame_);
  walker.mutable_flee()->set_planner(v1::PLANNER_SAMPLE);
  walker.mutable_flee()->mutable_corners();
  walker.mutable_steering()->mutable_avoidance();

  v1::Profile& flyer = add_npc_profile(world, "flyer", frame_);
  flyer.mutable_body()->set_flies(true);
  flyer.mutable_flee()->set_planner(v1::PLANNER_SAMPLE);
  flyer.mutable_steering()->mutable_avoidance()->set_slices(8);
  flyer.mutable_steering()->mutable_avoidance()->set_divisions(8);
  return world;
}

const char* StandardMix::profile_of(std::size_t id) const {
  if (id < players_) return "";
  if (flies(id)) return "flyer";
  return flees(id) ? "walker" : "stroller";
}

v1::TickRequest& StandardMix::next_request(const std::string& world) {
  // Clear() would free the poses' arrays.
  v1::Poses* poses = request_.has_poses() ? request_.release_poses() : new v1::Poses;
  poses->Clear();
  request_.Clear();
  request_.set_allocated_poses(poses);

  const double time = ticks_ / options_.hz;
  request_.set_world(world);
  request_.set_sequence(++ticks_);
  request_.set_time(time);
  for (std::size_t id = 0; id < spawned_; ++id) {
    Entity& entity = entities_[id];
    if (!flees(id)) {
      entity.stance = entity.stroll.after(time * kStrollSpeed);
      entity.stance.feet += entity.offset;
    }
    add_pose(*poses, frame_, id, entity.stance);
  }

  const std::size_t first_new = spawned_;
  spawned_ = std::min(entities_.size(), spawned_ + kSpawnsATick);
  for (std::size_t id = first_new; id < spawned_; ++id) {
    add_spawn(request_, frame_, id, profile_of(id), id < players_ ? kPlayerTeam : kNpcTeam,
              entities_[id].stance);
  }
  add_orders(first_new);
  return request_;
}

// To the fleers that have just spawned, and to those whose turn in the second has come.
void StandardMix::add_orders(std::size_t first_new) {
  players_by_x_.clear();
  for (std::size_t id = 0; id < players_; ++id) {
    players_by_x_.emplace_back(entities_[id].stance.feet.x, id);
  }
  std::sort(players_by_x_.begin(), players_by_x_.end());

  const auto ticks_a_second = std::max<std::uint64_t>(1, std::lround(options_.hz));
  for (std::size_t id = players_; id < spawned_ && flees(id); ++id) {
    if (id < first_new && id % ticks_a_second != ticks_ % ticks_a_second) continue;
    add_flee_order(request_, id, nearest_player(entities_[id].stance.feet));
  }
}

std::size_t StandardMix::nearest_player(Vec3 point) const {
  std::size_t nearest = 0;
  float least = kInfinity;
  const auto scan = [&](auto player, auto end) {
    for (; player != end && square(player->first - point.x) < least; ++player) {
      const float distance = length_squared(entities_[player->second].stance.feet - point);
      if (distance >= least) continue;
      least = distance;
      nearest = player->second;
    }
  };
  const auto middle = std::lower_bound(players_by_x_.begin(), players_by_x_.end(),
                                       std::pair(point.x, std::size_t{0}));
  scan(middle, players_by_x_.end());
  scan(std::make_reverse_iterator(middle), players_by_x_.rend());
  return nearest;
}

std::size_t StandardMix::take(const v1::TickResponse& response) {
  const v1::Moves& moves = response.moves();
  const float least_step = kLeastMoving / options_.hz;
  std::size_t moving = 0;
  for (int row = 0; row < moves.ids_size(); ++row) {
    if (!flees(moves.ids(row))) continue;  // A lift may be carrying a stroller.
    Stance& stance = entities_[moves.ids(row)].stance;
    const Stance advised = advised_stance(moves, frame_, row);
    moving += length_squared(advised.feet - stance.feet) > square(least_step);
    stance = advised;
  }
  return moving;
}

}  // namespace wary
