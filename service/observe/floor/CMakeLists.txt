# Where bodies can stand in a level, for the inspector, the pictures and the pretend games.
add_library(wary_floor floor.cpp patches.cpp)
target_link_libraries(wary_floor PUBLIC wary_inspection wary_walk)
