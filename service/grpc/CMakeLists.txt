find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)
find_package(Protobuf REQUIRED)

add_custom_command(
  OUTPUT health.pb.cc health.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. health.proto
  DEPENDS health.proto)

# The gRPC front end, and the Server that puts it before a registry.
add_library(wary_server health.pb.cc listener.cpp server.cpp services.cpp)
target_link_libraries(wary_server
  PUBLIC wary_geometry PRIVATE wary_registry wary_api ${GRPC_REFLECTION})
target_compile_options(wary_server PRIVATE $<$<CONFIG:Release>:-O1>)  # Glue, and slow to compile.
# Only reflection looks it up, by name.
target_link_options(wary_server INTERFACE LINKER:--undefined=descriptor_table_health_2eproto)
