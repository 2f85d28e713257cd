find_package(glm REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

# Plain data: vectors, frames, meshes, terrains.
add_library(wary_geometry box_search.cpp box_tree.cpp cuboid.cpp frame.cpp godot_names.cpp
                          mesh.cpp terrain.cpp triangulation.cpp)
target_link_libraries(wary_geometry PUBLIC glm::glm PRIVATE PkgConfig::highway)
add_subdirectory(import)

find_package(fmt REQUIRED)

add_library(wary_inspection inspection.cpp)
target_link_libraries(wary_inspection PUBLIC wary_geometry PRIVATE fmt::fmt)

find_package(embree REQUIRED)

add_library(wary_trace trace/blockers.cpp trace/burst.cpp trace/bvh.cpp trace/face_tree.cpp
                       trace/heightfield.cpp trace/kernels.cpp trace/level.cpp trace/prefab.cpp
                       trace/prefab_table.cpp trace/scene.cpp trace/sound.cpp trace/sweep.cpp
                       trace/terrains.cpp trace/tracer.cpp trace/volumes.cpp trace/wall_map.cpp
                       trace/waters.cpp trace/zones.cpp)
target_link_libraries(wary_trace PUBLIC wary_geometry
                                 PRIVATE embree PkgConfig::highway TBB::tbb Threads::Threads)
target_compile_definitions(wary_trace PRIVATE WARY_EMBREE_MAJOR=${embree_VERSION_MAJOR})
if(WARY_SANITIZE STREQUAL thread)
  # Only a real arena keeps Embree's builds on the calling thread.
  set_source_files_properties(trace/bvh.cpp PROPERTIES COMPILE_DEFINITIONS WARY_REAL_TBB)
endif()

add_library(wary_walk walk/area_rules.cpp walk/fly.cpp walk/gait.cpp walk/jump.cpp walk/swim.cpp
                      walk/tolls.cpp walk/walk.cpp)
target_link_libraries(wary_walk PUBLIC wary_trace)

find_package(absl REQUIRED)

file(GLOB_RECURSE ground_sources CONFIGURE_DEPENDS ground/*.cpp)
add_library(wary_ground ${ground_sources})
target_link_libraries(wary_ground PUBLIC wary_walk absl::flat_hash_map absl::flat_hash_set
                                  PRIVATE TBB::tbb)

file(GLOB air_sources CONFIGURE_DEPENDS air/*.cpp)
add_library(wary_air ${air_sources})
target_link_libraries(wary_air PUBLIC wary_ground PRIVATE TBB::tbb)
