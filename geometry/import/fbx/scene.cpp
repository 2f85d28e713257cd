// FBX 7's models and their geometry. This is not left to Assimp, which hides what decides where a
// mesh stands and whether it counts: the order of a geometric rotation, LOD groups and NURBS.
#include <algorithm>
#include <cmath>
#include <map>

#include <glm/gtc/type_ptr.hpp>

#include "geometry/import/fbx/pose.h"
#include "geometry/import/fbx/surfaces.h"
#include "geometry/import/input.h"
#include "geometry/import/readers.h"
#include "geometry/import/skin.h"
#include "geometry/import/text.h"
#include "geometry/import/welder.h"

namespace wary::importer {
namespace fbx {
namespace {

// Takes the file's axes to Wary's. FBX can declare more of them than a Frame can.
glm::dmat3 axes_of(const Properties& settings, const FrameChanges& corrections) {
  glm::dmat3 axes{0};
  int row = 0;
  for (const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const double axis = settings.real(key, row);
    const double sign = settings.real(key + "Sign", 1) < 0 ? -1 : 1;
    if (axis >= 0 && axis < 3) axes[static_cast<int>(axis)][row] = sign;
    ++row;
  }
  const bool possible = glm::determinant(axes) != 0;
  const Frame declared{axes[2].y != 0 ? UpAxis::kZ : UpAxis::kY, glm::determinant(axes) < 0};
  const Frame meant = corrections.applied_to(declared);
  const bool keeps_up = possible && axes[meant.up == UpAxis::kZ ? 2 : 1].y > 0;
  if (corrections.up && (corrections.left_handed || !keeps_up)) {
    return glm::mat3(meant.direction_in({1, 0, 0}), meant.direction_in({0, 1, 0}),
                     meant.direction_in({0, 0, 1}));
  }
  if (!possible) fail("declares impossible axes; give the true ones with --file-up");
  glm::dmat3 mirror{1};
  const int flipped = meant.up == UpAxis::kZ ? 2 : 0;  // The one that a Frame flips.
  if (meant.left_handed != declared.left_handed) mirror[flipped][flipped] = -1;
  return mirror * axes;
}

double meters_per_unit(const Properties& settings, const FrameChanges& corrections) {
  if (corrections.units_per_meter) return 1.0 / *corrections.units_per_meter;
  const double meters = settings.real("UnitScaleFactor", 1) / 100;  // The factor is centimetres.
  if (!(meters > 0) || !std::isfinite(meters)) {
    fail("declares a unit of {} metres; give the true one with --file-units-per-meter", meters);
  }
  return meters;
}

bool is_lod_group(const Object& model) {
  return model.kind == "LodGroup" || !model.all("NodeAttribute", "LodGroup").empty();
}

std::vector<const Object*> bones_of(const Object& geometry) {
  const std::vector<const Object*> skins = geometry.all("Deformer", "Skin");
  return skins.empty() ? skins : skins.front()->all("Deformer", "Cluster");
}

class SceneReader {
 public:
  SceneReader(const Objects& objects, const glm::dmat4& to_wary)
      : objects_(objects), to_wary_(to_wary) {}

  Model read() {
    add_nodes();  // All of them first, since any may be a bone.
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      try {
        add_shape(*sources_[i], model_.nodes[i]);
      } catch (const ImportError& error) {
        fail("model {}: {}", excerpt(sources_[i]->name), error.what());
      }
    }
    for (const auto& [kind, example] : unread_) {
      model_.warnings.push_back(
          fmt::format("geometry of type {} was left out, first in {}; convert it to polygons",
                      excerpt(kind), excerpt(example)));
    }
    return std::move(model_);
  }

 private:
  // Shapes are converted too, so that a part's transform holds no change of unit.
  glm::dmat4 converted(const glm::dmat4& matrix) const {
    return matrix == glm::dmat4{1} ? matrix : to_wary_ * matrix * glm::inverse(to_wary_);
  }

  void add_nodes() {
    struct Pending {
      const Object* model;
      std::optional<std::size_t> parent;
      bool lesser_detail;
    };
    std::vector<Pending> pending;
    const auto queue_children = [&](const Object& model, std::optional<std::size_t> number) {
      const std::vector<const Object*> children = model.all("Model");
      const bool by_detail = is_lod_group(model);  // The finest is first.
      for (std::size_t i = children.size(); i-- > 0;) {
        pending.push_back({children[i], number, by_detail && i > 0});
      }
    };
    std::vector<Pose> poses;
    for (queue_children(objects_.root(), std::nullopt); !pending.empty();) {
      const auto [model, parent, lesser_detail] = pending.back();
      pending.pop_back();
      // A model may have several parents, but no real file repeats its models so often.
      if (poses.size() + pending.size() > 100 * objects_.size()) {
        fail("model {} is its own ancestor", excerpt(model->name));
      }
      poses.push_back(
          pose_of(objects_.properties_of_model(*model), parent ? poses[*parent] : Pose{}));
      Node node{std::string(model->name), parent};
      node.world = worlds_[model] = converted(poses.back().world());
      node.lesser_detail = lesser_detail;
      model_.nodes.push_back(std::move(node));
      sources_.push_back(model);
      queue_children(*model, sources_.size() - 1);
    }
  }

  // Without curves, which have no surface, and without what cannot be read.
  std::vector<const Object*> surfaces_of(const Object& model) {
    std::vector<const Object*> surfaces = model.all("Geometry");
    std::erase_if(surfaces, [&](const Object* geometry) {
      const std::string_view kind = geometry->kind;
      if (kind == "Mesh" || kind == "NurbsSurface") return false;
      if (kind != "Line" && kind != "NurbsCurve") unread_.emplace(kind, model.name);
      return true;
    });
    return surfaces;
  }

  void add_shape(const Object& model, Node& node) {
    const std::vector<const Object*> surfaces = surfaces_of(model);
    if (surfaces.empty()) return;
    const glm::dmat4 offset = converted(geometric_transform(objects_.properties_of_model(model)));
    const bool skinned = std::any_of(surfaces.begin(), surfaces.end(), [](const Object* each) {
      return each->kind == "Mesh" && !bones_of(*each).empty();
    });
    if (!skinned) {
      const double* numbers = glm::value_ptr(offset);
      const auto [entry, added] = shape_numbers_.try_emplace(
          {surfaces, std::string(reinterpret_cast<const char*>(numbers), sizeof offset)},
          model_.shapes.size());
      node.shape = entry->second;
      if (!added) return;
    }

    Shape shape{std::string(surfaces.back()->name)};
    Welder welder(shape);
    for (const Object* geometry : surfaces) {
      const bool mesh = geometry->kind == "Mesh";
      Shape piece = transformed((mesh ? read_mesh : read_nurbs)(*geometry, to_wary_), offset);
      if (skinned) {
        Skinning skinning(std::move(piece), node.world);
        if (mesh) pull_by_bones(*geometry, skinning);
        piece = std::move(skinning).in_world();
      }
      for (const std::uint32_t i : piece.indices) {
        shape.indices.push_back(welder.vertex_at(piece.vertices[i]));
      }
    }
    if (skinned) return place_in_world(std::move(shape), node, model_);
    model_.shapes.push_back(std::move(shape));
  }

  void pull_by_bones(const Object& geometry, Skinning& skinning) const {
    for (const Object* cluster : bones_of(geometry)) {
      const std::vector<const Object*> bone = cluster->all("Model");
      const std::vector<double> to_bone = (*cluster)["Transform"].array();  // When it was bound.
      if (bone.empty() || !worlds_.contains(bone.front()) || to_bone.size() != 16) continue;
      const glm::dmat4 pull = worlds_.at(bone.front()) * converted(glm::make_mat4(to_bone.data()));
      const std::vector<double> vertices = (*cluster)["Indexes"].array();
      const std::vector<double> weights = (*cluster)["Weights"].array();
      if (weights.size() != vertices.size()) fail("its skin's weights do not fit its vertices");
      for (std::size_t i = 0; i < weights.size(); ++i) {
        skinning.pull(vertex_number(vertices[i], skinning.size()), pull, weights[i]);
      }
    }
  }

  const Objects& objects_;
  glm::dmat4 to_wary_;
  Model model_{.frame_corrected = true};
  std::vector<const Object*> sources_;  // By node.
  std::map<const Object*, glm::dmat4> worlds_;
  // By geometry, and the bytes of the geometric transform.
  std::map<std::pair<std::vector<const Object*>, std::string>, std::size_t> shape_numbers_;
  std::map<std::string_view, std::string_view> unread_;  // A model's name, by kind of geometry.
};

}  // namespace
}  // namespace fbx

Model read_fbx(std::string_view bytes, const FrameChanges& corrections) {
  std::string storage;
  const fbx::Record file = fbx::parse_records(bytes, storage);
  const fbx::Objects objects(file);
  const fbx::Properties settings(file["GlobalSettings"]);
  const glm::dmat4 to_wary{fbx::axes_of(settings, corrections) *
                           fbx::meters_per_unit(settings, corrections)};
  return fbx::SceneReader(objects, to_wary).read();
}

}  // namespace wary::importer
