find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)
find_package(absl REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Protobuf REQUIRED)

add_custom_command(
  OUTPUT health.pb.cc health.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. health.proto
  DEPENDS health.proto)

# What a command needs to reach a server. The server reads its own secrets the same way.
add_library(wary_dial health.pb.cc dial.cpp secrets.cpp)
target_include_directories(wary_dial SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(wary_dial
  PRIVATE wary_import OpenSSL::Crypto PkgConfig::grpc protobuf::libprotobuf)

# The gRPC front end, and the Server that puts every front end before a registry.
add_library(wary_server access.cpp front_end.cpp listener.cpp server.cpp services.cpp)
target_link_libraries(wary_server
  PUBLIC wary_dial wary_geometry
  PRIVATE wary_api wary_http wary_inspector wary_metrics wary_recording wary_registry
          absl::synchronization ${GRPC_REFLECTION})
# Only reflection looks it up, by name.
target_link_options(wary_server INTERFACE LINKER:--undefined=descriptor_table_health_2eproto)

# Glue, and slow to compile.
target_compile_options(wary_dial PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(wary_server PRIVATE $<$<CONFIG:Release>:-O1>)
