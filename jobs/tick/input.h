// What a game sends each tick, in Wary's frame. Whoever fills this in has checked every number and
// setting; the tick checks what only the world knows, such as ids and names.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/ground/links.h"
#include "jobs/world/changes.h"
#include "jobs/world/limits.h"
#include "jobs/world/settings.h"
#include "jobs/world/stimuli.h"

namespace wary {

// A value and its place in the request, which a rejection quotes.
template <class T>
struct Row {
  std::uint32_t index = 0;
  T value{};
};

template <class T>
using Rows = std::vector<Row<T>>;

struct Spawn {
  EntityId id = 0;
  std::string profile;
  Team team = 0;
  Vec3 position{0};
  Vec3 facing{1, 0, 0};           // Unit length.
  std::optional<EntityId> squad;  // It may be spawned later in the same tick.
};

// Memories stay. Height, speed and perceptions set here outlast a replaced profile of the same
// name; naming a profile here starts again from that profile.
struct Update {
  EntityId id = 0;
  std::optional<std::string> profile;
  std::optional<Team> team;
  std::optional<EntityId> squad;
  bool leave_squad = false;
  std::optional<float> height;  // The eyes keep their share of it.
  std::optional<float> speed;
  std::optional<float> visibility;  // Scales the range at which it is seen; 0: invisible.
  std::vector<std::shared_ptr<const Perception>> perceptions;  // Added, or replaced by key.
  std::vector<std::string> drop_perceptions;                   // Keys; dropped before adding.
};

// As the columns that came over the wire, less the rows that were refused there.
struct Poses {
  std::vector<std::uint32_t> rows;  // In the request.
  std::vector<EntityId> ids;
  std::vector<Vec3> positions;
  std::vector<Vec3> facings;  // Unit length, or zero to leave one as it is.

  std::size_t size() const { return ids.size(); }

  void resize(std::size_t count) {
    const auto each = [count](auto&... columns) {
      ((columns.reserve(count), columns.resize(count)), ...);
    };
    each(rows, ids, positions, facings);
  }

  void add(EntityId id, Vec3 position, Vec3 facing) {
    rows.push_back(size());
    ids.push_back(id);
    positions.push_back(position);
    facings.push_back(facing);
  }
};

struct Focus {
  EntityId npc = 0;
  std::optional<EntityId> subject;
};

// How large a reply may be, and the most that each thing takes of it, in bytes. Names, keys and
// tags count their own lengths too. Moves always fit, as a world refuses more movers than that.
struct ReplyRoom {
  std::size_t total = std::numeric_limits<std::size_t>::max();
  std::size_t kept_for_changes = 0;  // Blackboards and debug logs leave this much of it.
  std::size_t most_for_changes = total;
  std::size_t move = 0;
  std::size_t crossing = 0;
  std::size_t heading = 0;  // Of a blackboard, an entry or a debug log.
  std::size_t contact = 0;
  std::size_t trace = 0;
  std::size_t candidate = 0;
  std::size_t reading = 0;
  ChangeCosts changes;
};

// Applied in this order.
struct TickInput {
  double time = 0;  // The game's clock; never less than the last tick's.
  Rows<Profile> profiles;
  Rows<Relation> relations;
  Rows<EntityId> despawns;
  Rows<Spawn> spawns;
  Rows<Update> updates;
  Poses poses;
  Rows<EntityId> teleported;
  Rows<Mesh> prefabs;
  Rows<PartChange> parts;
  Rows<std::string> drop_prefabs;
  Rows<VolumeChange> volumes;
  Rows<LinkChange> links;
  Rows<Noise> noises;
  std::uint32_t noises_each = kMaxCandidates;  // The loudest that one listener keeps. At least 1.
  Rows<Damage> damages;
  Rows<Report> reports;
  Rows<Focus> focus;
  Rows<Order> orders;
  bool resync = false;
  std::optional<std::uint32_t> trace_budget;
  Rows<EntityId> blackboards_of;
  Rows<EntityId> debug_of;
  std::vector<EntityId> watched;  // More NPCs to log, which the reply says nothing of.
  ReplyRoom room;
};

}  // namespace wary
