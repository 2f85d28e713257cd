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

class TileStores;

struct HostedLevel {
  std::shared_ptr<Holding> memory;
  std::shared_ptr<const Level> level;
  v1::Level description;
  std::shared_ptr<TileStores> tiles;          // Shared by its worlds.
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

}  // namespace wary
