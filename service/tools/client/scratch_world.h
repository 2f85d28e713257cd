#pragma once

#include <string>
#include <vector>

#include "service/tools/client/client.h"

namespace wary {

// A level and a world on it, under a name that nobody else has, deleted again at the end.
class ScratchWorld {
 public:
  // `world` brings the profiles and the seed. The name starts with `purpose`.
  ScratchWorld(Client& client, const std::string& purpose, const LevelData& level,
               v1::CreateWorldRequest world);
  ScratchWorld(const ScratchWorld&) = delete;
  ScratchWorld& operator=(const ScratchWorld&) = delete;
  ~ScratchWorld();

  // Another world on the same level. Returns its name.
  std::string add_world(v1::CreateWorldRequest world);

  // Of both the level and the first world.
  const std::string& name() const { return name_; }
  std::uint64_t triangles() const { return triangles_; }

 private:
  void remove() noexcept;

  Client& client_;
  std::string name_;
  std::uint64_t triangles_;
  std::vector<std::string> worlds_;
};

}  // namespace wary
