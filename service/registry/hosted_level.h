// A level that the server holds, and what it says about it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geometry/trace/level.h"
#include "service/wire/limits.h"
#include "wary/v1/level.pb.h"

namespace wary {

class Navmeshes;

struct HostedLevel {
  std::shared_ptr<const Level> level;
  v1::Level description;
  std::shared_ptr<Navmeshes> navmeshes;       // Shared by its worlds.
  std::shared_ptr<const LevelData> uploaded;  // Null unless an observer needs it.
};

// Waits for the build. Throws Refusal.
HostedLevel build_level(const std::string& name, const std::string& digest, LevelData data,
                        const ServerLimits& limits);

}  // namespace wary
