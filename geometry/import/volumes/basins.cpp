#include "geometry/import/volumes/basins.h"

#include <algorithm>
#include <array>
#include <climits>

namespace wary::importer {
namespace {

// Waves are averaged. A slope is told from them by what a cut does to the heights' variance.
constexpr double kLeastStep = 0.2;       // Metres between the halves' means.
constexpr double kLeastExplained = 0.3;  // Of the variance.
constexpr float kHighestWaves = 2;       // Metres from trough to crest.

// The water in some cells.
struct Tally {
  glm::ivec2 low{INT_MAX};
  glm::ivec2 high{0};  // Past the last.
  double count = 0;
  double sum = 0;  // Of heights.

  void add(const Tally& more) {
    low = glm::min(low, more.low);
    high = glm::max(high, more.high);
    count += more.count;
    sum += more.sum;
  }
  double mean() const { return sum / count; }
  double cells() const { return static_cast<double>(high.x - low.x) * (high.y - low.y); }
};

using Halves = std::array<Tally, 2>;

struct Patch {
  Tally water;
  double fault = 0;  // In cells.
  Halves halves;     // If it is at fault.
};

template <class Visit>
void each_cell(const Soundings& grid, const Tally& within, Visit visit) {
  for (int y = within.low.y; y < within.high.y; ++y) {
    for (int x = within.low.x; x < within.high.x; ++x) visit(glm::ivec2(x, y), grid.at(x, y));
  }
}

// Each cut across a row of strips that has water on both sides.
void add_cuts(const std::vector<Tally>& strips, std::vector<Halves>& cuts) {
  std::vector<Tally> from_here(strips);
  for (std::size_t i = strips.size(); i-- > 1;) from_here[i - 1].add(from_here[i]);
  Tally before;
  for (std::size_t i = 1; i < strips.size(); ++i) {
    before.add(strips[i - 1]);
    if (before.count > 0 && from_here[i].count > 0) cuts.push_back({before, from_here[i]});
  }
}

// What is left to cover. Of cuts that leave as much, the most even is best, as for a ring.
double cost_of(const Halves& halves) {
  const double first = halves[0].cells();
  const double second = halves[1].cells();
  return first + second + std::abs(first - second) / (first + second) / 2;
}

// The part of the heights' squared deviations that is between the halves.
double explained_by(const Halves& halves) {
  const auto& [first, second] = halves;
  return first.count * second.count / (first.count + second.count) *
         std::pow(first.mean() - second.mean(), 2);
}

Patch survey(const Soundings& grid, const Tally& within) {
  Patch patch;
  std::vector<Tally> columns(within.high.x - within.low.x);
  std::vector<Tally> rows(within.high.y - within.low.y);
  each_cell(grid, within, [&](glm::ivec2 at, const Sounding& cell) {
    if (cell.place != Sounding::Place::kOn) return;
    const Tally one{at, at + 1, 1, cell.surface};
    columns[at.x - within.low.x].add(one);
    rows[at.y - within.low.y].add(one);
    patch.water.add(one);
  });
  std::vector<Halves> cuts;
  add_cuts(columns, cuts);
  add_cuts(rows, cuts);
  if (cuts.empty()) return patch;

  double deviations = 0;
  Vec2 range(kInfinity, -kInfinity);
  each_cell(grid, patch.water, [&](glm::ivec2, const Sounding& cell) {
    if (cell.is_dry_ground()) ++patch.fault;
    if (cell.place != Sounding::Place::kOn) return;
    deviations += std::pow(cell.surface - patch.water.mean(), 2);
    range = {std::min(range.x, cell.surface), std::max(range.y, cell.surface)};
  });
  const Halves& levelling = *std::ranges::max_element(cuts, {}, explained_by);
  const bool slopes = std::abs(levelling[0].mean() - levelling[1].mean()) > kLeastStep &&
                      explained_by(levelling) > kLeastExplained * deviations;
  patch.halves = slopes ? levelling : *std::ranges::min_element(cuts, {}, cost_of);
  if (slopes || range.y - range.x > kHighestWaves) patch.fault += patch.water.count;
  return patch;
}

// What lies under a bank, such as a cave, counts only if all the water does.
float bed_of(const Soundings& grid, const Tally& water) {
  float open = kInfinity;
  float any = kInfinity;
  each_cell(grid, water, [&](glm::ivec2, const Sounding& cell) {
    if (cell.place != Sounding::Place::kOn) return;
    any = std::min(any, cell.bed);
    if (cell.is_open()) open = std::min(open, cell.bed);
  });
  return open < kInfinity ? open : any;
}

}  // namespace

std::vector<Basin> basins_of(const Soundings& grid, std::size_t most) {
  std::vector<Patch> patches{survey(grid, {{0, 0}, grid.size()})};
  while (patches.size() < most) {
    const auto worst = std::ranges::max_element(patches, {}, &Patch::fault);
    if (worst->fault == 0) break;
    const Halves halves = worst->halves;
    *worst = survey(grid, halves[0]);
    patches.push_back(survey(grid, halves[1]));
  }
  std::vector<Basin> basins;
  basins.reserve(patches.size());
  for (const auto& [water, fault, halves] : patches) {
    basins.push_back({grid.plot_of(water.low, water.high), static_cast<float>(water.mean()),
                      bed_of(grid, water), fault == 0});
  }
  return basins;
}

}  // namespace wary::importer
