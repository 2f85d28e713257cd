find_package(embree REQUIRED)
find_package(fmt REQUIRED)
find_library(WARY_DETOUR Detour REQUIRED)
find_library(WARY_DETOUR_CROWD DetourCrowd REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)

add_executable(wary_bench areas.cpp bench.cpp crowds.cpp detour.cpp escape.cpp flights.cpp game.cpp hosting.cpp
                          levels.cpp main.cpp peers.cpp pursuit.cpp rays.cpp reach.cpp routes.cpp scenery.cpp speed.cpp
                          spikes.cpp tactics.cpp terrain.cpp ticks.cpp yardstick.cpp)
target_link_libraries(wary_bench
  PRIVATE wary_arena wary_import wary_load wary_test_game wary_test_house wary_wire
          embree TBB::tbb fmt::fmt PkgConfig::bullet ${WARY_DETOUR_CROWD} ${WARY_DETOUR})
target_compile_definitions(wary_bench PRIVATE WARY_PROGRAM="$<TARGET_FILE:wary>"
                                              WARY_EMBREE_MAJOR=${embree_VERSION_MAJOR})
add_dependencies(wary_bench wary)
