#include "service/observe/inspector/reading.h"

#include "jobs/steering/sphere_average.h"
#include "jobs/tick/simulation.h"
#include "jobs/world/world.h"

namespace wary::inspector {
namespace {

constexpr float kDegreesALook = 1.5F;  // Across a cone.

Activity activity_of(const Errand& errand) {
  if (errand.move == nullptr) return Activity::kIdle;
  switch (errand.move->state) {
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
  }
  if (std::holds_alternative<Flee>(errand.order->kind)) return Activity::kFleeing;
  return std::holds_alternative<Chase>(errand.order->kind) ? Activity::kChasing : Activity::kMoving;
}

std::string in_words(const Order* order) {
  if (order == nullptr || std::holds_alternative<Stop>(order->kind)) return "none";
  if (const auto* chase = std::get_if<Chase>(&order->kind)) {
    return "chase " + std::to_string(chase->entity) + (chase->last_known ? ", as last known" : "");
  }
  const auto* flee = std::get_if<Flee>(&order->kind);
  if (flee == nullptr) return "move to a position";
  std::string words;
  const auto add = [&](const std::string& threat) {
    words += (words.empty() ? "flee from " : ", ") + threat;
  };
  for (const EntityId threat : flee->entities) add(std::to_string(threat));
  if (const std::size_t count = flee->positions.size(); count > 0) {
    add(count == 1 ? "a position" : std::to_string(count) + " positions");
  }
  if (flee->known_enemies) add("known enemies");
  return words + (flee->leash ? "; on a leash" : "");
}

ConeView slice_cone(const Scene& scene, const Entity& npc, const Sight& sight) {
  const Vec3 side = direction_or(glm::cross(npc.facing, kUp), {1, 0, 0});
  const int looks = 1 + static_cast<int>(sight.field_of_view / kDegreesALook);
  ConeView cone{sight.range, sight.field_of_view};
  for (int i = 0; i <= looks; ++i) {
    const float angle = radians(sight.field_of_view) * (static_cast<float>(i) / looks - 0.5F);
    const Vec3 way = npc.facing * std::cos(angle) + side * std::sin(angle);
    cone.rim.push_back(npc.eyes() + way * sight.range);
    const Hit hit = scene.raycast({npc.eyes(), cone.rim.back()}, Channel::kSight);
    cone.reach.push_back(npc.eyes() + way * hit.distance);
  }
  return cone;
}

SphereView trace_sphere(const Scene& scene, Vec3 centre, const Avoidance& avoidance) {
  std::vector<TraceRecord> rays;
  Tracer tracer(scene);
  tracer.record_to(&rays);
  const SphereAverage average = average_sphere(tracer, centre, avoidance);
  for (TraceRecord& ray : rays) {
    if (!ray.hit || !scene.level().meshes()[ray.hit.mesh].surface.sky) continue;
    ray.hit = {.distance = avoidance.distance};  // As the average counts it.
    ray.blocked = false;
  }
  return {centre, average.target, average.found, std::move(rays)};
}

void read_senses(const Scene& scene, const Entity& npc, const Recollection& recollection,
                 NpcView& view) {
  for (const Entry& entry : npc.entries) {
    if (entry.perception == nullptr) continue;
    const Sense& sense = entry.perception->sense;
    if (const auto* sight = std::get_if<Sight>(&sense)) {
      view.cones.push_back(slice_cone(scene, npc, *sight));
    } else if (const auto* surroundings = std::get_if<Surroundings>(&sense)) {
      view.surroundings.push_back(surroundings->radius);
    }
    // A later refresh that traced nothing has made them stale.
    const auto kept = recollection.senses.find(*entry.key);
    if (kept == recollection.senses.end() || kept->second.time < entry.refreshed_at) continue;
    const std::vector<TraceRecord>& traces = kept->second.traces;
    view.sense_traces.insert(view.sense_traces.end(), traces.begin(), traces.end());
  }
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
  const std::span<const Entity> entities = simulation.world().entities();
  for (Slot slot = 0; slot < entities.size(); ++slot) {
    const Entity& entity = entities[slot];
    if (!entity.alive) continue;
    snapshot.ids.push_back(entity.id);
    snapshot.bodies.push_back({entity.position, entity.facing.x, entity.facing.z,
                               entity.body.radius, entity.body.height});
    snapshot.teams.push_back(entity.team);
    snapshot.activities.push_back(activity_of(simulation.errand(slot)));
  }

  snapshot.revision = simulation.scene().revision();
  if (seen_revision == snapshot.revision) return snapshot;
  PartsView& parts = snapshot.parts.emplace();
  simulation.scene().for_each_part([&](const Part& part, MeshId mesh) {
    if (!part.enabled) return;
    parts.meshes.push_back(mesh);
    parts.transforms.push_back(part.transform);
  });
  return snapshot;
}

std::optional<NpcView> read_npc(const Simulation& simulation, EntityId id,
                                Recollection recollection) {
  const Slot slot = simulation.world().slot_of(id);
  const auto blackboard = simulation.blackboard(id);
  if (slot == kNoSlot || !blackboard) return std::nullopt;
  const Entity& npc = simulation.world()[slot];
  const Errand errand = simulation.errand(slot);
  NpcView view{.id = id,
               .profile = npc.profile->name,
               .team = npc.team,
               .activity = activity_of(errand),
               .order = in_words(errand.order),
               .position = npc.position,
               .velocity = npc.velocity,
               .eyes = npc.eyes(),
               .radius = npc.body.radius,
               .step_traces = std::move(recollection.steps),
               .plan = std::move(recollection.plan)};
  if (errand.move != nullptr && errand.move->goal != errand.move->position) {
    const std::span<const Vec3> corners = simulation.corners_left(slot);
    view.route.assign(corners.begin(), corners.end());
    view.route.push_back(errand.move->goal);
    view.route_status = errand.move->route;
  }
  read_senses(simulation.scene(), npc, recollection, view);

  const bool steers_its_own_way = errand.order != nullptr && errand.order->steering;
  const Steering& steering = steers_its_own_way ? *errand.order->steering : npc.profile->steering;
  if (npc.body.flies && steering.avoidance) {
    view.sphere = trace_sphere(simulation.scene(), npc.centre(), *steering.avoidance);
  }
  for (const auto& [key, refreshed_at, contacts] : *blackboard) {
    view.blackboard.push_back({std::string(key), refreshed_at, {contacts.begin(), contacts.end()}});
  }
  return view;
}

}  // namespace wary::inspector
