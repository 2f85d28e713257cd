find_package(ZLIB REQUIRED)

# The levels and worlds of a server, and every call on them. It needs no gRPC.
add_library(wary_host
  admission.cpp bake_cache.cpp calls.cpp digest.cpp hosted_level.cpp hosted_world.cpp
  memory.cpp registry.cpp registry_levels.cpp registry_worlds.cpp
  ticker.cpp world_memory.cpp)
target_link_libraries(wary_host
  PUBLIC wary_wire PRIVATE wary_inspection absl::strings OpenSSL::Crypto TBB::tbb ZLIB::ZLIB)
set_source_files_properties(registry.cpp PROPERTIES
  COMPILE_DEFINITIONS WARY_VERSION="${PROJECT_VERSION}")
