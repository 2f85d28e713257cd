// Puts an upload's chunks back together, checking each as it comes.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "geometry/mesh.h"
#include "wary/v1/level.pb.h"

namespace wary::wire {

struct LevelLimits {
  float max_coordinate = 100'000;  // Metres.
  std::uint32_t max_triangles = 20'000'000;
  std::uint32_t max_parts = 50'000;
  std::uint32_t max_terrain_samples = 100'000'000;
};

// Bounds what a level's names and small meshes can cost, beside its triangles.
inline constexpr std::size_t kMaxMeshes = 1'000'000;
inline constexpr std::size_t kMaxTerrains = 65'536;

class LevelAssembler {
 public:
  explicit LevelAssembler(const LevelLimits& limits = {}) : limits_(limits) {}

  // Throws Refusal, after which the upload is void.
  void add(const v1::LevelChunk& chunk);

  // Known from the first chunk on.
  const std::string& name() const { return name_; }

  // The level, in its own frame. Call it once. Throws Refusal.
  LevelData finish();

 private:
  void read_heading(const v1::LevelChunk& chunk);
  void add_mesh(const v1::Mesh& piece, int row);
  Mesh& mesh_for(const v1::Mesh& piece, int row);
  void add_terrain(const v1::Terrain& piece, int row);
  Terrain& terrain_for(const v1::Terrain& piece, const std::string& field);
  void check_whole(const Terrain& terrain) const;
  void add_link(const v1::Link& link, int row);
  void add_volume(const v1::Volume& volume, int row);
  void add_part(const v1::Part& part, int row);
  std::string path(const char* list, int row) const;

  LevelLimits limits_;
  std::string name_;
  LevelData level_;
  std::unordered_map<std::string, std::size_t> mesh_indices_;
  std::unordered_map<std::string, std::size_t> terrain_indices_;
  std::unordered_set<std::string> part_names_;
  std::unordered_set<std::string> link_names_;
  std::unordered_set<std::string> volume_names_;
  std::uint64_t chunks_ = 0;  // Before the current one.
  std::uint64_t triangles_ = 0;
  std::uint64_t vertices_ = 0;
  std::uint64_t samples_ = 0;
};

}  // namespace wary::wire
