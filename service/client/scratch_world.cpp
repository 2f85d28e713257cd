#include "service/client/scratch_world.h"

#include <cstdio>
#include <random>

namespace wary {

ScratchWorld::ScratchWorld(Client& client, const std::string& purpose, const LevelData& level,
                           v1::CreateWorldRequest world)
    : client_(client),
      name_(purpose + "-" + std::to_string(std::random_device()())),
      triangles_(client.upload_level(name_, level).triangles()) {
  world.set_name(name_);
  world.set_level(name_);
  try {
    client.create_world(world);
  } catch (const ClientError&) {
    remove(false);
    throw;
  }
}

ScratchWorld::~ScratchWorld() { remove(true); }

void ScratchWorld::remove(bool world_too) noexcept {
  try {
    if (world_too) client_.delete_world(name_);
    client_.delete_level(name_);
  } catch (const ClientError&) {
    std::fprintf(stderr, "Could not delete %s from the server.\n", name_.c_str());
  }
}

}  // namespace wary
