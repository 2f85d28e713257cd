find_package(ZLIB REQUIRED)

# Writes worlds to files as they are played, and plays them again. It needs no gRPC.
add_library(wary_recording difference.cpp format.cpp migration.cpp recorder.cpp replay.cpp writer.cpp)
target_link_libraries(wary_recording
  PUBLIC wary_host PRIVATE absl::str_format absl::strings Threads::Threads ZLIB::ZLIB)
set_source_files_properties(format.cpp PROPERTIES
  COMPILE_DEFINITIONS WARY_VERSION="${PROJECT_VERSION}")
