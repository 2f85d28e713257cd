// Bodies that touch a sphere about the owner's centre, through walls.
#include "jobs/perception/revise.h"

namespace wary {
namespace {

// Appends at least the nearest `max_contacts` of each attitude that the owner notices.
void gather(const Surroundings& settings, const Refresh& job, const EntityIndex::Layer& layer,
            std::vector<Neighbour>& near) {
  const auto search = [&](Attitudes wanted) {
    const auto accept = [&](Slot slot) {
      return slot != job.slot && (layer.team || wanted.has(job.attitude_to(job.world[slot].team)));
    };
    EntityIndex::touching(layer, job.world.entities(), job.owner.centre(), settings.radius,
                          settings.max_contacts, accept, near);
  };
  const std::size_t before = near.size();
  search(job.entry.perception->notices);
  if (layer.team || near.size() - before < settings.max_contacts) return;

  // A crowd of mixed teams: allies must not take the places of enemies.
  near.resize(before);
  for (const Attitude attitude : {Attitude::kEnemy, Attitude::kAlly, Attitude::kNeutral}) {
    if (job.notices(attitude)) search({attitude});
  }
}

}  // namespace

void refresh(const Surroundings& settings, const Refresh& job) {
  thread_local std::vector<Neighbour> near;
  const EntityIndex& index = job.world.index();
  if (!index.all_touching(job.world.entities(), job.owner.centre(), settings.radius, job.slot,
                          near)) {
    for (const EntityIndex::Layer& layer : index.layers()) {
      if (job.may_notice(layer)) gather(settings, job, layer, near);
    }
  }
  std::sort(near.begin(), near.end());

  thread_local std::vector<Glimpse> glimpses;
  glimpses.clear();
  std::array<std::uint32_t, 3> counts{};  // By attitude.
  for (const Neighbour& neighbour : near) {
    const Attitude attitude = job.attitude_to(job.world[neighbour.item].team);
    if (job.notices(attitude) && counts[static_cast<int>(attitude)]++ < settings.max_contacts) {
      glimpses.push_back({neighbour.item, attitude});
    }
  }
  revise(job, glimpses, {});
}

}  // namespace wary
