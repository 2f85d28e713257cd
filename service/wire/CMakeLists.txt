# Levels to and from their messages: all that a client needs of this folder.
add_library(wary_wire_level level_chunks.cpp level_assembler.cpp)
target_link_libraries(wary_wire_level PUBLIC wary_base wary_geometry wary_messages wary_settings)

# Checks requests and converts them to Wary's frame, and answers to the game's. It needs no gRPC.
add_library(wary_wire
  blackboards.cpp debug_logs.cpp entity_queries.cpp movement_queries.cpp position_queries.cpp
  query_rows.cpp reader.cpp rejections.cpp request_bytes.cpp rows.cpp tick_reply.cpp
  tick_request.cpp trace_queries.cpp
  ${PROJECT_BINARY_DIR}/api/server/generated/readers.cpp)
target_link_libraries(wary_wire PUBLIC wary_wire_level wary_jobs PRIVATE absl::flat_hash_map)
