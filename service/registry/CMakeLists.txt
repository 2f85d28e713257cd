find_package(absl REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# The levels and worlds of a server, and every call on them. It needs no gRPC.
add_library(wary_registry
  alarms.cpp call_guard.cpp calls.cpp cpu_quota.cpp digest.cpp hosted_level.cpp hosted_world.cpp
  log.cpp memory.cpp registry.cpp registry_levels.cpp registry_worlds.cpp server_info.cpp
  ticker.cpp turns.cpp workers.cpp world_memory.cpp)
target_link_libraries(wary_registry
  PUBLIC wary_wire PRIVATE wary_inspection absl::strings OpenSSL::Crypto TBB::tbb)
set_source_files_properties(server_info.cpp PROPERTIES
  COMPILE_DEFINITIONS WARY_VERSION="${PROJECT_VERSION}")
