find_package(absl REQUIRED)

# Each library may use only those above it here.
add_library(wary_world world/blackboard.cpp world/entity_index.cpp world/point_grid.cpp
                       world/point_tree.cpp world/settings.cpp world/world.cpp)
target_link_libraries(wary_world PUBLIC wary_settings wary_walk absl::flat_hash_map TBB::tbb)

add_library(wary_perception
  perception/damage.cpp perception/hearing.cpp perception/recall.cpp perception/reports.cpp
  perception/revise.cpp perception/sight.cpp perception/squads.cpp perception/surroundings.cpp
  perception/tracking.cpp perception/visibility.cpp)
target_link_libraries(wary_perception PUBLIC wary_world)

add_library(wary_steering
  steering/bystanders.cpp steering/detour.cpp steering/eight_way.cpp steering/knockback.cpp
  steering/locale.cpp steering/locomotion.cpp steering/look_ahead.cpp
  steering/pilot.cpp steering/route.cpp steering/sphere_average.cpp)
target_link_libraries(wary_steering PUBLIC wary_navmesh wary_perception)

add_library(wary_flee flee/claims.cpp flee/cover.cpp flee/dodge.cpp flee/escape.cpp
                      flee/escape_air.cpp flee/flight.cpp flee/plan.cpp flee/race.cpp flee/sample.cpp
                      flee/situation.cpp flee/straight.cpp flee/threat_map.cpp)
target_link_libraries(wary_flee PUBLIC wary_steering)

add_library(wary_jobs
  tick/apply.cpp tick/apply_parts.cpp tick/apply_roster.cpp tick/budget.cpp tick/collect.cpp tick/perceive.cpp tick/propose.cpp
  tick/footprint.cpp tick/navigation.cpp tick/queries.cpp tick/simulation.cpp tick/step.cpp)
target_link_libraries(wary_jobs PUBLIC wary_flee)
