# Levels to and from their messages: all that a client needs of this folder.
add_library(wary_wire_level level_chunks.cpp level_assembler.cpp refusal.cpp)
target_link_libraries(wary_wire_level PUBLIC wary_geometry wary_messages)
