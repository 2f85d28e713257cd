#include "geometry/import/assemble.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "geometry/import/hull.h"
#include "geometry/import/input.h"
#include "geometry/import/roles.h"
#include "geometry/import/text.h"
#include "geometry/import/volumes/fit.h"

namespace wary::importer {
namespace {

constexpr std::size_t kMaxNameBytes = 200;
// Ten times what a server takes by default. A small file of instances can ask for far more.
constexpr double kMaxTriangles = 200e6;
constexpr std::size_t kMaxLinks = 20'000;  // What a server takes.

// A name that is made up here is never one that the file uses.
class UniqueNames {
 public:
  explicit UniqueNames(const Model& model) {
    for (const Node& node : model.nodes) {
      const bool borrows = node.name.empty() && node.shape;
      in_file_.insert(
          printable(borrows ? model.shapes[*node.shape].name : node.name, kMaxNameBytes));
    }
  }

  // `stem` and `tag` together if that is free, and otherwise with _2, _3 and so on after them.
  std::string claim(std::string_view stem, const std::string& tag = "") {
    const auto ending_in = [&](const std::string& suffix) {
      return printable(stem, kMaxNameBytes - suffix.size()) + suffix;
    };
    std::string name = ending_in(tag);
    std::size_t& repeats = repeats_[name];
    bool made_up = !tag.empty();
    while ((made_up && in_file_.contains(name)) || !taken_.insert(name).second) {
      name = ending_in(fmt::format("{}_{}", tag, ++repeats + 1));
      made_up = true;
    }
    return name;
  }

 private:
  std::unordered_set<std::string> in_file_;
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, std::size_t> repeats_;
};

// Counts one kind of change to the file, for a warning.
struct Tally {
  std::size_t count = 0;
  std::string first;

  void add(std::string_view example) {
    if (count++ == 0) first = example;
  }
};

Transform narrowed(const glm::dmat4& matrix) { return {glm::mat3(matrix), Vec3(matrix[3])}; }

// Whether the tracer, which works in single precision, can undo `matrix`. A transform that
// flattens or scales too much goes into the prefab's vertices instead of the part.
bool suits_a_part(const glm::dmat4& matrix) {
  constexpr double kMostScale = 5e3;  // Either way. Half of what a server takes.
  const glm::dmat3 axes(matrix);
  const glm::dmat3 inverse = glm::transpose(glm::inverse(axes));
  double volume_if_square = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double scale = glm::length(axes[axis]);
    if (!(scale < kMostScale && glm::length(inverse[axis]) < kMostScale)) return false;
    volume_if_square *= scale;
  }
  return std::abs(glm::determinant(axes)) > 1e-3 * volume_if_square && is_finite(Vec3(matrix[3]));
}

std::vector<glm::dmat4> placements(const Node& node) {
  if (node.instances.empty()) return {node.world};
  std::vector<glm::dmat4> all = node.instances;
  for (glm::dmat4& each : all) each = node.world * each;
  return all;
}

void swap_in_hulls(Model& model, const std::vector<Role>& roles) {
  std::map<std::size_t, std::size_t> hulls;  // By shape.
  for (std::size_t i = 0; i < roles.size(); ++i) {
    std::optional<std::size_t>& shape = model.nodes[i].shape;
    if (!roles[i].kept || !roles[i].convex || !shape) continue;
    const auto [hull, added] = hulls.emplace(*shape, model.shapes.size());
    if (added) model.shapes.push_back(convex_hull(model.shapes[*shape]));
    shape = hull->second;
  }
}

// A server refuses a level if any link has no ground.
std::vector<Link> links_with_ground(const Model& model, const std::vector<Role>& roles) {
  const auto bears = [&](std::size_t node) {
    return roles[node].kept && !roles[node].surface.walk_through && !roles[node].marks_a_volume();
  };
  std::vector<Link> links;
  for (const auto& [link, ground] : model.links) {
    if (std::ranges::all_of(ground, bears)) links.push_back(link);
  }
  return links;
}

// Nothing stands on a sky or a walk-through mesh, so a server refuses one with an area.
void clear_unused_areas(const Model& model, std::vector<Role>& roles,
                        std::vector<std::string>& warnings) {
  Tally cleared;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    Role& role = roles[i];
    if (role.area.empty() || role.marks_a_volume() ||
        !(role.surface.sky || role.surface.walk_through))
      continue;
    role.area = {};
    if (role.kept && model.nodes[i].shape) cleared.add(model.nodes[i].name);
  }
  if (cleared.count == 0) return;
  warnings.push_back(fmt::format(
      "{} of the meshes that --area picks, such as {}, are sky or walk-through, and so have none",
      cleared.count, excerpt(cleared.first)));
}

// An empty has no size to make a volume of.
void warn_of_empty_markers(const Model& model, const std::vector<Role>& roles,
                           std::vector<std::string>& warnings) {
  std::vector<bool> has_shape(roles.size());  // In it or under it.
  Tally empty;
  for (std::size_t i = roles.size(); i-- > 0;) {
    const Node& node = model.nodes[i];
    if (node.shape) has_shape[i] = true;
    if (node.parent && has_shape[i]) has_shape[*node.parent] = true;
    const bool is_picked =
        roles[i].marks_a_volume() && !(node.parent && roles[*node.parent].marks_a_volume());
    if (is_picked && roles[i].kept && !has_shape[i]) empty.add(node.name);
  }
  if (empty.count == 0) return;
  warnings.push_back(fmt::format(
      "{} of the nodes that --water or --volume picks, such as {}, have no mesh to fit a volume to",
      empty.count, excerpt(empty.first)));
}

// In the file's frame.
struct Assembly {
  LevelData level;
  std::vector<Mesh> water;
  std::vector<Mesh> zones;
};

class Assembler {
 public:
  Assembler(const Model& model, std::vector<Role> roles)
      : model_(model), roles_(std::move(roles)), mesh_names_(model), part_names_(model) {}

  Assembly build(std::vector<std::string>& warnings) {
    check_size();
    // A part has one surface, and one area, so a movable node gives a part for each kind beneath
    // it.
    std::map<std::pair<std::size_t, Kind>, std::vector<std::size_t>> moving;
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (!roles_[i].kept || !model_.nodes[i].shape) continue;
      if (roles_[i].marks_a_volume()) {
        add_marker(i);
      } else if (roles_[i].moves_with) {
        moving[{*roles_[i].moves_with, kind_of(roles_[i])}].push_back(i);
      } else {
        Mesh mesh = mesh_for(roles_[i], false);
        for (const glm::dmat4& at : placements(model_.nodes[i])) append(i, at, mesh);
        keep(std::move(mesh), name_of(i));
      }
    }
    for (const auto& [key, members] : moving) {
      if (members == std::vector{key.first}) {
        add_lone_parts(key.first);
      } else {
        add_group_part(key.first, members);
      }
    }
    level_.links = links_with_ground(model_, roles_);
    warn(warnings);
    return {std::move(level_), std::move(water_), std::move(zones_)};
  }

 private:
  using Kind = std::pair<int, std::string_view>;  // A surface and an area.

  void warn(std::vector<std::string>& warnings) const {
    if (non_finite_.count > 0) {
      warnings.push_back(fmt::format(
          "dropped {} of the triangles for coordinates that are not finite, the first in {}",
          non_finite_.count, excerpt(non_finite_.first)));
    }
    if (renamed_.count > 0) {
      warnings.push_back(
          fmt::format("renamed {} of the parts because names repeat or are too long, first {}",
                      renamed_.count, renamed_.first));
    }
    if (unposed_.count > 0) {
      warnings.push_back(
          fmt::format("{} of the parts, such as {}, are too flat, small or large for their own "
                      "poses, and start "
                      "at the identity; apply their scale before exporting",
                      unposed_.count, excerpt(unposed_.first)));
    }
    if (split_.count > 0) {
      warnings.push_back(fmt::format(
          "a part has one surface, so split off {} more for the game to move too, first {}",
          split_.count, split_.first));
    }
    if (unmoved_.count > 0) {
      warnings.push_back(
          fmt::format("{} of the movable meshes, such as {}, became volumes, which the game moves "
                      "apart from parts",
                      unmoved_.count, excerpt(unmoved_.first)));
    }
  }

  static Kind kind_of(const Role& role) {
    return {(role.surface.see_through ? 1 : 0) | (role.surface.walk_through ? 2 : 0), role.area};
  }

  static Mesh mesh_for(const Role& role, bool prefab) {
    return {.surface = role.surface, .prefab = prefab, .area = std::string(role.area)};
  }

  const Shape& shape_of(std::size_t node) const { return model_.shapes[*model_.nodes[node].shape]; }

  std::string_view name_of(std::size_t i) const {
    const Node& node = model_.nodes[i];
    if (!node.name.empty()) return node.name;
    if (node.shape && !shape_of(i).name.empty()) return shape_of(i).name;
    return "mesh";
  }

  void check_size() const {
    double triangles = 0;
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (!roles_[i].kept || !model_.nodes[i].shape) continue;
      const std::size_t copies = std::max<std::size_t>(model_.nodes[i].instances.size(), 1);
      triangles += static_cast<double>(copies * shape_of(i).indices.size()) / 3;
    }
    if (triangles > kMaxTriangles) {
      fail("places {:.0f} triangles, and the limit is {:.0f}", triangles, kMaxTriangles);
    }
  }

  // Adds a node's shape to `mesh`, with only the vertices that its finite triangles use.
  void append(std::size_t node, const glm::dmat4& at, Mesh& mesh) {
    constexpr std::uint32_t kUnused = ~std::uint32_t{0};
    const Shape& shape = shape_of(node);
    std::vector<Vec3> placed = shape.vertices;
    for (Vec3& vertex : placed) vertex = at * glm::dvec4(vertex, 1);
    std::vector<std::uint32_t> numbers(placed.size(), kUnused);
    const bool mirrored = glm::determinant(glm::dmat3(at)) < 0;
    for (std::size_t i = 0; i < shape.indices.size(); i += 3) {
      std::array corners{shape.indices[i], shape.indices[i + 1], shape.indices[i + 2]};
      if (mirrored) std::swap(corners[1], corners[2]);
      const auto usable = [&](std::uint32_t corner) { return is_finite(placed[corner]); };
      if (!std::all_of(corners.begin(), corners.end(), usable)) {
        non_finite_.add(name_of(node));
        continue;
      }
      for (const std::uint32_t corner : corners) {
        if (numbers[corner] == kUnused) {
          numbers[corner] = static_cast<std::uint32_t>(mesh.vertices.size());
          mesh.vertices.push_back(placed[corner]);
        }
        mesh.indices.push_back(numbers[corner]);
      }
    }
  }

  // Returns the name that the mesh was given, or nothing if it has no triangles.
  std::string keep(Mesh mesh, std::string_view name, const std::string& tag = "") {
    if (mesh.indices.empty()) return {};
    mesh.name = mesh_names_.claim(name, tag);
    return level_.meshes.emplace_back(std::move(mesh)).name;
  }

  // What ends the name of `node`'s part in that role: nothing, unless it has a part already.
  std::string tag_for(std::size_t node, const Role& role) const {
    if (!first_parts_.contains(node)) return "";
    return std::string(role.surface.see_through ? ":see-through" : "") +
           (role.surface.walk_through ? ":walk-through" : "") +
           (role.area.empty() ? "" : ":" + printable(role.area, kMaxNameBytes / 2));
  }

  void add_marker(std::size_t node) {
    const Role& role = roles_[node];
    Mesh mesh{.name = printable(name_of(node), kMaxNameBytes),
              .area = std::string(role.zone.empty() ? role.area : role.zone)};
    for (const glm::dmat4& at : placements(model_.nodes[node])) append(node, at, mesh);
    if (mesh.indices.empty()) return;
    if (role.moves_with) unmoved_.add(mesh.name);
    (role.water ? water_ : zones_).push_back(std::move(mesh));
  }

  void add_part(std::size_t node, const std::string& tag, const std::string& prefab,
                const glm::dmat4& at) {
    if (prefab.empty()) return;
    const std::string_view stem = tag.empty() ? name_of(node) : first_parts_.at(node);
    const std::string name = part_names_.claim(stem, tag);
    if (!tag.empty()) {
      split_.add(excerpt(name) + " from " + excerpt(stem));
    } else if (name != stem) {
      renamed_.add(excerpt(stem) + " to " + excerpt(name));
    }
    first_parts_.emplace(node, name);
    const bool enabled = model_.nodes[node].motion != Motion::kDisabledPart;
    level_.parts.push_back({name, prefab, narrowed(at), enabled, model_.nodes[node].door});
  }

  // A node that moves alone: one part for each instance, sharing a prefab with its look-alikes.
  void add_lone_parts(std::size_t node) {
    const std::vector<glm::dmat4> all = placements(model_.nodes[node]);
    if (!std::all_of(all.begin(), all.end(), suits_a_part)) return add_group_part(node, {node});
    const Role& role = roles_[node];
    const std::string tag = tag_for(node, role);
    const auto [prefab, added] =
        shared_prefabs_.try_emplace({*model_.nodes[node].shape, kind_of(role)});
    if (added) {
      Mesh mesh = mesh_for(role, true);
      append(node, glm::dmat4{1}, mesh);
      prefab->second = keep(std::move(mesh), name_of(node), tag);
    }
    for (const glm::dmat4& at : all) add_part(node, tag, prefab->second, at);
  }

  // Nodes that move as one, modelled about the pivot of `root`.
  void add_group_part(std::size_t root, const std::vector<std::size_t>& members) {
    const glm::dmat4& world = model_.nodes[root].world;
    const glm::dmat4 pivot = suits_a_part(world) ? world : glm::dmat4{1};
    const glm::dmat4 to_local = glm::inverse(pivot);
    Mesh mesh = mesh_for(roles_[members.front()], true);
    for (const std::size_t i : members) {
      for (const glm::dmat4& at : placements(model_.nodes[i])) append(i, to_local * at, mesh);
    }
    const std::string tag = tag_for(root, roles_[members.front()]);
    if (pivot != world && tag.empty()) unposed_.add(name_of(root));
    add_part(root, tag, keep(std::move(mesh), name_of(root), tag), pivot);
  }

  const Model& model_;
  const std::vector<Role> roles_;
  LevelData level_;
  std::vector<Mesh> water_;
  std::vector<Mesh> zones_;
  UniqueNames mesh_names_;
  UniqueNames part_names_;
  std::map<std::pair<std::size_t, Kind>, std::string> shared_prefabs_;  // By shape and kind.
  std::map<std::size_t, std::string> first_parts_;                      // Their names, by node.
  Tally non_finite_;
  Tally renamed_;
  Tally split_;
  Tally unposed_;
  Tally unmoved_;
};

}  // namespace

ImportedLevel assemble(Model model, const ImportOptions& options) {
  for (Node& node : model.nodes) node.name = printable(trimmed(node.name));
  for (Shape& shape : model.shapes) shape.name = printable(trimmed(shape.name));
  std::vector<std::string> warnings = std::move(model.warnings);
  std::vector<Role> roles = assign_roles(model, options, warnings);
  const bool any_left_out =
      std::any_of(roles.begin(), roles.end(), [](const Role& role) { return !role.kept; });

  swap_in_hulls(model, roles);
  clear_unused_areas(model, roles, warnings);
  warn_of_empty_markers(model, roles, warnings);
  auto [level, water, zones] = Assembler(model, std::move(roles)).build(warnings);
  if (level.meshes.empty() && water.empty() && zones.empty()) {
    fail("holds no usable triangles{}", any_left_out ? " besides those left out by name" : "");
  }
  level.frame = model.frame_corrected ? model.frame : options.file_frame.applied_to(model.frame);
  // With another axis up, its floors are walls.
  if (options.no_links || level.frame.up != model.frame.up) level.links.clear();
  if (level.links.size() > kMaxLinks) {
    warnings.push_back(fmt::format("kept only {} of the {} links", kMaxLinks, level.links.size()));
    level.links.resize(kMaxLinks);
  }
  const Frame frame = options.frame.applied_to(level.frame);
  for (std::vector<Mesh>* markers : {&water, &zones}) {
    for (Mesh& mesh : *markers) mesh = converted(std::move(mesh), level.frame, frame);
  }
  level = converted(std::move(level), frame);
  for (const std::vector<Mesh>* meshes : {&level.meshes, &water, &zones}) {
    for (const Mesh& mesh : *meshes) {
      if (std::all_of(mesh.vertices.begin(), mesh.vertices.end(), is_finite)) continue;
      fail("{} is too large to be given in the game's units", excerpt(mesh.name));
    }
  }
  ImportedLevel imported{std::move(level), std::move(warnings), std::move(water)};
  fit_zones(zones, imported);
  fit_water(imported);
  return imported;
}

}  // namespace wary::importer
