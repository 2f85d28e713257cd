#include "geometry/import/roles.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <span>

#include <fnmatch.h>

#include "geometry/import/input.h"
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
  bool convex = false;
  bool needs_a_mesh = false;            // To stand for. Godot's shapes may well stand alone.
  std::vector<std::string> stands_for;  // Names of the visible mesh it replaces, best first.
};

// Godot takes "-hint", "_hint" or "$hint" at the end of a name, before any number.
std::optional<std::string> without_hint(std::string_view name, std::string_view hint) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789._ ") + 1);
  if (!stem.ends_with(hint) || stem.size() == hint.size()) return std::nullopt;
  const std::size_t separator = stem.size() - hint.size() - 1;
  if (std::string_view("-_$").find(stem[separator]) == std::string_view::npos) return std::nullopt;
  return std::string(stem.substr(0, separator)).append(name.substr(stem.size()));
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
  if (without_hint(name, "noimp")) return {.drops_subtree = true};
  if (without_hint(name, "navmesh") || without_hint(name, "occonly")) return {.drops_shape = true};
  if (without_hint(name, "convcol")) return {.convex = true};
  if (auto visible = without_hint(name, "colonly")) return {.stands_for = {*visible}};
  if (auto visible = without_hint(name, "convcolonly")) {
    return {.convex = true, .stands_for = {*visible}};
  }
  return {};
}

// One flag's patterns, and which of them have matched.
class Patterns {
 public:
  Patterns(const char* flag, const std::vector<std::string>& patterns)
      : flag_(flag), patterns_(patterns), used_(patterns.size()) {}

  bool match(std::span<const std::string> names) {
    bool matched = false;
    for (std::size_t i = 0; i < patterns_.size(); ++i) {
      const std::string pattern = lower_case(patterns_[i]);
      for (const std::string& name : names) {
        if (name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0) {
          used_[i] = matched = true;
        }
      }
    }
    return matched;
  }

  void warn_of_unused(std::vector<std::string>& warnings) const {
    for (std::size_t i = 0; i < patterns_.size(); ++i) {
      if (used_[i]) continue;
      warnings.push_back(fmt::format("{} {} matches no name", flag_, excerpt(patterns_[i])));
    }
  }

 private:
  const char* flag_;
  const std::vector<std::string>& patterns_;
  std::vector<bool> used_;
};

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
      std::vector<std::string>& names = names_.emplace_back();
      if (!node.name.empty()) names.push_back(lower_case(node.name));
      if (node.shape && !model.shapes[*node.shape].name.empty()) {
        names.push_back(lower_case(model.shapes[*node.shape].name));
      }
      conventions_.push_back(names.empty() ? Convention{} : convention_of(names.front()));
      if (node.parent) inherit(*node.parent, conventions_.back());
    }
    bounds_ = bounds_of(model, conventions_);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (names_[i].empty() || bounds_[i].empty() || is_body_of_parent(i)) continue;
      shaped_[names_[i].front()][place_of(model.nodes[i])].push_back(i);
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
    Patterns exclude("--exclude", options.exclude);
    Patterns see_through("--see-through", options.see_through);
    Patterns walk_through("--walk-through", options.walk_through);
    Patterns movable("--movable", options.movable);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      const Node& node = model_.nodes[i];
      Role role = node.parent ? roles_[*node.parent] : Role{.surface = node.surface};
      role.kept &= !exclude.match(names_[i]);
      role.surface.see_through |= see_through.match(names_[i]);
      role.surface.walk_through |= walk_through.match(names_[i]);
      const bool moves = movable.match(names_[i]) || node.motion != Motion::kStatic;
      // To leave its parent's part, it must match by its own name and not just by its mesh's.
      const bool by_name = moves && !names_[i].empty() && !is_body_of_parent(i) &&
                           movable.match(std::span(names_[i]).first(1));
      if (by_name || (moves && !role.moves_with)) role.moves_with = i;
      roles_[i] = role;
    }
    for (const Patterns* each : {&exclude, &see_through, &walk_through, &movable}) {
      each->warn_of_unused(warnings_);
    }
  }

  void apply_conventions() {
    std::vector<bool> lesser(roles_.size());
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      const std::optional<std::size_t> parent = model_.nodes[i].parent;
      const Convention& convention = conventions_[i];
      roles_[i].convex = convention.convex;
      lesser[i] = is_lesser_detail(i) || (is_empty(parent) && lesser[*parent]);
      if (convention.drops_subtree || convention.drops_shape || lesser[i]) leave_out(i);
    }
    place_hulls();
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (goes_with_replaced_parent(i)) replaced_[i] = true;
      if (replaced_[i]) leave_out(i);
    }
    if (left_out_ == 0) return;
    warnings_.push_back(fmt::format(
        "left out {} of the meshes, such as {}, because of collision or import hints in names",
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
    const bool collides = !conventions_[i].stands_for.empty() || conventions_[i].convex ||
                          (!names_[i].empty() && without_hint(names_[i].front(), "col"));
    return !collides && roles_[i].moves_with == roles_[*parent].moves_with;
  }

  // Rock_LOD1, where there is a Rock_LOD0. Either may have a copy's number.
  bool is_lesser_detail(std::size_t i) const {
    if (names_[i].empty()) return false;
    const std::string& name = names_[i].front();
    const std::string_view original = without_number(name, '.');
    const std::size_t at = original.rfind("_lod");
    if (at == std::string::npos || parse_integer(original.substr(at + 4)) <= 0) return false;
    const std::string finest = name.substr(0, at) + "_lod0";
    return shaped_.contains(finest) || shaped_.contains(finest + name.substr(original.size()));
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
  std::vector<std::vector<std::string>> names_;  // Each node's and its shape's, in lower case.
  std::vector<Convention> conventions_;
  std::vector<Box> bounds_;
  std::map<std::string, Namesakes> shaped_;  // Nodes with a shape in or under them, by first name.
  std::vector<bool> replaced_;               // By a collision shape.
  std::size_t left_out_ = 0;
  std::string example_;
};

}  // namespace

std::vector<Role> assign_roles(const Model& model, const ImportOptions& options,
                               std::vector<std::string>& warnings) {
  return Casting(model, warnings).cast(options);
}

}  // namespace wary::importer
