// The owner's focus alone, at any angle, while it is in range and in sight.
#include "jobs/perception/revise.h"
#include "jobs/perception/visibility.h"

namespace wary {
namespace {

constexpr std::uint32_t kTrackedPoints = 3;

std::optional<Glimpse> glimpse_focus(const Tracking& settings, const Refresh& job) {
  const Slot slot = job.owner.focus ? job.world.slot_of(*job.owner.focus) : kNoSlot;
  if (slot == kNoSlot || slot == job.slot) return std::nullopt;
  const Entity& subject = job.world[slot];
  const Attitude attitude = job.attitude_to(subject.team);
  if (subject.body.intangible || subject.visibility == 0 || !job.notices(attitude) ||
      glm::distance(job.owner.eyes(), subject.centre()) > settings.range * subject.visibility) {
    return std::nullopt;
  }
  const float share = Eye(job.tracer, job.owner.eyes(), job.blockers())
                          .visible_share(subject.body, subject.position, kTrackedPoints);
  if (share == 0) return std::nullopt;
  return Glimpse{slot, attitude, share};
}

}  // namespace

std::uint32_t most_traces(const Tracking& /*settings*/, const Refresh& job, Estimate /*estimate*/) {
  return job.owner.focus ? kTrackedPoints : 0;
}

void refresh(const Tracking& settings, const Refresh& job) {
  job.entry.forget_if([&](const Contact& contact) { return contact.id != job.owner.focus; });
  const auto glimpse = glimpse_focus(settings, job);
  revise(job, glimpse ? std::span(&*glimpse, 1) : std::span<const Glimpse>(),
         {.memory_seconds = settings.memory_seconds});
}

}  // namespace wary
