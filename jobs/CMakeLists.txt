find_package(absl REQUIRED)

# jobs_library(FOLDER USES...): every source in the folder, so a new sense or order needs no line here.
function(jobs_library folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(wary_${folder} ${sources})
  target_link_libraries(wary_${folder} PUBLIC ${ARGN})
endfunction()

# Each may use only those above it here.
jobs_library(world wary_settings wary_walk absl::flat_hash_map absl::inlined_vector
             PkgConfig::highway TBB::tbb)
jobs_library(senses wary_world)
jobs_library(steering wary_air wary_senses)
jobs_library(flee wary_steering)
jobs_library(tactics wary_steering)
jobs_library(orders wary_flee wary_tactics)
jobs_library(tick wary_orders)
jobs_library(queries wary_tick)
add_library(wary_jobs ALIAS wary_queries)
