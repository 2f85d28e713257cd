// A level that the server holds, what it says about it, and the memory that it takes.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geometry/trace/level.h"
#include "service/host/memory.h"
#include "service/wire/limits.h"
#include "wary/v1/level.pb.h"

namespace wary {

class NavmeshBuild;
class Navmeshes;
struct Walker;

struct HostedLevel {
  std::shared_ptr<Holding> memory;
  std::shared_ptr<const Level> level;
  v1::Level description;
  std::shared_ptr<Navmeshes> navmeshes;       // Shared by its worlds.
  std::shared_ptr<const LevelData> uploaded;  // Null unless an observer needs it.
};

// What putting this chunk with the others adds to an upload's memory.
std::size_t assembled_bytes(const v1::LevelChunk& chunk);

struct LevelUpload {
  std::string name;
  std::string digest;
  LevelData data;
  Holding memory;  // For the data.
  bool keep_uploaded;
};

// Waits for the build. Throws Refusal.
HostedLevel build_level(LevelUpload upload, const ServerLimits& limits,
                        const std::shared_ptr<Account>& server);

// Starts no work. Throws Refusal if there is no memory for this navmesh.
std::shared_ptr<NavmeshBuild> afford_navmesh(Navmeshes& navmeshes, const Walker& walker);

}  // namespace wary
