// Entities within range and the cone, with a clear ray from the eyes to some point of their body.
// Range is from the eyes to the subject's centre.
#include "jobs/perception/revise.h"
#include "jobs/perception/visibility.h"

namespace wary {
namespace {

// Awareness fills this much more slowly at the edge of the range than close up.
constexpr float kClarityAtRange = 0.5F;

class Cone {
 public:
  Cone(const Entity& owner, float degrees)
      : apex_(owner.eyes()),
        axis_(owner.facing),
        limit_(degrees < 360 ? signed_square(std::cos(radians(degrees / 2))) : -2) {}

  // One point inside is enough: up close, most of a body that fills the view is outside the cone.
  bool holds(const Entity& subject, std::uint32_t points) const {
    bool inside = false;
    for (std::uint32_t i = 0; i < points; ++i) {
      const Vec3 offset = body_point(i, subject.body, subject.position, apex_) - apex_;
      inside |= signed_square(glm::dot(offset, axis_)) >= limit_ * length_squared(offset);
    }
    return inside;
  }

 private:
  static float signed_square(float x) {
    return x * std::abs(x);
  }  // Compares as x does, rootlessly.

  Vec3 apex_;
  Vec3 axis_;
  float limit_;
};

bool is_current(const Entry& entry, Slot slot) {
  return std::any_of(entry.contacts.begin(), entry.contacts.end(), [&](const Contact& contact) {
    return contact.slot == slot && contact.current;
  });
}

// Those that only the level could hide, nearest first. Valid until the next call on this thread.
std::span<const Neighbour> candidates(const Sight& settings, const Refresh& job) {
  thread_local std::vector<Neighbour> found;
  found.clear();
  const Cone cone(job.owner, settings.field_of_view);
  for (const EntityIndex::Layer& layer : job.world.index().layers()) {
    if (!job.may_notice(layer)) continue;
    const auto in_view = [&](Slot slot, float distance_squared) {
      const Entity& subject = job.world[slot];
      const auto within = [&](float range) {
        return distance_squared <= square(range * subject.visibility);
      };
      return slot != job.slot && subject.visibility > 0 &&
             (within(settings.range) ||
              (within(settings.lose_range) && is_current(job.entry, slot))) &&
             (layer.team || job.notices(job.attitude_to(subject.team))) &&
             cone.holds(subject, settings.body_points);
    };
    layer.tree.nearest(job.owner.eyes(), settings.lose_range * layer.most_visibility,
                       kMaxCandidates, in_view, found);
  }
  std::sort(found.begin(), found.end());
  return std::span(found).first(std::min<std::size_t>(found.size(), kMaxCandidates));
}

}  // namespace

std::uint32_t most_traces(const Sight& settings, const Refresh& job, Estimate estimate) {
  return settings.body_points *
         (estimate == Estimate::kQuick ? kMaxCandidates : candidates(settings, job).size());
}

void refresh(const Sight& settings, const Refresh& job) {
  thread_local std::vector<Glimpse> glimpses;
  glimpses.clear();
  for (const Neighbour& candidate : candidates(settings, job)) {
    if (glimpses.size() == settings.max_contacts) break;
    const Entity& subject = job.world[candidate.item];
    const float share = visible_share(job.tracer, job.owner.eyes(), subject.body, subject.position,
                                      settings.body_points);
    if (share == 0) continue;
    const float distance = std::sqrt(candidate.distance_squared);
    const float range = settings.range * subject.visibility;
    const float farness = distance < range ? distance / range : 1;
    glimpses.push_back({candidate.item, job.attitude_to(subject.team), share,
                        share * glm::mix(1.0F, kClarityAtRange, farness)});
  }
  revise(job, glimpses,
         {settings.grace_seconds, settings.memory_seconds, settings.notice_seconds,
          settings.max_contacts});
}

}  // namespace wary
