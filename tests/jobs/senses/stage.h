// A Game for tests of the senses: short ways to outfit entities, and to read what they know.
#pragma once

#include "tests/jobs/game.h"

namespace wary::test {

using Ids = std::vector<EntityId>;
using Lines = std::vector<std::string>;

struct Options {
  std::string identifier;
  float refresh_seconds = 0;
  std::optional<Attitudes> notices;
  bool quiet = false;
};

std::shared_ptr<const Perception> sense(const Sense& kind, const Options& options = {});

inline ReplyRoom room_for_changes(std::size_t bytes, const ChangeCosts& costs) {
  return {.total = bytes, .changes = costs};
}

class Stage : public Game {
 public:
  static constexpr double kTick = 0.125;  // Seconds. Its sums are exact.

  // The profile "npc" has `perceptions`; "ghost" has them too, and no body.
  explicit Stage(const Perceptions& perceptions, const LevelData& level = LevelBuilder().ground(),
                 const WorldLimits& limits = {}, MemoryGrant grant = {});

  // Ticks, and returns the changes as lines such as "1 sight gained 2" or "1 hearing event nobody".
  Lines changes(const ReplyRoom& room = {});
  // The lines of several ticks.
  Lines changes_over(int ticks);

  Lines keys(EntityId owner) const;
  EntryView entry(EntityId owner, std::string_view key) const;  // Throws if there is none.
  Ids known(EntityId owner, std::string_view key) const;
  Ids current(EntityId owner, std::string_view key) const;
  Contact contact(EntityId owner, std::string_view key, EntityId subject) const;  // Likewise.

  // As of the last changes().
  const TickOutput* output = nullptr;
  const ChangeReport* report = nullptr;
};

}  // namespace wary::test
