// The game's calls from one tick() to the next, as they were made. Filling one costs the game's
// thread a push_back each; converting and merging are left to the client's.
#pragma once

#include "wary/rows.h"

namespace wary::detail {

struct Pose {
  Id id;
  Vec3 position;
  Vec3 facing;
  bool teleported;
};

struct RemovePart {
  std::string name;
};
struct RemoveLink {
  std::string name;
};
struct RemoveVolume {
  std::string name;
};
struct DropPrefab {
  std::string name;
};
struct Despawn {
  Id id;
};
struct Focus {
  Id npc;
  std::optional<Id> subject;
};
struct GivenOrder {
  Id npc;
  Order order;
  std::optional<Steering> steering;
};
struct BlackboardOf {
  Id owner;
};
struct DebugOf {
  Id npc;
};

struct Draft {
  struct Call {
    std::size_t poses_before;
    std::variant<Profile, Relation, Mesh, DropPrefab, Part, RemovePart, Link, RemoveLink, Volume,
                 RemoveVolume, Spawn, Despawn, Update, Noise, Damage, Report, Focus, GivenOrder,
                 BlackboardOf, DebugOf>
        row;
  };

  std::vector<Pose> poses;  // Apart, because they are many and small.
  std::vector<Call> calls;
  double time = 0;
  std::optional<std::uint32_t> trace_budget;
};

}  // namespace wary::detail
