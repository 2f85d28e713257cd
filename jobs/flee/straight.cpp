#include "jobs/flee/planners.h"

namespace wary {

std::optional<Vec3> run_straight(const Situation& situation) {
  const Vec3 spot = situation.run(situation.away() * situation.settings.run_radius).feet;
  const auto objection = situation.objection_to_running(spot);
  situation.note(spot, Candidate::Source::kStraight,
                 objection.value_or(Candidate::Verdict::kChosen));
  if (objection) return std::nullopt;
  return spot;
}

}  // namespace wary
