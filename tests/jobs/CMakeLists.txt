add_library(wary_test_game game.cpp)
target_link_libraries(wary_test_game PUBLIC wary_jobs wary_test_support)

wary_test(movement_test flee/flee_test.cpp orders/targets_test.cpp steering/doom_test.cpp
          steering/far_test.cpp steering/pilot_test.cpp steering/sphere_average_test.cpp LINKS wary_test_game)
wary_test(soak_test soak.cpp soak_test.cpp LINKS wary_test_game wary_import wary_sim)
add_subdirectory(senses)

add_executable(draw_doc_pictures draw_doc_pictures.cpp)
target_link_libraries(draw_doc_pictures PRIVATE wary_test_game wary_picture)
wary_test(escape_test flee/escape_test.cpp flee/threat_test.cpp flee/wits_test.cpp
          LINKS wary_test_game wary_import wary_arena)
wary_test(air_escape_test flee/flyers_test.cpp LINKS wary_test_game wary_arena)
wary_test(ground_test ground/agreement_test.cpp ground/arrival_test.cpp ground/course.cpp
                      ground/houses_test.cpp
                      ground/navmesh_test.cpp ground/parts_test.cpp ground/path_test.cpp
                      ground/scale_test.cpp ground/terrain_test.cpp ground/windows_test.cpp
          LINKS wary_test_game wary_test_house wary_import wary_arena)
wary_test(passages_test passages/doors_test.cpp passages/jumps_test.cpp passages/links_test.cpp
          passages/flyers_test.cpp passages/landings_test.cpp passages/mazes_test.cpp passages/doom_test.cpp
          LINKS wary_test_game wary_oracle wary_import wary_floor)
wary_test(crowd_test crowd/gathering_test.cpp crowd/manners_test.cpp crowd/rooms.cpp
                     crowd/scenes_test.cpp
          LINKS wary_test_game wary_import wary_arena)
add_library(wary_test_house air/house.cpp)
target_link_libraries(wary_test_house PUBLIC wary_test_support)
wary_test(air_test air/flying_test.cpp air/grid.cpp air/search_test.cpp
          LINKS wary_test_game wary_test_house wary_import wary_floor)
wary_test(areas_test areas/costs_test.cpp areas/fish_test.cpp areas/valley_test.cpp
                     areas/water_test.cpp areas/zones_test.cpp
          LINKS wary_test_game wary_oracle wary_sim)
wary_test(tactics_test tactics/bodies_test.cpp tactics/everyday_test.cpp tactics/hunting_test.cpp
                       tactics/positions_test.cpp tactics/sneaking_test.cpp
          LINKS wary_test_game wary_test_house wary_oracle)
