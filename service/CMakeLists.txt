find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)

# Each uses only those before it; tests/layers.cmake holds them to that.
add_subdirectory(base)
add_subdirectory(net)
add_subdirectory(wire)
add_subdirectory(host)
add_subdirectory(http)
add_subdirectory(grpc)
add_subdirectory(observe)

# The Server, which puts every front end and observer around one registry.
add_library(wary_server server.cpp)
target_link_libraries(wary_server
  PUBLIC wary_dial wary_geometry
  PRIVATE wary_grpc wary_host wary_http wary_inspector wary_metrics wary_net wary_recording)
target_compile_options(wary_server PRIVATE $<$<CONFIG:Release>:-O1>)

add_subdirectory(tools)
