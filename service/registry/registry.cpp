#include "service/registry/registry.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>

#include "service/registry/digest.h"
#include "service/registry/log.h"
#include "service/registry/server_info.h"
#include "service/wire/level_chunks.h"

namespace wary {
namespace {

Refusal not_found(const char* field, const char* kind, const std::string& name) {
  return {StatusCode::kNotFound, field, absl::StrCat("no ", kind, " is named ", quote(name))};
}

}  // namespace

// ---- Levels

Registry::Upload::Upload(Registry& registry)
    : registry_(registry),
      place_(registry.uploads_, registry.limits().max_queue, "uploads"),
      assembler_({registry.limits().world.max_coordinate, registry.limits().max_triangles,
                  registry.limits().world.max_parts}) {}

void Registry::Upload::add(const v1::LevelChunk& chunk) {
  assembler_.add(chunk);
  const std::lock_guard guard(registry_.mutex_);
  registry_.expect_room_for_level(assembler_.name());
}

v1::Level Registry::Upload::finish(const Deliver& deliver) {
  const std::string& name = assembler_.name();
  LevelData data = assembler_.finish();
  const std::string digest = level_digest(data);
  std::optional<HostedLevel> level;
  {
    const std::lock_guard guard(registry_.mutex_);
    level = registry_.same_level(name, digest);
  }
  if (!level) {
    const bool keep =
        std::ranges::any_of(registry_.options_.observers, &Observer::needs_uploaded_levels);
    auto uploaded = keep ? std::make_shared<const LevelData>(data) : nullptr;
    level = build_level(name, digest, std::move(data), registry_.limits());
    level->uploaded = std::move(uploaded);
  }
  const v1::Level& description = level->description;
  if (!deliver(description)) throw Refusal(StatusCode::kCancelled, "", "the upload was cancelled");
  {
    const std::lock_guard guard(registry_.mutex_);
    if (registry_.same_level(name, digest)) return description;  // From before, or meanwhile.
    registry_.expect_room_for_level(name);
    registry_.levels_.emplace(name, *level);
  }
  log::info(absl::StrCat("level ", quote(name), " built: ", description.triangles(), " triangles, ",
                         description.parts(), " parts"));
  return description;
}

v1::Level Registry::add_level(const std::string& name, const LevelData& level) {
  Upload upload(*this);
  wire::split_level(name, level, [&](const v1::LevelChunk& chunk) {
    upload.add(chunk);
    return true;
  });
  return upload.finish();
}

v1::Level Registry::get_level(const v1::GetLevelRequest& request) {
  const std::lock_guard guard(mutex_);
  return level_named(request.name(), "name").description;
}

v1::ListLevelsResponse Registry::list_levels(const v1::ListLevelsRequest& /*request*/) {
  v1::ListLevelsResponse reply;
  const std::lock_guard guard(mutex_);
  for (const auto& [name, level] : levels_) *reply.add_levels() = level.description;
  return reply;
}

v1::DeleteLevelResponse Registry::delete_level(const v1::DeleteLevelRequest& request) {
  HostedLevel deleted;  // Freed after the lock.
  {
    const std::lock_guard guard(mutex_);
    deleted = level_named(request.name(), "name");
    for (const auto& [name, world] : worlds_) {
      if (world->level_name() != request.name()) continue;
      throw Refusal(StatusCode::kFailedPrecondition, "name",
                    "world " + quote(name) + " uses level " + quote(request.name()));
    }
    levels_.erase(request.name());
  }
  log::info("level " + quote(request.name()) + " deleted");
  return {};
}

const HostedLevel& Registry::level_named(const std::string& name, const char* field) const {
  const auto level = levels_.find(name);
  if (level == levels_.end()) throw not_found(field, "level", name);
  return level->second;
}

// Absent when the name is free.
std::optional<HostedLevel> Registry::same_level(const std::string& name,
                                                const std::string& digest) const {
  const auto level = levels_.find(name);
  if (level == levels_.end()) return std::nullopt;
  if (level->second.description.digest() == digest) return level->second;
  throw Refusal(StatusCode::kAlreadyExists, "name",
                "level " + quote(name) + " exists with other content");
}

void Registry::expect_room_for_level(const std::string& name) const {
  if (levels_.size() < limits().max_levels || levels_.contains(name)) return;
  throw Refusal(
      StatusCode::kResourceExhausted, "",
      absl::StrCat("the server holds at most ", limits().max_levels, " levels (--max-levels)"));
}

// ---- Worlds

v1::World Registry::create_world(const v1::CreateWorldRequest& request) {
  wire::read_name(request.name(), "name");
  HostedLevel level;
  {
    const std::lock_guard guard(mutex_);
    level = level_named(request.level(), "level");
    expect_room_for_world(request);
  }
  const auto world = std::make_shared<HostedWorld>(request, level, options_, workers_);
  std::shared_ptr<HostedWorld> replaced;  // Freed after the lock.
  world->open(request, level, [&] {
    const std::lock_guard guard(mutex_);
    if (level_named(request.level(), "level").level != level.level) {
      throw Refusal(StatusCode::kFailedPrecondition, "level", "was replaced during this call");
    }
    expect_room_for_world(request);
    replaced = std::exchange(worlds_[request.name()], world);
  });
  if (replaced) replaced->set_end(WorldEnd::kReplaced);
  log::info("world " + quote(request.name()) + (replaced ? " replaced" : " created") +
            " on level " + quote(request.level()));
  return world->describe();
}

v1::ListWorldsResponse Registry::list_worlds(const v1::ListWorldsRequest& /*request*/) {
  v1::ListWorldsResponse reply;
  const std::lock_guard guard(mutex_);
  for (const auto& [name, world] : worlds_) *reply.add_worlds() = world->describe();
  return reply;
}

v1::DeleteWorldResponse Registry::delete_world(const v1::DeleteWorldRequest& request) {
  decltype(worlds_)::node_type deleted;  // Freed after the lock, or by its last running call.
  {
    const std::lock_guard guard(mutex_);
    deleted = worlds_.extract(request.name());
  }
  if (!deleted) throw not_found("name", "world", request.name());
  deleted.mapped()->set_end(WorldEnd::kDeleted);
  log::info("world " + quote(request.name()) + " deleted");
  return {};
}

std::shared_ptr<HostedWorld> Registry::find_world(const std::string& name) {
  const std::lock_guard guard(mutex_);
  const auto world = worlds_.find(name);
  if (world == worlds_.end()) throw not_found("world", "world", name);
  return world->second;
}

void Registry::expect_room_for_world(const v1::CreateWorldRequest& request) const {
  if (worlds_.contains(request.name())) {
    if (request.replace()) return;
    throw Refusal(StatusCode::kAlreadyExists, "name",
                  "world " + quote(request.name()) + " exists; set replace to start it again");
  }
  if (worlds_.size() < limits().max_worlds) return;
  throw Refusal(
      StatusCode::kResourceExhausted, "",
      absl::StrCat("the server holds at most ", limits().max_worlds, " worlds (--max-worlds)"));
}

v1::ServerInfo Registry::get_server_info(const v1::GetServerInfoRequest& /*request*/) {
  v1::ServerInfo info = describe_server(limits(), workers_.threads());
  info.set_plain(options_.plain);
  return info;
}

}  // namespace wary
