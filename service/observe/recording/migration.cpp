#include "service/observe/recording/migration.h"

namespace wary::recording {
namespace {

// Before it, orders took no route and fled by the sample planner unless they said otherwise.
constexpr std::uint32_t kBestByDefault = 2;

void name_planner(v1::FleeSettings& settings) {
  if (settings.planner() == v1::PLANNER_UNSPECIFIED) settings.set_planner(v1::PLANNER_SAMPLE);
}

void spell_out(v1::Order& order) {
  if (order.has_move_to()) order.mutable_move_to()->set_find_path(order.move_to().find_path());
  if (order.has_chase()) order.mutable_chase()->set_find_path(order.chase().find_path());
  if (order.flee().has_settings()) name_planner(*order.mutable_flee()->mutable_settings());
}

}  // namespace

Profile built_in_profile(std::uint32_t version) {
  Profile profile;
  if (version < kBestByDefault) profile.flee.planner = Planner::kSample;
  return profile;
}

void migrate(v1::CreateWorldRequest& request, std::uint32_t version) {
  if (version >= kBestByDefault) return;
  for (v1::Profile& profile : *request.mutable_profiles()) name_planner(*profile.mutable_flee());
}

void migrate(v1::TickRequest& request, std::uint32_t version) {
  if (version >= kBestByDefault) return;
  for (v1::Profile& profile : *request.mutable_profiles()) name_planner(*profile.mutable_flee());
  for (v1::Order& order : *request.mutable_orders()) spell_out(order);
}

}  // namespace wary::recording
