// What each area is to one profile, on one level. Immutable.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>

#include "geometry/trace/level.h"

namespace wary {

class AreaRules {
 public:
  // What a metre counts as, by name. Infinite: the area is forbidden.
  using Costs = std::map<std::string, float, std::less<>>;

  static constexpr float kShunned = 5;  // Nobody flees into an area that costs this much.
  static constexpr float kLeaving =
      20;  // A metre of a forbidden area, to one that is in it already.

  AreaRules(Costs costs, const Level& level);

  // For a walker that has to get off ground that is forbidden to it, or out of deep water. Its
  // `own` rules may be null.
  static std::shared_ptr<const AreaRules> for_the_stranded(const AreaRules* own, bool swims);

  bool is_like(const AreaRules& other) const { return this == &other || costs_ == other.costs_; }

  // Nothing for an area that it has no rule for.
  std::optional<float> find(std::string_view area) const {
    const auto found = costs_.find(area);
    return found != costs_.end() ? std::optional(found->second) : std::nullopt;
  }

  // Of the level's meshes.
  float cost_of(AreaId area) const { return ground_costs_[area]; }
  float least_ground_cost() const { return least_ground_cost_; }
  AreaMask forbidden() const { return forbidden_; }
  AreaMask leaving() const { return leaving_; }  // What a stranded walker has to get off.
  AreaMask shunned() const { return shunned_; }

 private:
  AreaRules();

  std::shared_ptr<const AreaRules> eased(bool swims) const;

  Costs costs_;
  std::array<float, kDeepWater + 1> ground_costs_;
  float least_ground_cost_ = 1;
  AreaMask forbidden_ = 0;
  AreaMask shunned_ = 0;
  AreaMask leaving_ = 0;
  std::array<std::shared_ptr<const AreaRules>, 2> eased_;  // By whether it swims.
};

}  // namespace wary
