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
  struct Angle {
    float cos;
    float sin;
  };

  Cone(const Entity& owner, float degrees)
      : apex_(owner.eyes()),
        axis_(owner.facing),
        limit_(degrees < 360 ? signed_square(half_of(degrees).cos) : -2) {}

  // One NPC after another asks for the same.
  static Angle half_of(float degrees) {
    thread_local float last = -1;
    thread_local Angle half;
    if (std::exchange(last, degrees) != degrees) {
      half = {std::cos(radians(degrees / 2)), std::sin(radians(degrees / 2))};
    }
    return half;
  }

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
  // Compares as x does, with no root taken.
  static float signed_square(float x) { return x * std::abs(x); }

  Vec3 apex_;
  Vec3 axis_;
  float limit_;
};

// Rules out bodies whose centres are too far outside a cone for any of their points to be in it.
class ConeSieve {
 public:
  // `extent` bounds how far a body's points are from its centre.
  ConeSieve(const Entity& owner, Cone::Angle half, float extent)
      : apex_(owner.eyes()), axis_(owner.facing), half_(half), extent_(extent) {}

  // A point at `along` and `aside` from the axis is aside * cos - along * sin outside the cone.
  unsigned operator()(const PointLanes& centres) const {
    if (half_.cos <= 0) return ~0U;
    const PointLanes offset = centres - PointLanes::all(apex_);
    const Lanes distance_squared = dot(offset, offset);
    const Lanes along = dot(offset, PointLanes::all(axis_));
    const Lanes allowed = along * half_.sin + extent_;
    const Lanes aside_squared = distance_squared * 0.9999F - along * along;
    return ((0 <= allowed) & (aside_squared * square(half_.cos) <= allowed * allowed)).bits();
  }

 private:
  Vec3 apex_;
  Vec3 axis_;
  Cone::Angle half_;
  float extent_;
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
    const ConeSieve sieve(job.owner, Cone::half_of(job.world.plain ? 360 : settings.field_of_view),
                          layer.most_extent + 0.1F);
    layer.tree.nearest(job.owner.eyes(), settings.lose_range * layer.most_visibility,
                       kMaxCandidates, in_view, found, sieve);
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
  const auto in_cone = candidates(settings, job);
  Eye eye(job.tracer, job.owner.eyes(), in_cone.empty() ? nullptr : job.blockers());
  for (const Neighbour& candidate : in_cone) {
    if (glimpses.size() == settings.max_contacts) break;
    const Entity& subject = job.world[candidate.item];
    const float share = eye.visible_share(subject.body, subject.position, settings.body_points);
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
