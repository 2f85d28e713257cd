find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)

add_library(wary_grpc front_end.cpp services.cpp)
target_link_libraries(wary_grpc
  PRIVATE wary_api wary_dial wary_host wary_net absl::synchronization ${GRPC_REFLECTION})
# It is in wary_dial, and only reflection looks it up, by name.
target_link_options(wary_grpc INTERFACE LINKER:--undefined=descriptor_table_health_2eproto)
target_compile_options(wary_grpc PRIVATE $<$<CONFIG:Release>:-O1>)  # Glue, and slow to compile.
