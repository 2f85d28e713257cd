// glTF 2.0's default scene. Only geometry is read: materials, textures and animations never are.
#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "geometry/import/gltf/compression.h"
#include "geometry/import/gltf/document.h"
#include "geometry/import/input.h"
#include "geometry/import/skin.h"
#include "geometry/import/text.h"

namespace wary::importer {
namespace gltf {
namespace {

constexpr const char* kInstancing = "EXT_mesh_gpu_instancing";

enum Mode : std::size_t { kTriangles = 4, kStrip = 5, kFan = 6 };

// A required extension is refused unless we decode it or its name shows it has no geometry.
void check_extensions(const Json& root) {
  constexpr std::array kDecoded{kDraco, kMeshopt, kInstancing, "KHR_mesh_quantization"};
  constexpr std::array kHarmless{"material", "texture", "image",   "light",      "technique",
                                 "audio",    "camera",  "physics", "animation",  "xmp",
                                 "metadata", "blend",   "shapes",  "visibility", "interactivity"};
  for (const Json& required : list(root, "extensionsRequired")) {
    if (!required.is_string()) fail("\"extensionsRequired\" must hold strings");
    const auto& name = required.get_ref<const std::string&>();
    if (std::find(kDecoded.begin(), kDecoded.end(), name) != kDecoded.end()) continue;
    const auto in_name = [&](const char* word) { return name.find(word) != std::string::npos; };
    if (std::any_of(kHarmless.begin(), kHarmless.end(), in_name)) continue;
    fail("needs the extension {}, which Wary cannot decode; export without it", excerpt(name));
  }
}

// Any of the three may be null.
glm::dmat4 composed(const double* translation, const double* rotation, const double* scale) {
  glm::dmat4 matrix{1};
  if (translation != nullptr) matrix = glm::translate(matrix, glm::make_vec3(translation));
  if (rotation != nullptr) {
    const glm::dquat turn(rotation[3], rotation[0], rotation[1], rotation[2]);
    matrix *= glm::mat4_cast(glm::normalize(turn));
  }
  return scale != nullptr ? glm::scale(matrix, glm::make_vec3(scale)) : matrix;
}

const double* element(const std::vector<double>& values, std::size_t first) {
  return values.empty() ? nullptr : &values[first];
}

glm::dmat4 local_transform(const Json& node) {
  const auto numbers = [&](const char* key, std::size_t count) {
    std::vector<double> values = reals(node, key);
    if (!values.empty() && values.size() != count) fail("\"{}\" needs {} numbers", key, count);
    return values;
  };
  if (const auto matrix = numbers("matrix", 16); !matrix.empty()) {
    return glm::make_mat4(matrix.data());
  }
  return composed(element(numbers("translation", 3), 0), element(numbers("rotation", 4), 0),
                  element(numbers("scale", 3), 0));
}

std::vector<std::uint32_t> as_triangles(std::vector<std::uint32_t> corners, std::size_t mode) {
  if (mode == kTriangles) {
    if (corners.size() % 3 != 0) fail("{} corners do not make whole triangles", corners.size());
    return corners;
  }
  std::vector<std::uint32_t> triangles;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const std::size_t turn = mode == kStrip ? i % 2 : 0;
    const std::size_t first = mode == kFan ? 0 : i - 2 + turn;
    triangles.insert(triangles.end(), {corners[first], corners[i - 1 - turn], corners[i]});
  }
  return triangles;
}

std::vector<Vec3> as_vectors(const std::vector<double>& values) {
  std::vector<Vec3> vectors(values.size() / 3);
  for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] = glm::make_vec3(&values[3 * i]);
  return vectors;
}

bool has_attribute(const Json& primitive, const std::string& name) {
  return whole(field(primitive, "attributes"), name.c_str()).has_value();
}

struct Primitive {
  const Json& json;
  std::optional<DracoMesh> draco;
};

class SceneReader {
 public:
  explicit SceneReader(Document& document) : document_(document) {}

  Model read() {
    check_extensions(document_.root());
    for (std::size_t i = 0; i < list(document_.root(), "nodes").size(); ++i) {
      for (const std::size_t child : node_numbers(document_.item("nodes", i), "children")) {
        parents_[child] = i;
      }
    }
    std::vector<std::pair<std::size_t, std::optional<std::size_t>>> pending;  // Node and parent.
    const auto queue = [&](std::vector<std::size_t> nodes, std::optional<std::size_t> parent) {
      for (; !nodes.empty(); nodes.pop_back()) pending.emplace_back(nodes.back(), parent);
    };
    queue(roots(), std::nullopt);
    std::set<std::size_t> seen;
    while (!pending.empty()) {
      const auto [number, parent] = pending.back();
      pending.pop_back();
      if (!seen.insert(number).second) fail("nodes[{}] has two parents, or is its own", number);
      const Json& node = document_.item("nodes", number);
      try {
        add_node(number, parent);
      } catch (const ImportError& error) {
        fail("nodes[{}]: {}", number, error.what());
      }
      queue(node_numbers(node, "children"), model_.nodes.size() - 1);
    }
    for (const char* name : {"OMI_physics_shape", "OMI_collider", "KHR_implicit_shapes"}) {
      if (extension(document_.root(), name).is_null()) continue;
      warnings_.insert(fmt::format("the shapes in {} were left out: only meshes are read", name));
    }
    model_.warnings.assign(warnings_.begin(), warnings_.end());
    return std::move(model_);
  }

 private:
  static std::vector<std::size_t> node_numbers(const Json& object, const char* key) {
    std::vector<std::size_t> numbers;
    for (const Json& number : list(object, key)) numbers.push_back(as_whole(number, key));
    return numbers;
  }

  std::vector<std::size_t> roots() {
    const Json& root = document_.root();
    if (const std::size_t scenes = list(root, "scenes").size(); scenes > 0) {
      const std::size_t scene = whole(root, "scene").value_or(0);
      if (scenes > 1) warnings_.insert(fmt::format("of {} scenes, read scenes[{}]", scenes, scene));
      return node_numbers(document_.item("scenes", scene), "nodes");
    }
    std::vector<std::size_t> orphans;
    for (std::size_t i = 0; i < list(root, "nodes").size(); ++i) {
      if (!parents_.contains(i)) orphans.push_back(i);
    }
    return orphans;
  }

  static std::string name_of(const Json& object) {
    return field(object, "name").is_string() ? text(object, "name") : "";
  }

  // A skin's joints may come later in the scene than its mesh.
  const glm::dmat4& world_of(std::size_t number) {
    std::vector<std::size_t> line{number};  // Up to the first ancestor whose transform is known.
    while (!worlds_.contains(line.back()) && parents_.contains(line.back())) {
      line.push_back(parents_[line.back()]);
      if (line.size() > parents_.size() + 1) fail("nodes[{}] is its own ancestor", line.back());
    }
    glm::dmat4 world{1};
    for (; !line.empty(); line.pop_back()) {
      const Json& node = document_.item("nodes", line.back());
      world = worlds_.try_emplace(line.back(), world * local_transform(node)).first->second;
    }
    return worlds_[number];
  }

  void add_node(std::size_t number, std::optional<std::size_t> parent) {
    const Json& json = document_.item("nodes", number);
    Node node{.name = name_of(json), .parent = parent, .world = local_transform(json)};
    if (parent) node.world = world_of(numbers_[*parent]) * node.world;
    worlds_[number] = node.world;
    numbers_.push_back(number);
    if (const std::optional<std::size_t> mesh = whole(json, "mesh")) {
      if (const std::optional<std::size_t> skin = whole(json, "skin")) {
        const std::vector<glm::dmat4> joints = joints_of(document_.item("skins", *skin));
        place_in_world(read_mesh(*mesh, reals(json, "weights"), &joints), node, model_);
      } else {
        node.shape = shape_number(*mesh, reals(json, "weights"));
      }
      node.instances = instances(field(extension(json, kInstancing), "attributes"));
    }
    model_.nodes.push_back(std::move(node));
  }

  // Each takes a skinned mesh to the world. The transform of the mesh's own node plays no part.
  std::vector<glm::dmat4> joints_of(const Json& skin) {
    std::vector<glm::dmat4> joints;
    for (const std::size_t joint : node_numbers(skin, "joints")) joints.push_back(world_of(joint));
    if (const std::optional<std::size_t> accessor = whole(skin, "inverseBindMatrices")) {
      const std::vector<double> binds = document_.read_accessor(*accessor, 16);
      if (binds.size() < 16 * joints.size()) fail("a skin has too few inverseBindMatrices");
      for (std::size_t i = 0; i < joints.size(); ++i) joints[i] *= glm::make_mat4(&binds[16 * i]);
    }
    return joints;
  }

  std::vector<glm::dmat4> instances(const Json& attributes) {
    std::size_t count = 0;
    const auto read = [&](const char* key, std::size_t width) {
      const std::optional<std::size_t> accessor = whole(attributes, key);
      if (!accessor) return std::vector<double>{};
      std::vector<double> values = document_.read_accessor(*accessor, width);
      if (values.empty() || (count > 0 && values.size() != count * width)) {
        fail("the attributes of {} are empty or differ in length", kInstancing);
      }
      count = values.size() / width;
      return values;
    };
    const std::vector<double> translations = read("TRANSLATION", 3);
    const std::vector<double> rotations = read("ROTATION", 4);
    const std::vector<double> scales = read("SCALE", 3);
    std::vector<glm::dmat4> matrices(count);
    for (std::size_t i = 0; i < count; ++i) {
      matrices[i] =
          composed(element(translations, 3 * i), element(rotations, 4 * i), element(scales, 3 * i));
    }
    return matrices;
  }

  std::size_t shape_number(std::size_t mesh, const std::vector<double>& weights) {
    const auto [entry, added] = shape_numbers_.try_emplace({mesh, weights}, model_.shapes.size());
    if (added) model_.shapes.push_back(read_mesh(mesh, weights, nullptr));
    return entry->second;
  }

  // `weights` blend the mesh's morph targets; without any, its own apply. `joints` may be null.
  Shape read_mesh(std::size_t mesh, std::vector<double> weights,
                  const std::vector<glm::dmat4>* joints) {
    const Json& json = document_.item("meshes", mesh);
    if (weights.empty()) weights = reals(json, "weights");
    Shape shape{name_of(json)};
    for (const Json& primitive : list(json, "primitives")) {
      const std::size_t mode = whole(primitive, "mode").value_or(kTriangles);
      if (mode > kFan) fail("mode {} is not one of glTF's", mode);
      if (mode < kTriangles)
        warnings_.insert("points and lines were left out: they have no surface");
      if (mode < kTriangles || !has_attribute(primitive, "POSITION")) continue;

      const Primitive source{primitive, draco_of(primitive)};
      Shape piece{.vertices = as_vectors(read_attribute(source, "POSITION", 3))};
      piece.indices = source.draco
                          ? source.draco->corners()
                          : as_triangles(read_corners(primitive, piece.vertices.size()), mode);
      morph(piece, list(primitive, "targets"), weights);
      if (joints != nullptr) piece = skinned(std::move(piece), source, *joints);
      const auto first = static_cast<std::uint32_t>(shape.vertices.size());
      for (const std::uint32_t index : piece.indices) shape.indices.push_back(first + index);
      shape.vertices.insert(shape.vertices.end(), piece.vertices.begin(), piece.vertices.end());
    }
    return shape;
  }

  std::optional<DracoMesh> draco_of(const Json& primitive) {
    const Json& draco = extension(primitive, kDraco);
    if (draco.is_null()) return std::nullopt;
    return DracoMesh(document_.view_bytes(required_whole(draco, "bufferView")));
  }

  std::vector<double> read_attribute(const Primitive& source, const std::string& name,
                                     std::size_t width) {
    const std::size_t number = required_whole(field(source.json, "attributes"), name.c_str());
    const Json& accessor = document_.item("accessors", number);
    const Json& in_draco = field(extension(source.json, kDraco), "attributes");
    if (source.draco && (name == "POSITION" || whole(in_draco, name.c_str()))) {
      return source.draco->attribute(required_whole(in_draco, name.c_str()), width,
                                     field(accessor, "normalized") == true);
    }
    if (!whole(accessor, "bufferView") && field(accessor, "sparse").is_null()) {
      const Json& needs = field(source.json, "extensions");
      if (!needs.is_object() || needs.empty()) fail("accessors[{}] has no data", number);
      fail("needs the extension {}, which Wary cannot decode", excerpt(needs.begin().key()));
    }
    return document_.read_accessor(number, width);
  }

  Shape skinned(Shape piece, const Primitive& source, const std::vector<glm::dmat4>& joints) {
    const std::size_t pulls = 4 * piece.vertices.size();
    Skinning skinning(std::move(piece), glm::dmat4{1});
    for (int set = 0; has_attribute(source.json, fmt::format("JOINTS_{}", set)); ++set) {
      const std::vector<double> which = read_attribute(source, fmt::format("JOINTS_{}", set), 4);
      const std::vector<double> weights = read_attribute(source, fmt::format("WEIGHTS_{}", set), 4);
      if (which.size() != pulls || weights.size() != pulls) fail("a skin does not fit its mesh");
      for (std::size_t i = 0; i < pulls; ++i) {
        if (weights[i] == 0) continue;
        if (!(which[i] >= 0 && which[i] < static_cast<double>(joints.size()))) {
          fail("a vertex uses joint {}, but there are {}", which[i], joints.size());
        }
        skinning.pull(i / 4, joints[static_cast<std::size_t>(which[i])], weights[i]);
      }
    }
    return std::move(skinning).in_world();
  }

  std::vector<std::uint32_t> read_corners(const Json& primitive, std::size_t vertices) {
    const std::optional<std::size_t> accessor = whole(primitive, "indices");
    std::vector<std::uint32_t> corners(accessor ? 0 : vertices);
    std::iota(corners.begin(), corners.end(), 0);
    if (!accessor) return corners;
    for (const double index : document_.read_accessor(*accessor, 1)) {
      if (!(index >= 0 && index < static_cast<double>(vertices))) {
        fail("accessors[{}] uses vertex {}, but there are {}", *accessor, index, vertices);
      }
      corners.push_back(static_cast<std::uint32_t>(index));
    }
    return corners;
  }

  void morph(Shape& shape, const Json::array_t& targets, const std::vector<double>& weights) {
    for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
      const std::optional<std::size_t> accessor = whole(targets[i], "POSITION");
      if (weights[i] == 0 || !accessor || shape.vertices.empty()) continue;
      const std::vector<Vec3> moves = as_vectors(document_.read_accessor(*accessor, 3));
      if (moves.size() != shape.vertices.size()) fail("a morph target does not fit its mesh");
      for (std::size_t v = 0; v < moves.size(); ++v) {
        shape.vertices[v] += static_cast<float>(weights[i]) * moves[v];
      }
    }
  }

  Document& document_;
  Model model_;
  std::vector<std::size_t> numbers_;            // The file's number for each of the model's nodes.
  std::map<std::size_t, std::size_t> parents_;  // These two go by the file's numbers.
  std::map<std::size_t, glm::dmat4> worlds_;
  std::map<std::pair<std::size_t, std::vector<double>>, std::size_t> shape_numbers_;
  std::set<std::string> warnings_;
};

}  // namespace
}  // namespace gltf

Model read_gltf(std::string_view bytes, const ReadSibling& read_sibling) {
  gltf::Document document(bytes, read_sibling);
  return gltf::SceneReader(document).read();
}

}  // namespace wary::importer
