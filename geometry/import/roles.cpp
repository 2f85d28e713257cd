#include "geometry/import/roles.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>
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

// What a name says about its node.
struct Convention {
  bool drops_subtree = false;
  bool drops_shape = false;
  bool convex = false;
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
    return {.stands_for = {std::string(rest), base + copy_number, std::string(original), base}};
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

class Casting {
 public:
  Casting(const Model& model, std::vector<std::string>& warnings)
      : model_(model), warnings_(warnings), roles_(model.nodes.size()) {
    for (const Node& node : model.nodes) {
      std::vector<std::string> names;
      if (!node.name.empty()) names.push_back(lower_case(node.name));
      if (node.shape && !model.shapes[*node.shape].name.empty()) {
        names.push_back(lower_case(model.shapes[*node.shape].name));
      }
      if (node.shape && !names.empty()) {
        shaped_[names.front()][place_of(node)].push_back(names_.size());
      }
      names_.push_back(std::move(names));
    }
  }

  std::vector<Role> cast(const ImportOptions& options) {
    apply_patterns(options);
    apply_conventions();
    return std::move(roles_);
  }

 private:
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
      if (moves && !role.moves_with) role.moves_with = i;
      roles_[i] = role;
    }
    for (const Patterns* each : {&exclude, &see_through, &walk_through, &movable}) {
      each->warn_of_unused(warnings_);
    }
  }

  void apply_conventions() {
    std::vector<Convention> conventions(roles_.size());
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      const Node& node = model_.nodes[i];
      Convention& convention = conventions[i];
      if (!names_[i].empty()) convention = convention_of(names_[i].front());
      if (node.parent) convention.drops_subtree |= conventions[*node.parent].drops_subtree;
      roles_[i].convex = convention.convex;
      if (convention.drops_subtree || convention.drops_shape || is_lesser_detail(i)) {
        leave_out(i);
      }
    }
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (model_.nodes[i].shape && roles_[i].kept) stand_in(i, conventions[i].stands_for);
    }
    for (const auto& [name, namesakes] : shaped_) {
      for (const auto& [place, nodes] : namesakes) {
        if (!replaced_.contains(nodes.front())) continue;
        for (const std::size_t i : nodes) leave_out(i);
      }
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

  // Rock_LOD1, where there is a Rock_LOD0.
  bool is_lesser_detail(std::size_t i) const {
    if (names_[i].empty()) return false;
    const std::string& name = names_[i].front();
    const std::size_t at = name.rfind("_lod");
    if (at == std::string::npos) return false;
    const std::optional<std::int64_t> level = parse_integer(std::string_view(name).substr(at + 4));
    return level > 0 && shaped_.contains(name.substr(0, at) + "_lod0");
  }

  // Collision shape `i` takes over the role of the visible mesh it was made for.
  void stand_in(std::size_t i, const std::vector<std::string>& candidates) {
    for (const std::string& name : candidates) {
      auto found = shaped_.find(name);
      if (found == shaped_.end()) found = shaped_.find(name + "_lod0");
      if (found == shaped_.end()) continue;
      const std::size_t visible = nearest_kin(model_.nodes[i], found->second);
      const Role& theirs = roles_[visible];
      Role& role = roles_[i];
      role.kept = theirs.kept;
      role.surface.see_through |= theirs.surface.see_through;
      role.surface.walk_through |= theirs.surface.walk_through;
      if (theirs.moves_with) role.moves_with = theirs.moves_with;
      replaced_.insert(visible);
      return;
    }
  }

  // The namesake that `hull` was made for: its parent, a sibling at its origin, any sibling, or
  // any.
  std::size_t nearest_kin(const Node& hull, const Namesakes& namesakes) const {
    auto found = namesakes.end();
    if (hull.parent) found = namesakes.find(place_of(model_.nodes[*hull.parent]));
    if (found == namesakes.end()) found = namesakes.find(place_of(hull));
    if (found == namesakes.end()) found = namesakes.lower_bound({hull.parent, {}});
    if (found == namesakes.end()) found = namesakes.begin();
    return found->second.front();
  }

  const Model& model_;
  std::vector<std::string>& warnings_;
  std::vector<Role> roles_;
  std::vector<std::vector<std::string>> names_;  // Each node's and its shape's, in lower case.
  std::map<std::string, Namesakes> shaped_;      // Nodes with a shape, by first name.
  std::set<std::size_t> replaced_;  // The first node of each Place that a collision shape takes.
  std::size_t left_out_ = 0;
  std::string example_;
};

}  // namespace

std::vector<Role> assign_roles(const Model& model, const ImportOptions& options,
                               std::vector<std::string>& warnings) {
  return Casting(model, warnings).cast(options);
}

}  // namespace wary::importer
