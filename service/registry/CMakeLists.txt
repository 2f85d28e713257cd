find_package(absl REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(spdlog REQUIRED)

# The levels and worlds of a server, and every call on them. It needs no gRPC.
add_library(wary_registry
  calls.cpp digest.cpp hosted_level.cpp hosted_world.cpp log.cpp registry.cpp server_info.cpp
  turns.cpp workers.cpp)
target_link_libraries(wary_registry
  PUBLIC wary_wire PRIVATE wary_inspection absl::strings OpenSSL::Crypto spdlog::spdlog TBB::tbb)
set_source_files_properties(server_info.cpp PROPERTIES
  COMPILE_DEFINITIONS WARY_VERSION="${PROJECT_VERSION}")
