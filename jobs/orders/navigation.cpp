#include "jobs/orders/navigation.h"

#include <algorithm>

#include "jobs/world/world.h"

namespace wary {
namespace {

template <class Charts>
auto* chart_for(Charts& charts, const Profile& profile) {
  const Walker walker = walker_of(profile.body);
  const auto found = std::find_if(charts.begin(), charts.end(),
                                  [&](const auto& chart) { return chart.build->is_for(walker); });
  return found == charts.end() || profile.body.flies ? nullptr : &*found;
}

}  // namespace

void Navigation::request(const World& world, const Profile& profile) {
  if (profile.body.flies || chart_for(charts_, profile) != nullptr) return;
  if (charts_.size() == kMostNavmeshes) {
    charts_.remove_if([&](const Chart& chart) {
      return !chart.build->is_for(walker_of(world.find_profile(chart.profile)->body));
    });
  }
  if (charts_.size() == kMostNavmeshes) return;
  charts_.push_back({navmeshes_->find(walker_of(profile.body)), profile.name});
}

void Navigation::finish_builds() {
  for (Chart& chart : charts_) {
    chart.build->finish();
    chart.job = chart.build->job_count();
  }
}

void Navigation::advance_builds() {
  const auto first = std::find_if(charts_.begin(), charts_.end(),
                                  [](const Chart& chart) { return !chart.is_ready(); });
  if (first != charts_.end()) first->job = first->build->advance(first->job);
}

void Navigation::prepare(const Scene& scene, const Profile& profile) {
  Chart* chart = chart_for(charts_, profile);
  if (chart == nullptr || chart->maps || status(profile) != RouteStatus::kWhole) return;
  if (!chart->terrain || !chart->terrain->is_current())
    chart->terrain.emplace(chart->build->mesh(), scene);
  chart->maps = std::make_unique<ThreatMaps>(*chart->terrain);
}

void Navigation::forget_threats() {
  for (Chart& chart : charts_) chart.maps.reset();
}

std::uint64_t Navigation::take_count() {
  std::uint64_t count = 0;
  for (Chart& chart : charts_) count += chart.maps ? chart.maps->take_count() : 0;
  return count;
}

RouteStatus Navigation::status(const Profile& profile) const {
  const Chart* chart = chart_for(charts_, profile);
  if (chart == nullptr) return RouteStatus::kNoNavmesh;
  if (!chart->is_ready()) return RouteStatus::kNavmeshPending;
  return chart->build->mesh().polygons().empty() ? RouteStatus::kNoNavmesh : RouteStatus::kWhole;
}

ThreatMaps* Navigation::maps(const Profile& profile) const {
  const Chart* chart = chart_for(charts_, profile);
  return chart != nullptr ? chart->maps.get() : nullptr;
}

}  // namespace wary
