#include "to_wire.h"

namespace wary::detail {
namespace {

// Each copies `in.field` to the field of `out` that has the same name.
#define COPY(field) out.set_##field(in.field)
#define COPY_GIVEN(field) \
  if (in.field) out.set_##field(*in.field)
#define NEST(field) *out.mutable_##field() = to_wire(in.field)
#define NEST_GIVEN(field) \
  if (in.field) *out.mutable_##field() = to_wire(*in.field)

using detail::to_wire;

v1::Body to_wire(const Body& in) {
  v1::Body out;
  COPY_GIVEN(radius);
  COPY_GIVEN(height);
  COPY_GIVEN(eye_height);
  COPY_GIVEN(speed);
  COPY_GIVEN(max_slope);
  COPY_GIVEN(step_height);
  COPY_GIVEN(drop_height);
  COPY(flies);
  COPY(intangible);
  return out;
}

void set_kind(const Surroundings& in, v1::Perception& perception) {
  v1::Surroundings& out = *perception.mutable_surroundings();
  COPY_GIVEN(radius);
  COPY_GIVEN(max_contacts);
}

void set_kind(const Sight& in, v1::Perception& perception) {
  v1::Sight& out = *perception.mutable_sight();
  COPY_GIVEN(range);
  COPY_GIVEN(lose_range);
  COPY_GIVEN(field_of_view);
  COPY_GIVEN(body_points);
  COPY_GIVEN(max_contacts);
  COPY_GIVEN(grace_seconds);
  COPY_GIVEN(memory_seconds);
  COPY_GIVEN(notice_seconds);
}

void set_kind(const Tracking& in, v1::Perception& perception) {
  v1::Tracking& out = *perception.mutable_tracking();
  COPY_GIVEN(range);
  COPY_GIVEN(memory_seconds);
}

void set_kind(const Hearing& in, v1::Perception& perception) {
  v1::Hearing& out = *perception.mutable_hearing();
  COPY_GIVEN(sensitivity);
  COPY_GIVEN(memory_seconds);
}

void set_kind(const DamageTaken& in, v1::Perception& perception) {
  v1::DamageTaken& out = *perception.mutable_damage_taken();
  COPY_GIVEN(memory_seconds);
}

v1::Perception to_wire(const Perception& in) {
  v1::Perception out;
  std::visit([&](const auto& kind) { set_kind(kind, out); }, in.kind);
  COPY(identifier);
  COPY(refresh_seconds);
  for (const Attitude attitude : in.notices) out.add_notices(static_cast<v1::Attitude>(attitude));
  COPY(quiet);
  return out;
}

v1::Steering to_wire(const Steering& in) {
  v1::Steering out;
  COPY_GIVEN(step_seconds);
  COPY_GIVEN(angle_limit);
  COPY_GIVEN(pitch_limit);
  COPY_GIVEN(detour_factor);
  COPY_GIVEN(arrive_distance);
  NEST_GIVEN(avoidance);
  COPY(zigzag);
  COPY(stop_if_blocked);
  COPY(keep_facing);
  COPY(no_random_turn);
  return out;
}

v1::FleeSettings to_wire(const FleeSettings& in) {
  v1::FleeSettings out;
  out.set_planner(static_cast<v1::Planner>(in.planner));
  COPY_GIVEN(attempts);
  COPY_GIVEN(run_radius);
  COPY_GIVEN(max_steps);
  NEST_GIVEN(corners);
  COPY_GIVEN(hide_plane_distance);
  COPY_GIVEN(escape_range);
  return out;
}

v1::Leash to_wire(const Leash& in) {
  v1::Leash out;
  NEST(home);
  COPY(radius);
  return out;
}

void set_kind(const Stop& /*in*/, v1::Order& order) { order.mutable_stop(); }

void set_kind(const Flee& in, v1::Order& order) {
  v1::Flee& out = *order.mutable_flee();
  out.mutable_entities()->Add(in.entities.begin(), in.entities.end());
  for (const Vec3 position : in.positions) *out.add_positions() = to_wire(position);
  COPY(known_enemies);
  NEST_GIVEN(settings);
  NEST_GIVEN(leash);
}

void set_kind(const MoveTo& in, v1::Order& order) {
  v1::MoveTo& out = *order.mutable_move_to();
  NEST(position);
  COPY(find_path);
}

void set_kind(const Chase& in, v1::Order& order) {
  v1::Chase& out = *order.mutable_chase();
  COPY(entity);
  COPY(last_known);
  COPY(find_path);
  COPY(eight_way);
  COPY(allow_reverse);
}

}  // namespace

v1::Vec3 to_wire(Vec3 v) {
  v1::Vec3 out;
  out.set_x(v.x);
  out.set_y(v.y);
  out.set_z(v.z);
  return out;
}

v1::Frame to_wire(const Frame& in) {
  v1::Frame out;
  out.set_up(static_cast<v1::Axis>(in.up));
  COPY(left_handed);
  COPY(units_per_meter);
  return out;
}

v1::Part to_wire(const Part& in) {
  v1::Part out;
  COPY(name);
  COPY(mesh);
  if (in.transform) out.mutable_transform()->Add(in.transform->begin(), in.transform->end());
  COPY_GIVEN(enabled);
  return out;
}

v1::Relation to_wire(const Relation& in) {
  v1::Relation out;
  COPY(team);
  COPY(toward);
  out.set_attitude(static_cast<v1::Attitude>(in.attitude));
  return out;
}

v1::Profile to_wire(const Profile& in) {
  v1::Profile out;
  COPY(name);
  NEST(body);
  for (const Perception& perception : in.perceptions) *out.add_perceptions() = to_wire(perception);
  NEST(steering);
  NEST(flee);
  COPY(navmesh);
  return out;
}

v1::Avoidance to_wire(const Avoidance& in) {
  v1::Avoidance out;
  COPY_GIVEN(distance);
  COPY_GIVEN(slices);
  COPY_GIVEN(divisions);
  COPY_GIVEN(threshold);
  COPY_GIVEN(magnitude);
  COPY(dynamic_magnitude);
  COPY_GIVEN(min_distance);
  COPY_GIVEN(speed);
  COPY(first_clear);
  return out;
}

v1::CornerSearch to_wire(const CornerSearch& in) {
  v1::CornerSearch out;
  COPY_GIVEN(distance);
  COPY_GIVEN(divisions);
  COPY_GIVEN(slices);
  return out;
}

v1::Spawn to_wire(const Spawn& in) {
  v1::Spawn out;
  COPY(id);
  COPY(profile);
  COPY(team);
  NEST(position);
  NEST(facing);
  COPY_GIVEN(squad);
  return out;
}

v1::Update to_wire(const Update& in) {
  v1::Update out;
  COPY(id);
  COPY_GIVEN(profile);
  COPY_GIVEN(team);
  COPY_GIVEN(squad);
  COPY(leave_squad);
  COPY_GIVEN(height);
  COPY_GIVEN(speed);
  COPY_GIVEN(visibility);
  for (const Perception& perception : in.perceptions) *out.add_perceptions() = to_wire(perception);
  for (const std::string& key : in.drop_perceptions) out.add_drop_perceptions(key);
  return out;
}

v1::Noise to_wire(const Noise& in) {
  v1::Noise out;
  COPY_GIVEN(source);
  NEST_GIVEN(position);
  COPY(range);
  COPY(tag);
  return out;
}

v1::Damage to_wire(const Damage& in) {
  v1::Damage out;
  COPY(victim);
  COPY_GIVEN(causer);
  COPY_GIVEN(instigator);
  NEST_GIVEN(from);
  COPY(amount);
  NEST(impulse);
  COPY(tag);
  return out;
}

v1::Report to_wire(const Report& in) {
  v1::Report out;
  COPY(owner);
  COPY(key);
  COPY(subject);
  NEST_GIVEN(position);
  COPY(strength);
  COPY_GIVEN(memory_seconds);
  return out;
}

v1::Order to_wire(Id npc, const Order& order, const std::optional<Steering>& steering) {
  v1::Order out;
  out.set_npc(npc);
  std::visit([&](const auto& kind) { set_kind(kind, out); }, order);
  if (steering) *out.mutable_steering() = to_wire(*steering);
  return out;
}

#undef COPY
#undef COPY_GIVEN
#undef NEST
#undef NEST_GIVEN

}  // namespace wary::detail
