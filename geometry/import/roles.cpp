#include "geometry/import/roles.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>
#include <span>

#include "geometry/godot_names.h"
#include "geometry/import/input.h"
#include "geometry/import/patterns.h"
#include "geometry/import/text.h"

namespace wary::importer {
namespace {

// `name` without a trailing separator and number, such as Blender's ".001" or Unreal's "_01".
std::string_view without_number(std::string_view name, char separator) {
  const std::size_t at = name.find_last_not_of("0123456789");
  const bool numbered = at != std::string_view::npos && at + 1 < name.size();
  return numbered && name[at] == separator ? name.substr(0, at) : name;
}

// "rock.001" gives "rock_lod0.001".
std::string finest_detail_of(std::string_view name) {
  const std::string_view original = without_number(name, '.');
  return fmt::format("{}_lod0{}", original, name.substr(original.size()));
}

// What a name says about its node.
struct Convention {
  bool drops_subtree = false;
  bool drops_shape = false;
  bool collides = false;  // As well as being seen.
  bool convex = false;
  bool needs_a_mesh = false;            // To stand for. Godot's shapes may well stand alone.
  std::vector<std::string> stands_for;  // Names of the visible mesh it replaces, best first.
};

// "rock_lod1_2" is level 1 of "rock", in the copy "_2". Other endings are part of what it shows.
struct Detail {
  std::string subject;
  std::int64_t level = 0;
  std::string copy;
};

// `name` is in lower case.
std::optional<Detail> detail_of(std::string_view name) {
  constexpr std::string_view kSeparators = "_-. ";
  const std::size_t at = name.rfind("lod");
  if (at == std::string_view::npos) return std::nullopt;
  if (at > 0 && kSeparators.find(name[at - 1]) == std::string_view::npos) return std::nullopt;
  std::string_view rest = name.substr(at + 3);
  if (rest.starts_with('_')) rest.remove_prefix(1);
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
  const std::optional<std::int64_t> level = parse_integer(digits);
  if (!level) return std::nullopt;
  rest.remove_prefix(digits.size());
  const std::size_t copy = rest.find_last_not_of("0123456789_-. ()") + 1;
  return Detail{std::string(name.substr(0, at > 0 ? at - 1 : 0)).append(rest.substr(0, copy)),
                *level, std::string(rest.substr(copy))};
}

// `name` is in lower case.
Convention convention_of(std::string_view name) {
  for (const std::string_view prefix : {"ucx_", "ubx_", "usp_", "ucp_"}) {
    if (!name.starts_with(prefix)) continue;
    const std::string_view rest = name.substr(prefix.size());
    const std::string_view original = without_number(rest, '.');
    const std::string base(without_number(original, '_'));
    const std::string copy_number(rest.substr(original.size()));
    return {.needs_a_mesh = true,
            .stands_for = {std::string(rest), base + copy_number, std::string(original), base}};
  }
  const auto [hint, visible] = split_godot_hint(name);
  if (hint == "noimp") return {.drops_subtree = true};
  if (hint == "navmesh" || hint == "occonly") return {.drops_shape = true};
  const bool convex = hint.starts_with("convcol");
  if (hint.ends_with("colonly")) return {.convex = convex, .stands_for = {visible}};
  return {.collides = hint.ends_with("col"), .convex = convex};
}

// `names` are a node's and then its shape's. Godot takes a shape's hint when the node has none.
Convention convention_of(std::span<const std::string> names) {
  if (names.empty()) return {};
  Convention convention = convention_of(names.front());
  if (convention.needs_a_mesh || !split_godot_hint(names.front()).hint.empty()) return convention;
  const Convention of_shape = convention_of(names.back());
  return of_shape.collides ? of_shape : convention;
}

std::vector<std::string> patterns_of(const std::vector<AreaPattern>& areas) {
  std::vector<std::string> patterns(areas.size());
  std::ranges::transform(areas, patterns.begin(), &AreaPattern::pattern);
  return patterns;
}

// Tells nodes of one name apart: by parent, then by origin.
using Place = std::pair<std::optional<std::size_t>, std::array<std::uint64_t, 3>>;
using Namesakes = std::map<Place, std::vector<std::size_t>>;

Place place_of(const Node& node) {
  return {node.parent, std::bit_cast<Place::second_type>(glm::dvec3(node.world[3]) + 0.0)};
}

// Around each node's shape, or for an empty, around the visible shapes under it.
std::vector<Box> bounds_of(const Model& model, const std::vector<Convention>& conventions) {
  std::vector<Box> of_shapes(model.shapes.size());
  for (std::size_t i = 0; i < of_shapes.size(); ++i) {
    for (const Vec3 vertex : model.shapes[i].vertices) {
      if (is_finite(vertex)) of_shapes[i].add(vertex);
    }
  }
  std::vector<Box> bounds(model.nodes.size());
  for (std::size_t i = bounds.size(); i-- > 0;) {
    const Node& node = model.nodes[i];
    if (node.shape && !of_shapes[*node.shape].empty()) {
      const auto add = [&](const glm::dmat4& at) {
        bounds[i].add(Transform{glm::mat3(at), Vec3(at[3])}(of_shapes[*node.shape]));
      };
      if (node.instances.empty()) add(node.world);
      for (const glm::dmat4& instance : node.instances) add(node.world * instance);
    }
    if (node.parent && !model.nodes[*node.parent].shape && conventions[i].stands_for.empty()) {
      bounds[*node.parent].add(bounds[i]);
    }
  }
  return bounds;
}

// Whether the gap between them is under a tenth of the larger one's size.
bool close_together(const Box& a, const Box& b) {
  if (a.empty() || b.empty()) return false;
  const float size = std::max(glm::length(a.size()), glm::length(b.size()));
  return a.grown(Vec3(size / 10)).overlaps(b);
}

class Casting {
 public:
  Casting(const Model& model, std::vector<std::string>& warnings)
      : model_(model), warnings_(warnings), roles_(model.nodes.size()), replaced_(roles_.size()) {
    for (const Node& node : model.nodes) {
      NodeNames& names = names_.emplace_back();
      if (!node.name.empty()) names.push_back(lower_case(node.name));
      if (node.shape && !model.shapes[*node.shape].name.empty()) {
        names.push_back(lower_case(model.shapes[*node.shape].name));
      }
      conventions_.push_back(convention_of(names));
      Convention& convention = conventions_.back();
      convention.drops_subtree |= node.lesser_detail && convention.stands_for.empty();
      if (node.parent) inherit(*node.parent, convention);
    }
    bounds_ = bounds_of(model, conventions_);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (names_[i].empty() || bounds_[i].empty() || is_body_of_parent(i)) continue;
      shaped_[names_[i].front()][place_of(model.nodes[i])].push_back(i);
      if (const std::optional<Detail> detail = detail_of(names_[i].front())) {
        if (detail->level == 0) finest_.emplace(detail->subject, detail->copy);
        details_[{detail->subject, place_of(model.nodes[i])}].emplace(detail->level, i);
      } else if (model.nodes[i].shape) {
        details_[{names_[i].front(), place_of(model.nodes[i])}].emplace(0, i);
      }
    }
  }

  std::vector<Role> cast(const ImportOptions& options) {
    apply_patterns(options);
    apply_conventions();
    return std::move(roles_);
  }

 private:
  bool is_empty(std::optional<std::size_t> node) const {
    return node && !model_.nodes[*node].shape;
  }

  // Under an empty of its own name, like the faces of an OBJ object that are in no group.
  bool is_body_of_parent(std::size_t i) const {
    const Node& node = model_.nodes[i];
    return is_empty(node.parent) && !node.name.empty() &&
           node.name == model_.nodes[*node.parent].name;
  }

  void inherit(std::size_t parent, Convention& child) const {
    const Convention& theirs = conventions_[parent];
    child.drops_subtree |= theirs.drops_subtree;
    if (!is_empty(parent) || theirs.stands_for.empty()) return;
    // The meshes under an empty that is named as a hull are that hull.
    child.needs_a_mesh |= theirs.needs_a_mesh;
    constexpr std::size_t kMostNames = 8;  // However deep such empties nest.
    child.stands_for.insert(child.stands_for.end(), theirs.stands_for.begin(),
                            theirs.stands_for.end());
    child.stands_for.resize(std::min(child.stands_for.size(), kMostNames));
  }

  void apply_patterns(const ImportOptions& options) {
    const Patterns exclude("--exclude", options.exclude, names_);
    const Patterns see_through("--see-through", options.see_through, names_);
    const Patterns walk_through("--walk-through", options.walk_through, names_);
    const Patterns movable("--movable", options.movable, names_);
    const Patterns water("--water", options.water, names_);
    const Patterns areas("--area", patterns_of(options.areas), names_);
    const Patterns volumes("--volume", patterns_of(options.volumes), names_);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      const Node& node = model_.nodes[i];
      Role role = node.parent ? roles_[*node.parent] : Role{.surface = node.surface};
      role.kept &= !exclude.match(names_[i]);
      role.surface.see_through |= see_through.match(names_[i]);
      role.surface.walk_through |= walk_through.match(names_[i]);
      role.water |= water.match(names_[i]);
      if (const auto found = areas.last_match(names_[i])) role.area = options.areas[*found].area;
      if (const auto found = volumes.last_match(names_[i]))
        role.zone = options.volumes[*found].area;
      const bool moves = movable.match(names_[i]) || node.motion != Motion::kStatic;
      // To leave its parent's part, it must match by its own name and not just by its mesh's.
      const bool by_name = moves && !names_[i].empty() && !is_body_of_parent(i) &&
                           movable.match(std::span(names_[i]).first(1));
      if (by_name || (moves && !role.moves_with)) role.moves_with = i;
      roles_[i] = role;
    }
    for (const Patterns* each :
         {&exclude, &see_through, &walk_through, &movable, &water, &areas, &volumes}) {
      each->warn_of_unused(warnings_);
    }
  }

  void apply_conventions() {
    std::vector<bool> lesser(roles_.size());
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      const std::optional<std::size_t> parent = model_.nodes[i].parent;
      const Convention& convention = conventions_[i];
      roles_[i].convex = convention.convex;
      lesser[i] = is_named_as_lesser(i) || (is_empty(parent) && lesser[*parent]);
      if (convention.drops_subtree || convention.drops_shape || lesser[i]) leave_out(i);
    }
    place_hulls();
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (goes_with_replaced_parent(i)) replaced_[i] = true;
      if (replaced_[i]) leave_out(i);
    }
    if (left_out_ == 0) return;
    warnings_.push_back(fmt::format(
        "left out {} of the meshes, such as {}, as lesser detail or for a hint in a name",
        left_out_, excerpt(example_)));
  }

  void leave_out(std::size_t i) {
    if (!std::exchange(roles_[i].kept, false) || !model_.nodes[i].shape) return;
    if (left_out_++ == 0) example_ = model_.nodes[i].name;
  }

  // An empty is replaced with the meshes under it, but for those that collide or move on their own.
  bool goes_with_replaced_parent(std::size_t i) const {
    const std::optional<std::size_t> parent = model_.nodes[i].parent;
    if (!is_empty(parent) || !replaced_[*parent]) return false;
    const bool collides = conventions_[i].collides || !conventions_[i].stands_for.empty();
    return !collides && roles_[i].moves_with == roles_[*parent].moves_with;
  }

  // Rock_LOD1, where the file has its Rock_LOD0, or where any finer Rock stands in its place.
  bool is_named_as_lesser(std::size_t i) const {
    const auto detail = names_[i].empty() ? std::nullopt : detail_of(names_[i].front());
    if (!detail || detail->level == 0) return false;
    const auto& [subject, level, copy] = *detail;
    if (!subject.empty() &&
        (finest_.contains({subject, ""}) || finest_.contains({subject, copy}))) {
      return true;
    }
    const Node& node = model_.nodes[i];
    for (const Node* kin : {&node, &model_.nodes[node.parent.value_or(i)]}) {
      const auto found = details_.find({subject, place_of(*kin)});
      if (found == details_.end()) continue;
      const auto is_here = [&](const auto& finer) {
        return close_together(bounds_[i], bounds_[finer.second]);
      };
      if (std::any_of(found->second.begin(), found->second.lower_bound(level), is_here))
        return true;
    }
    return false;
  }

  void place_hulls() {
    std::vector<std::size_t> strays;
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (model_.nodes[i].shape && roles_[i].kept && !place_hull(i)) strays.push_back(i);
    }
    if (strays.empty()) return;
    warnings_.push_back(fmt::format(
        "{} of the collision shapes, such as {}, replaced nothing: no mesh of that name is near",
        strays.size(), excerpt(model_.nodes[strays.front()].name)));
  }

  // False if `i` should replace a mesh, and finds none.
  bool place_hull(std::size_t i) {
    bool expected = conventions_[i].needs_a_mesh;
    for (const std::string& wanted : conventions_[i].stands_for) {
      for (const std::string& name : {wanted, finest_detail_of(wanted)}) {
        const auto found = shaped_.find(name);
        if (found == shaped_.end()) continue;
        expected = true;
        const std::vector<std::size_t> visible = made_for(i, found->second);
        if (visible.empty()) continue;
        stand_in(i, visible);
        return true;
      }
    }
    return !expected;
  }

  // Collision shape `i` takes over the role of the visible meshes it was made for.
  void stand_in(std::size_t i, const std::vector<std::size_t>& visible) {
    const Role& theirs = roles_[visible.front()];
    Role& role = roles_[i];
    role.kept = theirs.kept;
    role.surface.see_through |= theirs.surface.see_through;
    role.surface.walk_through |= theirs.surface.walk_through;
    role.water |= theirs.water;
    if (role.area.empty()) role.area = theirs.area;
    if (role.zone.empty()) role.zone = theirs.zone;
    if (theirs.moves_with) role.moves_with = theirs.moves_with;
    for (const std::size_t each : visible) replaced_[each] = true;
  }

  // Of the namesakes close to `hull`: its parent, or its siblings at its origin, or the nearest.
  std::vector<std::size_t> made_for(std::size_t hull, const Namesakes& namesakes) const {
    std::vector<std::size_t> close;
    const auto add_close = [&](const std::vector<std::size_t>& nodes) {
      for (const std::size_t i : nodes) {
        if (close_together(bounds_[hull], bounds_[i])) close.push_back(i);
      }
    };
    for (const std::size_t kin : {model_.nodes[hull].parent.value_or(hull), hull}) {
      const auto found = namesakes.find(place_of(model_.nodes[kin]));
      if (found != namesakes.end()) add_close(found->second);
      if (!close.empty()) return close;
    }
    for (const auto& [place, nodes] : namesakes) add_close(nodes);
    if (close.empty()) return close;
    const auto gap = [&](std::size_t i) {
      return length_squared(bounds_[i].centre() - bounds_[hull].centre());
    };
    return {*std::min_element(close.begin(), close.end(),
                              [&](std::size_t a, std::size_t b) { return gap(a) < gap(b); })};
  }

  const Model& model_;
  std::vector<std::string>& warnings_;
  std::vector<Role> roles_;
  std::vector<NodeNames> names_;
  std::vector<Convention> conventions_;
  std::vector<Box> bounds_;
  std::map<std::string, Namesakes> shaped_;  // Nodes with a shape in or under them, by first name.
  std::set<std::pair<std::string, std::string>> finest_;  // The subject and copy of each LOD0.
  // By subject and place, the nodes at each level of detail. A plain name is level 0.
  std::map<std::pair<std::string, Place>, std::multimap<std::int64_t, std::size_t>> details_;
  std::vector<bool> replaced_;  // By a collision shape.
  std::size_t left_out_ = 0;
  std::string example_;
};

}  // namespace

std::vector<Role> assign_roles(const Model& model, const ImportOptions& options,
                               std::vector<std::string>& warnings) {
  return Casting(model, warnings).cast(options);
}

}  // namespace wary::importer
