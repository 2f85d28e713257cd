#include "jobs/flee/claims.h"

#include <algorithm>

namespace wary {
namespace {

// Giants claim no more than this around them, so that a conflict is always in a neighbouring cell.
constexpr float kMostRadius = 2;
constexpr float kCell = 2 * kMostRadius;

std::pair<int, int> cell_of(Vec3 point) {
  return {static_cast<int>(std::floor(point.x / kCell)),
          static_cast<int>(std::floor(point.z / kCell))};
}

float radius_of(const Claim& claim) { return std::min(claim.radius, kMostRadius); }

bool overlap(const Claim& a, const Claim& b) {
  return a.holder != b.holder && a.feet.y < b.feet.y + b.height && b.feet.y < a.feet.y + a.height &&
         length_squared(horizontal(a.feet - b.feet)) <
             square(1.05F * (radius_of(a) + radius_of(b)));
}

}  // namespace

bool Claims::conflicts(const Claim& claim) const {
  const Vec3 reach(radius_of(claim) + kMostRadius);
  const auto low = cell_of(claim.feet - reach);
  const auto high = cell_of(claim.feet + reach);
  for (int x = low.first; x <= high.first; ++x) {
    for (int z = low.second; z <= high.second; ++z) {
      const auto cell = cells_.find({x, z});
      if (cell != cells_.end() &&
          std::any_of(cell->second.begin(), cell->second.end(),
                      [&](const Claim& held) { return overlap(held, claim); })) {
        return true;
      }
    }
  }
  return false;
}

void Claims::add(const Claim& claim) { cells_[cell_of(claim.feet)].push_back(claim); }

void Claims::remove(const Claim& claim) {
  const auto cell = cells_.find(cell_of(claim.feet));
  if (cell == cells_.end()) return;
  std::erase(cell->second, claim);
  if (cell->second.empty()) cells_.erase(cell);
}

}  // namespace wary
