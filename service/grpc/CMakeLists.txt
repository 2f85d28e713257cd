find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)

# The gRPC front end, and the Server that puts it before a registry.
add_library(wary_server listener.cpp server.cpp services.cpp)
target_link_libraries(wary_server
  PUBLIC wary_geometry PRIVATE wary_registry wary_api ${GRPC_REFLECTION})
target_compile_options(wary_server PRIVATE $<$<CONFIG:Release>:-O1>)  # Glue, and slow to compile.
