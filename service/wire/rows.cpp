#include "service/wire/rows.h"

#include "service/wire/level_chunks.h"
#include "service/wire/profiles.h"

namespace wary::wire {
namespace {

// Of damage and of reports: no sum of a tick's rows overflows.
constexpr float kLargestAmount = 1e12F;

Flee read_flee(const Reader& reader, const v1::Flee& in, const Path& path) {
  const std::size_t threats = in.entities_size() + in.positions_size();
  if (threats == 0 && !in.known_enemies()) {
    path.refuse("needs a threat: entities, positions or known_enemies");
  }
  if (threats > kMaxThreats) {
    path.refuse("takes at most " + std::to_string(kMaxThreats) + " entities and positions, not " +
                std::to_string(threats));
  }
  Flee out;
  out.entities.assign(in.entities().begin(), in.entities().end());
  for (int row = 0; row < in.positions_size(); ++row) {
    out.positions.push_back(reader.point(in.positions(row), (path / "positions")[row]));
  }
  out.known_enemies = in.known_enemies();
  if (in.has_settings())
    out.settings = read_flee_settings(reader, in.settings(), path / "settings");
  if (in.has_leash()) {
    if (!in.leash().has_home()) (path / "leash" / "home").refuse("is needed");
    out.leash = {
        reader.point(in.leash().home(), path / "leash" / "home"),
        reader.length(in.leash().radius(), range::kLeashRadius, path / "leash" / "radius")};
  }
  return out;
}

Chase read_chase(const v1::Chase& in, const Path& path) {
  if (in.allow_reverse() && !in.eight_way()) (path / "allow_reverse").refuse("needs eight_way");
  if (in.find_path() && in.eight_way()) (path / "find_path").refuse("cannot go with eight_way");
  return {in.entity(), in.last_known(), in.eight_way(), in.allow_reverse(), in.find_path()};
}

}  // namespace

Profile read_row(const Reader& reader, const v1::Profile& in, const Path& path) {
  return read_profile(reader, in, path);
}

Relation read_row(const Reader& /*reader*/, const v1::Relation& in, const Path& path) {
  return {in.team(), in.toward(), read_attitude(in.attitude(), path / "attitude")};
}

Spawn read_row(const Reader& reader, const v1::Spawn& in, const Path& path) {
  Spawn out;
  out.id = in.id();
  out.profile = read_text(in.profile(), path / "profile");
  out.team = in.team();
  out.position = reader.point(in.position(), path / "position");
  out.facing = reader.direction(to_vec(in.facing()), path / "facing");
  if (out.facing == Vec3(0)) out.facing = reader.frame().direction_in({1, 0, 0});
  out.squad = WARY_GIVEN(in, squad);
  return out;
}

Update read_row(const Reader& reader, const v1::Update& in, const Path& path) {
  if (in.has_squad() && in.leave_squad()) (path / "leave_squad").refuse("cannot go with squad");
  if (in.drop_perceptions_size() > static_cast<int>(kMaxEntries)) {
    (path / "drop_perceptions").refuse("takes at most " + std::to_string(kMaxEntries) + " keys");
  }
  Update out;
  out.id = in.id();
  if (in.has_profile()) out.profile = read_text(in.profile(), path / "profile");
  out.team = WARY_GIVEN(in, team);
  out.squad = WARY_GIVEN(in, squad);
  out.leave_squad = in.leave_squad();
  if (in.has_height()) out.height = reader.length(in.height(), range::kBodyHeight, path / "height");
  if (in.has_speed()) out.speed = reader.length(in.speed(), reader.speeds(), path / "speed");
  if (in.has_visibility()) {
    out.visibility = read_number(in.visibility(), range::kVisibility, path / "visibility");
  }
  out.perceptions = read_perceptions(reader, in.perceptions(), path / "perceptions");
  for (int row = 0; row < in.drop_perceptions_size(); ++row) {
    out.drop_perceptions.push_back(
        read_name(in.drop_perceptions(row), (path / "drop_perceptions")[row]));
  }
  return out;
}

PartChange read_row(const Reader& reader, const v1::Part& in, const Path& path) {
  PartChange out{read_name(in.name(), path / "name"), read_text(in.mesh(), path / "mesh"),
                 read_transform(in, path), WARY_GIVEN(in, enabled), in.remove()};
  if (out.remove && (!out.mesh.empty() || out.transform || out.enabled.has_value())) {
    (path / "remove").refuse("goes with the name alone");
  }
  if (out.transform) {
    reader.point(out.transform->offset, path / "transform");
    out.transform = reader.frame().transform_in(*out.transform);
    if (const auto problem = placement_problem(*out.transform))
      (path / "transform").refuse(*problem);
  }
  return out;
}

Noise read_row(const Reader& reader, const v1::Noise& in, const Path& path) {
  Noise out;
  out.source = WARY_GIVEN(in, source);
  if (in.has_position()) out.position = reader.point(in.position(), path / "position");
  out.range = reader.length(in.range(), reader.sense_ranges(), path / "range");
  out.tag = read_text(in.tag(), path / "tag");
  return out;
}

Damage read_row(const Reader& reader, const v1::Damage& in, const Path& path) {
  Damage out;
  out.victim = in.victim();
  out.causer = WARY_GIVEN(in, causer);
  out.instigator = WARY_GIVEN(in, instigator);
  if (in.has_from()) out.from = reader.point(in.from(), path / "from");
  out.amount = read_number(in.amount(), Range{0, kLargestAmount}, path / "amount");
  out.impulse = reader.velocity(in.impulse(), path / "impulse");
  out.tag = read_text(in.tag(), path / "tag");
  return out;
}

Report read_row(const Reader& reader, const v1::Report& in, const Path& path) {
  Report out;
  out.owner = in.owner();
  out.key = read_name(in.key(), path / "key");
  out.subject = in.subject();
  if (in.has_position()) out.position = reader.point(in.position(), path / "position");
  out.strength =
      read_number(in.strength(), Range{-kLargestAmount, kLargestAmount}, path / "strength");
  read_number(WARY_GIVEN(in, memory_seconds), range::kSeconds, path / "memory_seconds",
              out.memory_seconds);
  return out;
}

Focus read_row(const Reader& /*reader*/, const v1::Focus& in, const Path& /*path*/) {
  return {in.npc(), WARY_GIVEN(in, subject)};
}

Order read_row(const Reader& reader, const v1::Order& in, const Path& path) {
  Order out;
  out.npc = in.npc();
  switch (in.kind_case()) {
    case v1::Order::kFlee:
      out.kind = read_flee(reader, in.flee(), path / "flee");
      break;
    case v1::Order::kMoveTo:
      out.kind = MoveTo{reader.point(in.move_to().position(), path / "move_to" / "position"),
                        in.move_to().find_path()};
      break;
    case v1::Order::kChase:
      out.kind = read_chase(in.chase(), path / "chase");
      break;
    case v1::Order::kStop:
      out.kind = Stop{};
      break;
    case v1::Order::KIND_NOT_SET:
      (path / "kind").refuse("needs one of flee, move_to, chase and stop");
  }
  if (in.has_steering()) out.steering = read_steering(reader, in.steering(), path / "steering");
  return out;
}

}  // namespace wary::wire
