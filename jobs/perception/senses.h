// What each sense does. A sense is its settings in world/settings.h, a refresh() here, and a file.
#pragma once

#include "geometry/trace/tracer.h"
#include "jobs/world/world.h"

namespace wary {

// One entry being brought up to date. It may write to `entry` and to nothing else.
struct Refresh {
  const World& world;
  Slot slot;
  const Entity& owner;
  Entry& entry;
  Tracer& tracer;

  Attitude attitude_to(Team team) const { return world.relations.of(owner.team, team); }
  bool notices(Attitude attitude) const { return entry.perception->notices.has(attitude); }
  Blockers* blockers() const { return world.plain ? nullptr : &entry.blockers; }
  bool may_notice(const EntityIndex::Layer& layer) const {
    return !layer.team || notices(attitude_to(*layer.team));
  }
};

void refresh(const Surroundings& settings, const Refresh& job);
void refresh(const Sight& settings, const Refresh& job);
void refresh(const Tracking& settings, const Refresh& job);
void refresh(const Hearing& settings, const Refresh& job);
void refresh(const DamageTaken& settings, const Refresh& job);

// A sense that traces says how many it could need, for the trace budget: at a glance, or, where
// the budget is tight, with whatever work it takes to be close.
enum class Estimate { kQuick, kClose };

std::uint32_t most_traces(const Sight& settings, const Refresh& job, Estimate estimate);
std::uint32_t most_traces(const Tracking& settings, const Refresh& job, Estimate estimate);
std::uint32_t most_traces(const Hearing& settings, const Refresh& job, Estimate estimate);
template <class Settings>
std::uint32_t most_traces(const Settings& /*settings*/, const Refresh& /*job*/,
                          Estimate /*estimate*/) {
  return 0;
}

}  // namespace wary
