#include "service/observe/inspector/reading.h"

#include "jobs/orders/navigation.h"
#include "jobs/orders/order.h"
#include "jobs/steering/manners.h"
#include "jobs/steering/sphere_average.h"
#include "jobs/tick/phases.h"
#include "jobs/tick/simulation.h"
#include "jobs/world/world.h"

namespace wary::inspector {
namespace {

constexpr float kDegreesALook = 1.5F;  // Across a cone.

Activity activity_of(const MoverView& mover) {
  if (!mover.move) return Activity::kIdle;
  switch (mover.move->state) {
    case MoveState::kMoving:
      break;
    case MoveState::kToCover:
      return Activity::kToCover;
    case MoveState::kHidden:
      return Activity::kHidden;
    case MoveState::kDetouring:
      return Activity::kDetouring;
    case MoveState::kArrived:
      return Activity::kArrived;
    case MoveState::kCornered:
      return Activity::kCornered;
    case MoveState::kBlocked:
      return Activity::kBlocked;
    case MoveState::kNoTarget:
      return Activity::kNoTarget;
    case MoveState::kDrifting:
      return Activity::kDrifting;
    case MoveState::kWaiting:
      return Activity::kWaiting;
    case MoveState::kCrossing:
      return Activity::kCrossing;
  }
  const OrderStatus::Aim aim = mover.order->status().aim;
  if (aim == OrderStatus::Aim::kAway) return Activity::kFleeing;
  return aim == OrderStatus::Aim::kEntity ? Activity::kChasing : Activity::kMoving;
}

ConeView slice_cone(const Scene& scene, Vec3 eyes, Vec3 facing, const Sight& sight) {
  const Vec3 side = direction_or(glm::cross(facing, kUp), {1, 0, 0});
  const int looks = 1 + static_cast<int>(sight.field_of_view / kDegreesALook);
  ConeView cone{sight.range, sight.field_of_view};
  for (int i = 0; i <= looks; ++i) {
    const float angle = radians(sight.field_of_view) * (static_cast<float>(i) / looks - 0.5F);
    const Vec3 way = facing * std::cos(angle) + side * std::sin(angle);
    cone.rim.push_back(eyes + way * sight.range);
    const Hit hit = scene.raycast({eyes, cone.rim.back()}, Channel::kSight);
    cone.reach.push_back(eyes + way * hit.distance);
  }
  return cone;
}

SphereView trace_sphere(const Scene& scene, Vec3 centre, const Avoidance& avoidance) {
  std::vector<TraceRecord> rays;
  Tracer tracer(scene);
  tracer.record_to(&rays);
  const SphereAverage average = average_sphere(tracer, centre, avoidance);
  for (TraceRecord& ray : rays) {
    if (!ray.hit || !scene.mesh(ray.hit.mesh).surface.sky) continue;
    ray.hit = {.distance = avoidance.distance};  // As the average counts it.
    ray.blocked = false;
  }
  return {centre, average.target, average.found, std::move(rays)};
}

void read_senses(const World& world, Slot slot, const Recollection& recollection, NpcView& view) {
  for (const EntryRef ref : world.blackboards.of(slot)) {
    const Entry& entry = world.blackboards.entry(ref);
    if (entry.perception == nullptr) continue;
    const Sense& sense = entry.perception->sense;
    if (const auto* sight = std::get_if<Sight>(&sense)) {
      view.cones.push_back(slice_cone(world.scene, view.eyes, world.entities.facing[slot], *sight));
    } else if (const auto* surroundings = std::get_if<Surroundings>(&sense)) {
      view.surroundings.push_back(surroundings->radius);
    }
    // A later refresh that traced nothing has made them stale.
    const auto kept = recollection.senses.find(entry.perception->key);
    if (kept == recollection.senses.end() || kept->second.time < entry.refreshed_at) continue;
    const std::vector<TraceRecord>& traces = kept->second.traces;
    view.sense_traces.insert(view.sense_traces.end(), traces.begin(), traces.end());
  }
}

CompanyView read_company(const Simulation& simulation, Slot own, const Manners& manners) {
  const Entities& all = simulation.world().entities;
  CompanyView view{.mass = mass_of(*all.body[own]), .stuck_seconds = manners.stuck_for};
  if (manners.lent_for > 0) view.makes_way_for = manners.lent_by;
  for (const Slot slot : manners.neighbours()) {
    if (!all.is_alive(slot)) continue;
    view.neighbours.push_back({all.id[slot], all.position[slot], all.body[slot]->radius,
                               simulation.mover(slot).manners == nullptr,
                               slot == manners.held_up_by});
  }
  return view;
}

}  // namespace

Instant instant_of(const Simulation& simulation) {
  return {simulation.world().tick, simulation.world().time};
}

Snapshot read_snapshot(const Simulation& simulation, std::optional<std::uint64_t> seen_revision) {
  Snapshot snapshot{instant_of(simulation)};
  const std::size_t count = simulation.entity_count();
  snapshot.ids.reserve(count);
  snapshot.bodies.reserve(count);
  snapshot.teams.reserve(count);
  snapshot.activities.reserve(count);
  const Entities& all = simulation.world().entities;
  for (Slot slot = 0; slot < all.slots(); ++slot) {
    if (!all.is_alive(slot)) continue;
    snapshot.ids.push_back(all.id[slot]);
    snapshot.bodies.push_back({all.position[slot], all.facing[slot].x, all.facing[slot].z,
                               all.body[slot]->radius, all.body[slot]->height});
    snapshot.teams.push_back(all.team[slot]);
    snapshot.activities.push_back(activity_of(simulation.mover(slot)));
  }

  snapshot.links = simulation.navigation().links().open();
  snapshot.revision = simulation.scene().revision();
  if (seen_revision == snapshot.revision) return snapshot;
  PartsView& parts = snapshot.parts.emplace();
  parts.prefabs = simulation.scene().prefabs().set_after(seen_revision.value_or(0));
  simulation.scene().for_each_part([&](const Part& part, MeshId mesh) {
    if (!part.enabled) return;
    parts.meshes.push_back(mesh);
    parts.transforms.push_back(part.transform);
    parts.doors.push_back(part.door ? 1 : 0);
  });
  return snapshot;
}

void read_volumes(const Simulation& simulation, std::optional<std::uint64_t> seen_revision,
                  Snapshot& snapshot) {
  const Volumes& volumes = simulation.scene().volumes();
  snapshot.volumes_revision = volumes.revision();
  if (seen_revision == volumes.revision()) return;
  VolumesView& view = snapshot.volumes.emplace();
  std::map<std::string_view, std::uint32_t> places;
  for (const auto& [name, entry] : volumes.by_name()) {
    const auto [place, added] = places.try_emplace(entry.volume.area, places.size());
    if (added) view.area_names.push_back(entry.volume.area);
    view.transforms.push_back(entry.volume.transform);
    view.waters.push_back(entry.volume.water ? 1 : 0);
    view.areas.push_back(place->second);
  }
}

std::optional<NpcView> read_npc(const Simulation& simulation, EntityId id,
                                Recollection recollection) {
  const World& world = simulation.world();
  const Entities& all = world.entities;
  const Slot slot = all.slot_of(id);
  if (slot == kNoSlot) return std::nullopt;
  const MoverView mover = simulation.mover(slot);
  NpcView view{.id = id,
               .profile = all.profile[slot]->name,
               .team = all.team[slot],
               .activity = activity_of(mover),
               .order = mover.order != nullptr ? mover.order->in_words() : "none",
               .position = all.position[slot],
               .velocity = all.velocity[slot],
               .eyes = all.eyes(slot),
               .radius = all.body[slot]->radius,
               .step_traces = std::move(recollection.steps),
               .plan = std::move(recollection.plan),
               .blackboard = world.blackboards.read(slot)};
  if (mover.move && mover.move->goal != mover.move->position) {
    const std::span<const Vec3> corners = mover.order->status().corners_left;
    view.route.assign(corners.begin(), corners.end());
    view.route.push_back(mover.move->goal);
    view.route_status = mover.move->route;
  }
  if (view.activity == Activity::kWaiting || view.activity == Activity::kCrossing) {
    const auto& crossing = simulation.state().movers[slot]->crossing;
    if (crossing) view.passage = crossing->passage();
  }
  read_senses(world, slot, recollection, view);
  if (mover.manners != nullptr) view.company = read_company(simulation, slot, *mover.manners);
  if (all.body[slot]->flies && mover.steering->avoidance) {
    view.sphere = trace_sphere(world.scene, all.centre(slot), *mover.steering->avoidance);
  }
  return view;
}

}  // namespace wary::inspector
