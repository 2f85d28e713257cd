#include "jobs/flee/air_pursuit.h"

#include <algorithm>

namespace wary {
namespace {

constexpr float kLeastPace = 0.1F;  // A slower one is as good as still.
// The share of the gap by which a pursuer aims ahead: between one that follows and one that heads
// its quarry off.
constexpr float kLead = 0.25F;
constexpr float kLongestLead = 0.5F;  // Seconds.

}  // namespace

AirPursuit::AirPursuit(const Situation& situation, const Airways& airways)
    : tracer_(situation.legs.tracer()), longest_lead_(kLongestLead * situation.body().speed) {
  const Body& body = situation.body();
  for (const Threat& threat : situation.threats) {
    const float pace = glm::length(threat.velocity) / std::max(body.speed, 0.01F);
    const bool walks = airways.can_rise_above(threat);
    is_on_foot_ = is_on_foot_ && (walks || pace < kLeastPace);
    rivals_.push_back({threat.feet + kUp * (threat.body.height / 2),
                       std::min(pace, Situation::kMostPace),
                       {body.radius + threat.body.radius, (body.height + threat.body.height) / 2},
                       {1, walks ? 0 : 1, 1}});
  }
  const Vec3 centre = situation.feet + kUp * (body.height / 2);
  std::ranges::stable_sort(rivals_, {}, [&](const Rival& rival) {
    return glm::distance(rival.centre, centre) / std::max(rival.pace, kLeastPace);
  });
  pursuers_ = std::min(rivals_.size(), kMostPursuers);
  for (std::size_t i = 0; i < pursuers_; ++i) start_[i] = {rivals_[i].centre, centre};
}

void AirPursuit::look(Pursuers& pursuers, Vec3 prey) const {
  for (Pursuer& pursuer : std::span(pursuers).first(pursuers_)) {
    pursuer.sees = !tracer_.blocked({pursuer.at, prey}, Channel::kMovement);
    if (pursuer.sees) pursuer.last_seen = prey;
  }
}

AirPursuit::Gaps AirPursuit::follow(Pursuers& pursuers, const Segment& flight, float metres,
                                    bool is_aloft) const {
  const Vec3 offset = flight.end - flight.start;
  Gaps gaps;
  for (std::size_t i = 0; i < pursuers_; ++i) {
    const Rival& rival = rivals_[i];
    Pursuer& pursuer = pursuers[i];
    const float step = rival.pace * metres;
    if (!pursuer.sees) {
      const float way = glm::distance(pursuer.at, pursuer.last_seen);
      if (way > step) {
        pursuer.at += (pursuer.last_seen - pursuer.at) * (step / way);
        const float onward = glm::distance(pursuer.last_seen, flight.end);
        gaps.last = std::min(gaps.last, way - step + onward - rival.reach.x);
        continue;
      }
      pursuer.last_seen = flight.start;
    }
    const Vec3 before = flight.start - pursuer.at;
    const float lead = std::min(kLead * glm::length(before), longest_lead_);
    const Vec3 toward = before + offset * (0.5F + lead / metres);
    pursuer.at += toward * std::min(1.0F, step / std::max(glm::length(toward * rival.axes), 0.01F));
    if (is_aloft && rival.axes.y == 0) continue;

    const Vec3 after = flight.end - pursuer.at;
    gaps.last = std::min(gaps.last, rival.gap_at(after));
    // They may pass each other on the way.
    const Vec3 change = (after - before) * rival.axes;
    const float nearest = -glm::dot(before, change) / std::max(length_squared(change), 1e-6F);
    if (nearest > 0 && nearest < 1) {
      gaps.least = std::min(gaps.least, rival.gap_at(before + change * nearest));
    }
  }
  for (const Rival& rival : std::span(rivals_).subspan(pursuers_)) {
    if (is_aloft && rival.axes.y == 0) continue;
    gaps.last = std::min(gaps.last, rival.gap_at(flight.end - rival.centre));
  }
  gaps.least = std::min(gaps.least, gaps.last);
  return gaps;
}

}  // namespace wary
