#include "geometry/walk/area_rules.h"

#include <algorithm>
#include <utility>

namespace wary {

AreaRules::AreaRules() { ground_costs_.fill(1); }

AreaRules::AreaRules(Costs costs, const Level& level) : AreaRules() {
  costs_ = std::move(costs);
  for (const auto& [name, cost] : costs_) {
    const std::optional<AreaId> area = level.find_area(name);
    if (!area) continue;
    ground_costs_[*area] = cost;
    least_ground_cost_ = std::min(least_ground_cost_, cost);
    if (cost == kInfinity) forbidden_ |= mask_of_area(*area);
    if (cost >= kShunned) shunned_ |= mask_of_area(*area);
  }
  eased_ = {eased(false), eased(true)};
}

std::shared_ptr<const AreaRules> AreaRules::eased(bool swims) const {
  auto rules = std::make_shared<AreaRules>(*this);
  std::ranges::replace(rules->ground_costs_, kInfinity, kLeaving);
  rules->leaving_ = std::exchange(rules->forbidden_, 0);
  if (!swims) {
    rules->ground_costs_[kDeepWater] = kLeaving;
    rules->leaving_ |= mask_of_area(kDeepWater);
    rules->shunned_ |= mask_of_area(kDeepWater);
  }
  return rules;
}

std::shared_ptr<const AreaRules> AreaRules::for_the_stranded(const AreaRules* own, bool swims) {
  static const std::array kWithNoRules{AreaRules().eased(false), AreaRules().eased(true)};
  return (own != nullptr ? own->eased_ : kWithNoRules)[swims ? 1 : 0];
}

}  // namespace wary
