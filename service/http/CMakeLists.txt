pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

# The HTTP front end, and the API's messages as JSON.
add_library(wary_http
  api.cpp conversation.cpp errors.cpp front_end.cpp hosts.cpp json_reader.cpp
  json_scanner.cpp json_writer.cpp socket.cpp)
target_link_libraries(wary_http
  PUBLIC wary_host wary_net PRIVATE absl::strings OpenSSL::SSL PkgConfig::httplib)
set_source_files_properties(conversation.cpp PROPERTIES COMPILE_OPTIONS -O1)
