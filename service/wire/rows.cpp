#include "service/wire/rows.h"

#include "service/wire/level_chunks.h"

namespace wary::wire {
namespace {

static_assert(most_rows::kProfilePerceptions <= kMaxEntries);
static_assert(most_rows::kFleeEntitiesAndPositions <= kMaxThreats);

Perception read_perception(const Reader& reader, const v1::Perception& in, const Path& path) {
  Perception out(read_sense(reader, in, path), read_text(in.identifier(), path / "identifier"));
  if (out.key.size() > kMaxNameBytes) {
    (path / "identifier").refuse("makes a key of over " + std::to_string(kMaxNameBytes) + " bytes");
  }
  static_cast<PerceptionOptions&>(out) = read_perception_options(reader, in, path);
  if (!in.notices().empty()) out.notices = {};
  for (int row = 0; row < in.notices_size(); ++row) {
    out.notices.add(read_attitude(in.notices().Get(row), (path / "notices")[row]));
  }
  return out;
}

}  // namespace

Mesh read_row(const Reader& reader, const v1::Mesh& in, const Path& path) {
  Mesh out{.name = read_name(in.name(), path / "name"),
           .surface = {in.see_through(), in.walk_through(), in.sky()},
           .prefab = true,
           .area = read_text(in.area(), path / "area")};
  const std::string named = ", in prefab " + quote(out.name);
  constexpr int kMostCorners = 3 * kMaxPrefabTriangles;
  if (in.indices_size() > kMostCorners || in.vertices_size() > 3 * kMostCorners) {
    path.refuse("the limit is " + std::to_string(kMaxPrefabTriangles) +
                    " triangles, and three vertices for each" + named,
                StatusCode::kResourceExhausted);
  }
  const float reach = reader.frame().length_out(reader.limits().world.max_coordinate);
  if (const auto fault = fault_in(in, reach))
    (path / fault->field.c_str()).refuse(fault->reason + named);
  append_triangles(in, out);
  return converted(std::move(out), reader.frame(), kWaryFrame);
}

LinkChange read_row(const Reader& reader, const v1::Link& in, const Path& path) {
  LinkChange out{.name = read_name(in.name(), path / "name"),
                 .one_way = WARY_GIVEN(in, one_way),
                 .seconds = read_seconds(in, path),
                 .enabled = WARY_GIVEN(in, enabled),
                 .remove = in.remove()};
  if (in.has_start()) out.start = reader.point(in.start(), path / "start");
  if (in.has_end()) out.end = reader.point(in.end(), path / "end");
  if (in.has_area()) out.area = read_text(in.area(), path / "area");
  if (out.remove &&
      (out.start || out.end || out.seconds || out.area || in.has_one_way() || in.has_enabled())) {
    (path / "remove").refuse("goes with the name alone");
  }
  return out;
}

PartChange read_row(const Reader& reader, const v1::Part& in, const Path& path) {
  PartChange out{read_name(in.name(), path / "name"),
                 read_text(in.mesh(), path / "mesh"),
                 read_transform(in, path),
                 WARY_GIVEN(in, enabled),
                 in.remove(),
                 WARY_GIVEN(in, door)};
  if (out.remove && (!out.mesh.empty() || out.transform || in.has_enabled() || in.has_door())) {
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

VolumeChange read_row(const Reader& reader, const v1::Volume& in, const Path& path) {
  const float reach = reader.frame().length_out(reader.limits().world.max_coordinate);
  VolumeChange out{.name = read_name(in.name(), path / "name"),
                   .transform = read_cube(in, reach, path),
                   .water = WARY_GIVEN(in, water),
                   .remove = in.remove()};
  if (in.has_area()) out.area = read_text(in.area(), path / "area");
  if (out.remove && (out.transform || out.area || in.has_water())) {
    (path / "remove").refuse("goes with the name alone");
  }
  if (out.transform) out.transform = converted_cube(*out.transform, reader.frame(), kWaryFrame);
  return out;
}

std::vector<std::shared_ptr<const Perception>> read_perceptions(
    const Reader& reader, const google::protobuf::RepeatedPtrField<v1::Perception>& in,
    std::uint32_t most, const Path& path) {
  if (in.size() > static_cast<int>(most)) {
    path.refuse("has " + std::to_string(in.size()) + " rows, and a blackboard holds at most " +
                std::to_string(most) + " keys");
  }
  std::vector<std::shared_ptr<const Perception>> out;
  for (int row = 0; row < in.size(); ++row) {
    auto perception = std::make_shared<Perception>(read_perception(reader, in[row], path[row]));
    for (const auto& earlier : out) {
      if (earlier->key != perception->key) continue;
      (path[row] / "identifier").refuse("an earlier perception has the key " + quote(earlier->key));
    }
    out.push_back(std::move(perception));
  }
  return out;
}

void finish(const Reader& /*reader*/, const v1::Profile& in, const Path& path, Profile& out) {
  if (out.body.flies && out.body.swims == Swimming::kCan) {
    (path / "body" / "swims").refuse("SWIMMING_CAN is for walkers, and this body flies");
  }
  if (is_a_fish(out.body)) out.body.flies = true;
  for (auto area = out.areas.begin(); area != out.areas.end(); ++area) {
    if (std::ranges::find(out.areas.begin(), area, area->name, &AreaCost::name) == area) continue;
    ((path / "areas")[area - out.areas.begin()] / "name")
        .refuse("an earlier area is " + quote(area->name));
  }
  if (out.navmesh && out.body.flies) {
    (path / "navmesh")
        .refuse(is_a_fish(out.body) ? "is for walkers, and this body only swims"
                                    : "is for walkers, and this body flies");
  }
  if (in.flee().planner() == v1::PLANNER_ESCAPE && !out.body.flies) out.navmesh = true;
}

void finish(const Reader& reader, const v1::Spawn& /*in*/, const Path& /*path*/, Spawn& out) {
  if (out.facing == Vec3(0)) out.facing = reader.frame().direction_in({1, 0, 0});
}

void finish(const Reader& /*reader*/, const v1::Flee& /*in*/, const Path& path, Flee& out) {
  if (out.entities.empty() && out.positions.empty() && !out.known_enemies) {
    path.refuse("needs a threat: entities, positions or known_enemies");
  }
}

void finish(const Reader& /*reader*/, const v1::MoveTo& /*in*/, const Path& path, MoveTo& out) {
  if (out.hide_from && !out.find_path) (path / "hide_from").refuse("needs find_path");
}

void finish(const Reader& /*reader*/, const v1::Chase& /*in*/, const Path& path, Chase& out) {
  if (out.sneak && out.find_path == false) (path / "sneak").refuse("needs find_path");
}

}  // namespace wary::wire
