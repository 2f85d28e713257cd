#include "service/tools/client/scratch_world.h"

#include <cstdio>
#include <random>

namespace wary {

ScratchWorld::ScratchWorld(Client& client, const std::string& purpose, const LevelData& level,
                           v1::CreateWorldRequest world)
    : client_(client),
      name_(purpose + "-" + std::to_string(std::random_device()())),
      triangles_(client.upload_level(name_, level).triangles()) {
  try {
    add_world(std::move(world));
  } catch (const ClientError&) {
    remove();
    throw;
  }
}

ScratchWorld::~ScratchWorld() { remove(); }

std::string ScratchWorld::add_world(v1::CreateWorldRequest world) {
  world.set_name(worlds_.empty() ? name_ : name_ + "-" + std::to_string(worlds_.size() + 1));
  world.set_level(name_);
  client_.create_world(world);
  return worlds_.emplace_back(world.name());
}

void ScratchWorld::remove() noexcept {
  try {
    for (const std::string& world : worlds_) client_.delete_world(world);
    client_.delete_level(name_);
  } catch (const ClientError&) {
    std::fprintf(stderr, "Could not delete %s from the server.\n", name_.c_str());
  }
}

}  // namespace wary
