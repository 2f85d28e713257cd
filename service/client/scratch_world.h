#pragma once

#include <string>

#include "service/client/client.h"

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

  // Of both the world and its level.
  const std::string& name() const { return name_; }
  std::uint64_t triangles() const { return triangles_; }

 private:
  void remove(bool world_too) noexcept;

  Client& client_;
  std::string name_;
  std::uint64_t triangles_;
};

}  // namespace wary
