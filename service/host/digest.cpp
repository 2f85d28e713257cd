#include "service/host/digest.h"

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include <absl/strings/escaping.h>
#include <openssl/evp.h>

namespace wary {
namespace {

class Sha256 {
 public:
  Sha256() {
    if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
      throw std::runtime_error("OpenSSL has no SHA-256");
    }
  }

  void add_bytes(const void* bytes, std::size_t size) {
    EVP_DigestUpdate(context_.get(), bytes, size);
  }

  // For types without padding.
  template <class... Values>
  void add(const Values&... values) {
    (add_bytes(&values, sizeof values), ...);
  }

  void add_text(const std::string& text) {
    add(std::uint64_t{text.size()});
    add_bytes(text.data(), text.size());
  }

  std::string finish() {
    std::array<unsigned char, 32> sum{};
    EVP_DigestFinal_ex(context_.get(), sum.data(), nullptr);
    return absl::BytesToHexString({reinterpret_cast<const char*>(sum.data()), sum.size()});
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

template <class Named>
std::vector<const Named*> by_name(const std::vector<Named>& things) {
  std::vector<const Named*> sorted(things.size());
  std::transform(things.begin(), things.end(), sorted.begin(), [](auto& thing) { return &thing; });
  std::sort(sorted.begin(), sorted.end(), [](auto* a, auto* b) { return a->name < b->name; });
  return sorted;
}

// JSON and some languages drop the sign of a zero.
Vec3 unsigned_zeros(Vec3 v) { return v + 0.0F; }

void add_mesh(const Mesh& mesh, Sha256& sum) {
  sum.add_text(mesh.name);
  sum.add(mesh.surface.see_through, mesh.surface.walk_through, mesh.surface.sky, mesh.prefab,
          std::uint64_t{mesh.triangle_count()});
  std::array<Vec3, 1024> corners;
  for (std::size_t first = 0; first < mesh.indices.size(); first += corners.size()) {
    const std::size_t count = std::min(corners.size(), mesh.indices.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      corners[i] = unsigned_zeros(mesh.vertices[mesh.indices[first + i]]);
    }
    sum.add_bytes(corners.data(), count * sizeof(Vec3));
  }
}

void add_terrain(const Terrain& terrain, Sha256& sum) {
  sum.add_text(terrain.name);
  sum.add(unsigned_zeros(terrain.origin), terrain.spacing, terrain.columns, terrain.rows(),
          terrain.other_diagonal);
  std::array<float, 4096> heights;
  for (std::size_t first = 0; first < terrain.heights.size(); first += heights.size()) {
    const std::size_t count = std::min(heights.size(), terrain.heights.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      const float height = terrain.heights[first + i];
      heights[i] = std::isnan(height) ? kInfinity : height + 0.0F;  // A NaN has many spellings.
    }
    sum.add_bytes(heights.data(), count * sizeof(float));
  }
}

void add_transform(const Transform& transform, Sha256& sum) {
  for (int axis = 0; axis < 3; ++axis) sum.add(unsigned_zeros(transform.linear[axis]));
  sum.add(unsigned_zeros(transform.offset));
}

void add_part(const Part& part, Sha256& sum) {
  sum.add_text(part.name);
  sum.add_text(part.mesh);
  add_transform(part.transform, sum);
  sum.add(part.enabled);
  if (part.door) sum.add_text("door");
}

void add_link(const Link& link, Sha256& sum) {
  sum.add_text(link.name);
  sum.add(unsigned_zeros(link.start), unsigned_zeros(link.end), link.one_way,
          link.seconds.value_or(-1) + 0.0F, link.enabled);
}

void add_volume(const Volume& volume, Sha256& sum) {
  sum.add_text("volume");
  sum.add_text(volume.name);
  add_transform(volume.transform, sum);
  sum.add_text(volume.area);
  sum.add(volume.water);
}

// Plain ones add nothing, since recordings name levels by their digests.
template <class Named>
void add_areas(const char* kind, const std::vector<Named>& things, Sha256& sum) {
  for (const Named* thing : by_name(things)) {
    if (thing->area.empty()) continue;
    sum.add_text(kind);
    sum.add_text(thing->name);
    sum.add_text(thing->area);
  }
}

}  // namespace

std::string level_digest(const LevelData& level) {
  Sha256 sum;
  sum.add(level.frame.up == UpAxis::kZ, level.frame.left_handed, level.frame.units_per_meter,
          std::uint64_t{level.meshes.size()}, std::uint64_t{level.parts.size()});
  for (const Mesh* mesh : by_name(level.meshes)) add_mesh(*mesh, sum);
  for (const Part* part : by_name(level.parts)) add_part(*part, sum);
  for (const Terrain* terrain : by_name(level.terrains)) add_terrain(*terrain, sum);
  for (const Link* link : by_name(level.links)) add_link(*link, sum);
  for (const Volume* volume : by_name(level.volumes)) add_volume(*volume, sum);
  add_areas("mesh area", level.meshes, sum);
  add_areas("link area", level.links, sum);
  return sum.finish();
}

}  // namespace wary
