# A server as the commands and the benchmarks see it.
add_library(wary_client client.cpp server_process.cpp)
target_link_libraries(wary_client PUBLIC wary_dial wary_wire_level PRIVATE wary_api wary_base)
set_source_files_properties(client.cpp PROPERTIES COMPILE_OPTIONS -O1)
