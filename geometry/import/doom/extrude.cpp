// Raises a map's floor plan into floors, ceilings, walls, doors and lifts. Faces look into the air.
#include <algorithm>
#include <map>
#include <set>

#include "geometry/import/doom/floor_plan.h"
#include "geometry/import/doom/links.h"
#include "geometry/import/doom/specials.h"
#include "geometry/import/readers.h"

namespace wary::importer {
namespace doom {
namespace {

// Routes take a door for the upright box round it, which for a slanted or a scattered one would
// shut much else. So it must fill this share of that box.
constexpr double kLeastDoorFit = 0.7;

// A vertex of the plan, at a height.
using Corner = std::pair<int, float>;

class ShapeBuilder {
 public:
  explicit ShapeBuilder(const FloorPlan& plan) : plan_(plan) {}

  void add(Corner a, Corner b, Corner c) {
    for (const Corner& corner : {a, b, c}) {
      const auto [entry, added] = numbers_.emplace(corner, shape_.vertices.size());
      if (added) shape_.vertices.push_back(plan_.position(corner.first, corner.second));
      shape_.indices.push_back(entry->second);
    }
  }

  // The triangle left of `edge`, level.
  void add_flat(int edge, float height, bool faces_up) {
    const Triangulation& triangles = plan_.triangles();
    const Corner a{triangles.from(edge), height};
    const Corner b{triangles.to(edge), height};
    const Corner c{triangles.to(triangles.next(edge)), height};
    faces_up ? add(a, b, c) : add(a, c, b);
  }

  // A wall that faces the left of `edge`, with corners at the given heights up each end.
  void add_wall(int edge, const std::vector<float>& starts, const std::vector<float>& ends) {
    const int from = plan_.triangles().from(edge);
    const int to = plan_.triangles().to(edge);
    for (std::size_t i = 0, j = 0; i + 1 < starts.size() || j + 1 < ends.size();) {
      const Corner start{from, starts[i]};
      const Corner end{to, ends[j]};
      const bool climb_start =
          j + 1 == ends.size() || (i + 1 < starts.size() && starts[i + 1] <= ends[j + 1]);
      add(end, start, climb_start ? Corner{from, starts[++i]} : Corner{to, ends[++j]});
    }
  }

  void move_into(Model& model, std::string name, Surface surface, Motion motion,
                 bool door = false) {
    if (shape_.indices.empty()) return;
    shape_.name = std::move(name);
    Node& node = model.place(std::move(shape_));
    node.surface = surface;
    node.motion = motion;
    node.door = door;
  }

 private:
  const FloorPlan& plan_;
  Shape shape_;
  std::map<Corner, std::uint32_t> numbers_;
};

class Extruder {
 public:
  explicit Extruder(const Map& map) : map_(map), rooms_(rooms_of(map)), plan_(map) {}

  Model build() {
    for (int edge = 0; edge < triangles_.edge_count(); ++edge) {
      const int sector = plan_.sector_left_of(edge);
      if (sector == kVoid || rooms_[sector].air.empty()) continue;
      const Room& room = rooms_[sector];
      if (is_first_of_triangle(edge)) {
        floors_.add_flat(edge, room.air.bottom, true);
        (map_.sectors[sector].sky ? sky_ : ceilings_).add_flat(edge, room.air.top, false);
      }
      plan_walls(edge, sector);
      if (room.door) add_to_prism(edge, *room.door, doors_);
      if (room.lift) add_to_prism(edge, *room.lift, lifts_);
    }
    for (const Wall& wall : walls_planned_) {
      wall.builder->add_wall(wall.edge, joints_within(triangles_.from(wall.edge), wall.span),
                             joints_within(triangles_.to(wall.edge), wall.span));
    }

    Model model{.frame = kDoomFrame, .warnings = unmodelled_features(map_)};
    const std::size_t floors_node = model.nodes.size();
    floors_.move_into(model, "floors", {}, Motion::kStatic);
    ceilings_.move_into(model, "ceilings", {}, Motion::kStatic);
    walls_.move_into(model, "walls", {}, Motion::kStatic);
    sky_.move_into(model, "sky", {.sky = true}, Motion::kStatic);
    impassable_.move_into(model, "impassable", {.see_through = true}, Motion::kStatic);
    const Footprints footprints(map_, plan_);
    for (auto& [sector, door] : doors_) {
      door.move_into(model, "door_" + std::to_string(sector), {}, Motion::kDisabledPart,
                     footprints.share_of_its_box(sector) >= kLeastDoorFit);
    }
    std::vector<std::size_t> ground(rooms_.size(), floors_node);  // Each sector's node.
    for (auto& [sector, lift] : lifts_) {
      ground[sector] = model.nodes.size();
      lift.move_into(model, "lift_" + std::to_string(sector), {}, Motion::kPart);
    }
    for (auto& [link, sectors] : links_of(map_, rooms_, footprints)) {
      model.links.push_back({std::move(link), {ground[sectors[0]], ground[sectors[1]]}});
    }
    return model;
  }

 private:
  struct Wall {
    int edge;
    Span span;
    ShapeBuilder* builder;
  };

  bool is_first_of_triangle(int edge) const {
    const int second = triangles_.next(edge);
    return edge < second && edge < triangles_.next(second);
  }

  template <typename Test>
  bool any_line_on(int edge, Test test) const {
    const auto passes = [&](int line) { return test(map_.lines[line]); };
    const std::span<const int> along = triangles_.segments_along(edge);
    const std::span<const int> against = triangles_.segments_along(Triangulation::twin(edge));
    return std::any_of(along.begin(), along.end(), passes) ||
           std::any_of(against.begin(), against.end(), passes);
  }

  // The walls that someone in `sector`, on the left of `edge`, sees along it.
  void plan_walls(int edge, int sector) {
    const Span air = rooms_[sector].air;
    const int other = plan_.sector_right_of(edge);
    if (other == kVoid) return plan_wall(edge, air, walls_);

    const Span beyond = rooms_[other].air;
    const Span opening{std::clamp(beyond.bottom, air.bottom, air.top),
                       std::clamp(beyond.top, air.bottom, air.top)};
    const bool outdoors = map_.sectors[sector].sky && map_.sectors[other].sky;
    plan_wall(edge, {air.bottom, opening.bottom}, walls_);
    plan_wall(edge, {opening.top, air.top}, outdoors ? sky_ : walls_);

    if (edge % 2 != 0) return;  // Both sides share what fills the opening.
    if (any_line_on(edge, [](const Line& line) { return line.back == kVoid; })) {
      plan_wall(edge, opening, walls_);
    } else if (any_line_on(edge, [](const Line& line) { return line.impassable; })) {
      plan_wall(edge, opening, impassable_);
    }
  }

  void plan_wall(int edge, Span span, ShapeBuilder& builder) {
    if (span.empty()) return;
    walls_planned_.push_back({edge, span, &builder});
    for (const int vertex : {triangles_.from(edge), triangles_.to(edge)}) {
      joints_[vertex].insert({span.bottom, span.top});
    }
  }

  // A wall has a corner wherever a wall beside it has one, so that there are no T-junctions.
  std::vector<float> joints_within(int vertex, Span span) const {
    const std::set<float>& heights = joints_[vertex];
    return {heights.lower_bound(span.bottom), heights.upper_bound(span.top)};
  }

  // Adds `edge`'s share of the closed prism that fills its sector over `span`.
  void add_to_prism(int edge, Span span, std::map<int, ShapeBuilder>& prisms) {
    const int sector = plan_.sector_left_of(edge);
    ShapeBuilder& prism = prisms.try_emplace(sector, plan_).first->second;
    if (is_first_of_triangle(edge)) {
      prism.add_flat(edge, span.top, true);
      prism.add_flat(edge, span.bottom, false);
    }
    if (plan_.sector_right_of(edge) == sector) return;
    prism.add_wall(Triangulation::twin(edge), {span.bottom, span.top}, {span.bottom, span.top});
  }

  const Map& map_;
  const std::vector<Room> rooms_;
  const FloorPlan plan_;
  const Triangulation& triangles_ = plan_.triangles();

  std::vector<Wall> walls_planned_;
  // By vertex, the heights at which a wall starts or stops.
  std::vector<std::set<float>> joints_{static_cast<std::size_t>(triangles_.vertex_count())};

  ShapeBuilder floors_{plan_};
  ShapeBuilder ceilings_{plan_};
  ShapeBuilder walls_{plan_};
  ShapeBuilder sky_{plan_};
  ShapeBuilder impassable_{plan_};
  std::map<int, ShapeBuilder> doors_;  // By sector.
  std::map<int, ShapeBuilder> lifts_;
};

}  // namespace
}  // namespace doom

Model read_wad(std::string_view bytes, std::string_view map_name) {
  const doom::Map map = doom::read_map(bytes, map_name);
  return doom::Extruder(map).build();
}

}  // namespace wary::importer
