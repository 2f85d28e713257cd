#include "service/tools/games/capacity_search.h"

#include <algorithm>
#include <cmath>

namespace wary {
namespace {

constexpr int kToBelieve = 2;  // Probes that agree.
constexpr double kLeastGrowth = 1.25;
constexpr double kMostGrowth = 8;
constexpr double kRetreat = 4;  // While nothing has held.

// To three figures, and from `low` to `high`.
std::size_t round_count(double count, std::size_t low, std::size_t high) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(count)) - 2));
  return std::clamp<std::size_t>(std::llround(std::round(count / unit) * unit), low, high);
}

}  // namespace

CapacitySearch::CapacitySearch(std::size_t least, std::size_t first, std::size_t most)
    : least_(least), first_(std::clamp(first, least, most)), most_(most) {}

void CapacitySearch::record(std::size_t npcs, bool held, double period_used) {
  Score& score = scores_[npcs];
  ++(held ? score.held : score.failed);
  if (held) score.period_used = period_used;
}

std::optional<std::size_t> CapacitySearch::too_many() const {
  for (const auto& [npcs, score] : scores_) {
    if (score.failed >= kToBelieve) return npcs;
  }
  return std::nullopt;
}

std::size_t CapacitySearch::best() const {
  std::size_t best = 0;
  for (const auto& [npcs, score] : scores_) {
    if (score.failed >= kToBelieve) break;
    if (score.held > 0) best = npcs;
  }
  return best;
}

std::optional<std::size_t> CapacitySearch::next() const {
  if (scores_.empty()) return first_;
  for (const auto& [npcs, score] : scores_) {
    if (score.held == 0 && score.failed < kToBelieve) return npcs;
  }
  const std::size_t low = best();
  const std::optional<std::size_t> high = too_many();
  if (low == 0) {
    if (!high || *high == least_) return std::nullopt;
    return round_count(*high / kRetreat, least_, *high - 1);
  }
  const Score& score = scores_.at(low);
  if (!high && low < most_) {
    const double growth = 1 / std::clamp(score.period_used, 1 / kMostGrowth, 1 / kLeastGrowth);
    return round_count(low * growth, low + 1, most_);
  }
  if (high && *high - low > std::max(1.0, kPrecision * low)) {
    return round_count(std::sqrt(static_cast<double>(low) * *high), low + 1, *high - 1);
  }
  return score.held < kToBelieve ? std::optional(low) : std::nullopt;
}

}  // namespace wary
