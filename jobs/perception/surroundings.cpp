// Bodies that touch a sphere about the owner's centre, through walls.
#include "jobs/perception/revise.h"

namespace wary {

void refresh(const Surroundings& settings, const Refresh& job) {
  thread_local std::vector<Neighbour> near;
  near.clear();
  for (const EntityIndex::Layer& layer : job.world.index().layers()) {
    if (!job.may_notice(layer)) continue;
    const auto noticed = [&](Slot slot) {
      return slot != job.slot && (layer.team || job.notices(job.attitude_to(job.world[slot].team)));
    };
    EntityIndex::touching(layer, job.world.entities(), job.owner.centre(), settings.radius,
                          layer.team ? settings.max_contacts : kMaxCandidates, noticed, near);
  }
  std::sort(near.begin(), near.end());

  thread_local std::vector<Glimpse> glimpses;
  glimpses.clear();
  std::array<std::uint32_t, 3> counts{};  // By attitude.
  for (const Neighbour& neighbour : near) {
    const Attitude attitude = job.attitude_to(job.world[neighbour.item].team);
    if (counts[static_cast<int>(attitude)]++ < settings.max_contacts) {
      glimpses.push_back({neighbour.item, attitude});
    }
  }
  revise(job, glimpses, {});
}

}  // namespace wary
