#include "jobs/flee/situation.h"

#include <algorithm>

#include "jobs/flee/herd.h"
#include "jobs/senses/eye.h"

namespace wary {
namespace {

constexpr float kLeastGain = 0.05F;    // Metres. Less is not worth a move.
constexpr float kArmsLength = 0.25F;   // Between two bodies that pass.
constexpr float kLongestCharge = 100;  // From farther than this, a straight run is no danger.
constexpr float kSidestep = 2.5F;      // Metres.
constexpr std::size_t kThreatsInATurn = 2;
constexpr float kSlowestChase = 0.2F;  // Of the NPC's own speed.

}  // namespace

bool Situation::has_company() const { return herd != nullptr && herd->size() > 0; }

Vec3 Situation::off_its_herds_line(Vec3 spot) const {
  if (!has_company()) return Vec3(0);
  const Vec3 middle = herd->middle();
  const Vec3 way = direction_or(legs.steerable(middle - nearest_threat(middle).feet), Vec3(0));
  return spot - middle - way * std::max(0.0F, glm::dot(spot - middle, way));
}

const Threat& Situation::nearest_threat(Vec3 spot) const {
  return *std::min_element(threats.begin(), threats.end(), [&](const Threat& a, const Threat& b) {
    return length_squared(a.feet - spot) < length_squared(b.feet - spot);
  });
}

float Situation::clearance(Vec3 spot) const {
  float least = kInfinity;
  for (const Threat& threat : threats) least = std::min(least, length_squared(threat.feet - spot));
  return std::sqrt(least);
}

Vec3 Situation::away() const {
  Vec3 sum{0};
  for (const Threat& threat : threats) {
    const Vec3 offset = legs.steerable(feet - threat.feet);
    sum += offset / std::max(length_squared(offset), 1e-4F);
  }
  // Squarely between threats, the way out is to the side.
  return direction_or(sum, left_of(feet - threats.front().feet));
}

bool Situation::hidden_at(Vec3 spot) const {
  if (legs.is_barred(spot)) return false;
  const std::size_t count = turn ? std::min(threats.size(), kThreatsInATurn) : threats.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Threat& threat = threats[(turn.value_or(0) * count + i) % threats.size()];
    if (!Eye(legs.tracer(), threat.eyes(), blockers).sees_none_of(body(), spot)) return false;
  }
  return true;
}

int Situation::sidesteps_that_show(Vec3 spot) const {
  const Vec3 eyes = nearest_threat(spot).eyes();
  const Vec3 left = left_of(spot - eyes);
  int count = 0;
  for (const float side : {-1.0F, 1.0F}) {
    const Vec3 aside = eyes + left * (side * kSidestep);
    const Vec3 shoulder = spot + left * (side * 0.9F * body().radius) + kUp * (body().height / 2);
    const bool shows = !legs.tracer().blocked({aside, shoulder}, Channel::kSight) &&
                       !legs.tracer().blocked({eyes, aside}, Channel::kMovement);
    count += shows ? 1 : 0;
  }
  return count;
}

bool Situation::is_closing(const Body& prey, float distance, float speed) {
  return speed > kSlowestChase * prey.speed && distance < kLongestChase * speed;
}

bool Situation::may_be_chased() const {
  return std::any_of(threats.begin(), threats.end(), [&](const Threat& threat) {
    return is_closing(glm::distance(threat.feet, feet), glm::length(threat.velocity));
  });
}

bool Situation::threat_reaches(Vec3 spot) const {
  return std::any_of(threats.begin(), threats.end(), [&](const Threat& threat) {
    return glm::distance(threat.feet, spot) <= kLongestCharge &&
           legs.of(threat.body).reaches(threat.feet, spot);
  });
}

bool Situation::passes_threat(Vec3 spot, float gap) const {
  const Vec3 path = spot - feet;
  return std::any_of(threats.begin(), threats.end(), [&](const Threat& threat) {
    const float along = glm::dot(threat.feet - feet, path);
    if (along <= 0) return false;
    const Vec3 closest = feet + path * std::min(1.0F, along / length_squared(path));
    const float berth = body().radius + threat.body.radius + gap;
    return glm::distance(closest, threat.feet) <
           std::min(berth, glm::distance(feet, threat.feet) - kLeastGain);
  });
}

Advance Situation::run(Vec3 offset) const {
  const Advance advance = legs.foresee(feet, offset);
  if (advance.bystander != nullptr && in_the_way != nullptr &&
      std::find(in_the_way->begin(), in_the_way->end(), advance.bystander->feet) ==
          in_the_way->end()) {
    in_the_way->push_back(advance.bystander->feet);
  }
  return advance;
}

std::optional<Candidate::Verdict> Situation::objection_to_running(Vec3 spot) const {
  if (length_squared(legs.steerable(spot - feet)) <= square(least_move()) ||
      clearance(spot) < std::max(clearance(feet), reached ? clearance(*reached) : 0) + kLeastGain) {
    return Candidate::Verdict::kNoGain;
  }
  if (!within_leash(spot)) return Candidate::Verdict::kBeyondLeash;
  if (passes_threat(spot, kArmsLength)) return Candidate::Verdict::kPastThreat;
  return std::nullopt;
}

}  // namespace wary
