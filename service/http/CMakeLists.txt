find_package(Boost 1.74 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

# The HTTP front end, and the API's messages as JSON.
add_library(wary_http
  api.cpp connection.cpp front_end.cpp hosts.cpp json_reader.cpp json_scanner.cpp json_writer.cpp
  routes.cpp)
target_link_libraries(wary_http
  PUBLIC wary_host wary_net PRIVATE absl::strings Boost::headers OpenSSL::SSL ZLIB::ZLIB)
# Beast and Asio are slow to compile, so this file alone includes them.
set_source_files_properties(connection.cpp PROPERTIES COMPILE_OPTIONS -O1)
