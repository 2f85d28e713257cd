// A herd that has got far enough, and has found no cover, comes together again.
#include "jobs/flee/escape_search.h"

namespace wary {
namespace {

constexpr float kNearestPass = 0.8F;  // Of the range, from a threat.
constexpr float kElbowRoom = 3;       // Radii of the gathering, for the square root of its number.
constexpr float kLeastGain = 2;       // Metres.
constexpr float kInset = 0.4F;

class GatherSearch : EscapeSearch {
 public:
  using EscapeSearch::EscapeSearch;

  std::optional<FleePlan> find(const Herd::Rally& rally) {
    const float room = kElbowRoom * situation_.body().radius * std::sqrt(rally.mates);
    const float apart = glm::distance(situation_.feet, rally.feet);
    if (apart < room + kLeastGain) return std::nullopt;
    std::optional<Choice> best;
    while (const auto node = next()) {
      if (situation_.clearance(flood_[*node].point) < kNearestPass * race_.range()) continue;
      for_each_spot(*node, kInset, [&](Vec3 spot) {
        const float gain = apart - glm::distance(spot, rally.feet);
        if (gain > (best ? best->value : kLeastGain) && situation_.is_far_enough(spot) &&
            !situation_.is_claimed(spot)) {
          consider(*node, spot, gain, best);
        }
      });
      flood_.spread(*node);
    }
    if (!best) return std::nullopt;
    return plan(MoveState::kMoving, best->node);
  }
};

}  // namespace

std::optional<FleePlan> escape_to_herd(const Situation& situation, const Place& start,
                                       const Race& race) {
  if (situation.herd == nullptr) return std::nullopt;
  const auto& rally = situation.herd->rally();
  return rally ? GatherSearch(situation, start, race).find(*rally) : std::nullopt;
}

}  // namespace wary
